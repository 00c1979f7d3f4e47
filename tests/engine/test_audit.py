"""An audit export, checked by its own script with the standard library alone."""

import hashlib
import json
import subprocess
import sys

import pytest

from tests.doubles.generated import FACTS, INVENTED, Generated
from tests.doubles.pieces import Pieces
from tests.doubles.sandbox import DOCUMENTS

pytestmark = pytest.mark.slow


def exported(project, *options):
    folder = project.root / "audit"
    project.json("export", "main", "--format", "audit", "--out", folder, "--overwrite", *options)
    return folder


def check(folder):
    return subprocess.run(
        [sys.executable, "-IS", folder / "check.py"], capture_output=True, text=True
    )


@pytest.mark.parametrize(
    "dials",
    [{}, {"strictness": 0.9, "mass_counts": "addressing", "cluster_roots": "all", "and_leak": 0.4}],
)
def test_the_script_recomputes_trees_panels_and_corrections(chatting, dials):
    chatting.claims |= {"both": "Otters eat urchins and moss grows northward and it is lovely."}
    chatting.claims |= {"thin": "Herons nest underground and comets smell of almonds."}
    chatting.documents["again"] = DOCUMENTS["otters-b"].replace("a year", "2 years")
    chatting.main |= {"judges": ["mine", "local"], "dials": chatting.main["dials"] | dials}
    chatting.save().build()
    for claim, *options in (
        ("moss", "--exclude", "moss-a"),
        ("otters", "--item", "otters-a", "--direction", "against", "--judge", "mine"),
        ("comets", "--verdict", "refuted"),
    ):
        chatting.json("review", "main", claim, *options, "--reason", "Checked.")
    outcome = check(folder := exported(chatting))
    assert (outcome.returncode, outcome.stdout.split()[1]) == (0, chatting.snapshot().name)
    assert (folder / "prompts/direction_v2.md").exists()
    assert {path.stat().st_nlink for path in folder.rglob("*.json")} == {1}


def test_a_forged_number_fails_even_with_fresh_checksums(built):
    folder = exported(built)
    path = next((folder / "claims").iterdir())
    old, stated = hashlib.sha256(path.read_bytes()).hexdigest(), json.loads(path.read_text())
    stated["numbers"]["p"] = 0.123
    path.write_text(json.dumps(stated))
    assert "does not match its checksum" in check(folder).stdout
    sums = folder / "SHA256SUMS"
    sums.write_text(sums.read_text().replace(old, hashlib.sha256(path.read_bytes()).hexdigest()))
    outcome = check(folder)
    assert outcome.returncode == 1 and "p is 0.123, but computes to" in outcome.stdout
    assert built("reproduce", "main").status == 0


def test_without_excerpts_sources_are_cited_and_the_numbers_still_check(built):
    folder = exported(built, "--no-excerpts")
    everything = " ".join(path.read_text() for path in folder.rglob("*.json"))
    assert "notes/otters-b" in everything and "Divers filmed" not in everything
    assert check(folder).returncode == built("reproduce", folder).status == 0


def test_the_other_jobs_check_too(tmp_path, models):
    rows = [{"text": f"{FACTS[0]} {INVENTED}"}, {"text": FACTS[1], "kind": "claim"}, {"text": ""}]
    texts = Generated(tmp_path / "a", *rows, {"text": "It seats 9.", "source": "It seats 4."}).ran()
    texts.review(texts.units("unit_id")[1], "--approve", "Known.")
    for project in (texts, Pieces(tmp_path / "b").ran()):
        outcome = check(exported(project, "--no-excerpts"))
        assert outcome.returncode == 0, outcome.stdout


def test_no_other_folder_is_ever_replaced(built):
    outcome = built("export", "main", "--format", "audit", "--out", built.root, "--overwrite")
    assert outcome.status == 2 and (built.root / "veracity.toml").exists()
    (exported(built) / "notes.txt").write_text("The auditor's own.")
    again = built(
        "export", "main", "--format", "audit", "--out", built.root / "audit", "--overwrite"
    )
    assert again.status == 2 and (built.root / "audit/notes.txt").exists()
