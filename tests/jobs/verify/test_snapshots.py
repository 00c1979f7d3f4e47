"""`reproduce`, `diff` and `rescore`."""

import json
import shutil

import pytest

from tests.doubles.sandbox import veracity


@pytest.fixture
def copied(built, tmp_path):
    """A snapshot far from any project."""
    folder = shutil.copytree(built.snapshot(), tmp_path / "for the auditor")
    shutil.rmtree(built.root)
    return folder


def file_of(folder, claim_id):
    files = folder.glob("claims/*.json")
    return next(path for path in files if json.loads(path.read_text())["claim_id"] == claim_id)


def test_a_copied_snapshot_reproduces_with_no_project_and_no_model(copied, models):
    outcome = veracity("reproduce", copied)
    assert (outcome.status, models.asked) == (0, [])
    assert "4 claims" in outcome.out


@pytest.mark.parametrize(
    "alter",
    [
        lambda claim: claim["judgments"][0].update(strength=0.123),
        lambda claim: claim["judgments"].pop(),
        lambda claim: claim["items"][0].update(cluster_id="other"),
        lambda claim: claim["numbers"].update(p=claim["numbers"]["p"] + 1e-6),
        lambda claim: claim["numbers"].update(p=float("nan")),
        lambda claim: claim["judgments"][0].update(quality=float("nan")),
        lambda claim: claim["numbers"].update(verdict="supported"),
        lambda claim: claim["numbers"]["leaf_scores"][0].update(mass=9),
        lambda claim: claim.pop("numbers"),
    ],
)
def test_an_altered_claim_is_named(copied, alter):
    path = file_of(copied, "herons")
    claim = json.loads(path.read_text())
    alter(claim)
    path.write_text(json.dumps(claim))
    outcome = veracity("reproduce", copied, "--json")
    assert outcome.status == 1
    assert {mismatch["claim_id"] for mismatch in outcome.json["mismatches"]} == {"herons"}


def test_an_altered_excerpt_a_lost_claim_and_an_altered_dial_are_found(copied):
    texts = copied / "texts" / file_of(copied, "herons").name
    texts.write_text(texts.read_text().replace("do not nest", "nest"))
    file_of(copied, "moss").unlink()
    manifest = copied / "manifest.json"
    manifest.write_text(manifest.read_text().replace('"or_leak": 0.0', '"or_leak": 0.5'))
    outcome = veracity("reproduce", copied)
    assert outcome.status == 1
    for words in ("claim herons: the excerpt", "claim moss:", "the id does not match"):
        assert words in outcome.out


def causes(sandbox):
    sandbox.save().build()
    return {c["claim_id"]: c["causes"] for c in sandbox.json("diff", "main~1", "main")["moved"]}


def test_diff_gives_each_claim_the_dial_or_document_that_moved_it(built):
    built.main["dials"] |= {"mass_min": 0.0, "or_leak": 0.5}
    built.documents["herons-b"] = "Herons nest underground in hard winters."
    built.claims["otters"] = "Otters do not eat urchins."
    found = causes(built)
    assert found["comets"] == ["dial mass_min: 1.0 \u2192 0.0"]
    assert found["herons"] == ["document notes/herons-b changed"]
    assert found["otters"] == ["the claim was edited"]


@pytest.mark.slow
def test_diff_names_a_prompt_a_weight_and_a_model(built):
    built.edit_shipped("prompts/direction_v2.md", '"{{leaf}}"', '"It is not so that {{leaf}}"')
    assert [cause.split(":")[0] for cause in causes(built)["otters"]] == ["prompt direction"]
    built.edit_shipped("rubric/sources.toml", "peer_reviewed = 1.0", "peer_reviewed = 0.9")
    assert causes(built)["otters"] == ["ladder peer_reviewed: 1.0 \u2192 0.9"]
    built.settings["judges"] = {"local": {"model": "other/nli"}}
    assert "other/nli" in causes(built)["otters"][0]


def test_max_flips_is_a_gate(built):
    first = built.snapshot()
    built.main["dials"]["scale"] = 0.5
    built.save().build()
    assert built("diff", first.name[:6], "main", "--max-flips", "2").status == 0
    outcome = veracity("diff", first, built.snapshot(), "--max-flips", "1")
    assert outcome.status == 1
    assert "2 changed verdict" in outcome.out and "dial scale: 2.0 \u2192 0.5" in outcome.out


@pytest.mark.parametrize(
    ("dial", "value"), [("scale", 0.5), ("support_min", 0.99), ("basis_weights", [1, 1, 1])]
)
@pytest.mark.slow
def test_rescore_writes_nothing_and_foretells_the_run(built, models, dial, value):
    foretold = dict(built.sql("SELECT claim_id, p FROM verdicts"))
    before = built.stored()
    report = built.json("rescore", "main", "--set", f"{dial}={value}")
    assert (built.stored(), models.asked) == (before, [])

    foretold |= {claim["claim_id"]: claim["p_after"] for claim in report["moved"]}
    built.main["dials"][dial] = value
    built.save().build()
    assert dict(built.sql("SELECT claim_id, p FROM verdicts")) == pytest.approx(foretold)
