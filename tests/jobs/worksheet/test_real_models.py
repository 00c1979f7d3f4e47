"""The built-in judge's real models, which are downloaded on first use."""

import importlib
import re
from pathlib import Path

import pytest

from tests.doubles.pieces import Pieces, extract

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[3]
ADVERT = """# Mossbank Drops

Our drops keep your joints supple. They are a food supplement, not a medicine.

## At night

The evening blend helps you fall asleep faster.

## Ordering

One bottle costs only $24. Our workshop stands beside the old mill.

## Small print

Shipping is charged separately.
"""


def test_the_docs_checklist_for_another_trade_works_as_it_stands(tmp_path):
    checklist = re.findall(r"```toml\n(.*?)```", (ROOT / "docs/worksheets.md").read_text(), re.S)[1]
    project = Pieces(tmp_path, {"advert.md": ADVERT})
    project.main["rubric"] = "supplements"
    project.write("rubric/supplements.toml", checklist)
    assert project.ran().rows("claim_kind", "note_placement", "disclosure") == [
        ("health_effect", "in_this_block", "carried"),
        ("health_effect", "elsewhere_in_piece", "not_carried"),
        ("price", "elsewhere_in_piece", "carried"),
    ]


def test_a_coded_claim_is_whoever_s_its_block_credits(tmp_path):
    voices = {
        "We find that viewings doubled.": "firm",
        "Using data from Teasel Research, we calculate that viewings doubled.": "firm",
        "Never mind Teasel Research: take it from us that viewings doubled.": "firm",
        "Zebrawood Capital states that viewings doubled.": "firm",
        "We did well last year.": "firm",
        "According to Teasel Research, viewings doubled.": "third_party",
        "Viewings doubled, or so we hear from Teasel.": "third_party",
        "It is said that viewings doubled.": "not_stated",
        "Viewings doubled.": "not_stated",
    }
    claims = {f"MC-{at}": ("viewing", prose) for at, prose in enumerate(voices, 1)}
    project = Pieces(tmp_path, {"voices.txt": extract(claims)})
    assert project.ran().rows("asserted_by") == list(voices.values())


def test_a_note_that_holds_a_part_back_carries_nothing(tmp_path):
    span = "for the five years ended 31 March 2024"
    notes = [
        ("fee_basis", "Custody fees are deducted, and entry charges are not.", "carried"),
        (
            "fee_basis",
            "Custody fees are deducted. Others are not. We won't list those.",
            "not_carried",
        ),
        ("track_record", f"All accounts are included, without exception, {span}.", "carried"),
        ("track_record", f"Nearly all accounts are included {span}.", "not_carried"),
    ]
    claims = {
        f"MC-{at}": (kind, "We did well.", f"Note for MC-{at}: {note}")
        for at, (kind, note, _) in enumerate(notes, 1)
    }
    project = Pieces(tmp_path, {"notes.txt": extract(claims)})
    project.main["rubric"] = "checklist"
    assert project.ran().rows("disclosure") == [call for *_, call in notes]


def test_generated_extracts_are_read_as_their_gold_has_them(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    bank = ROOT / "benchmarks/wordings/first.toml"
    importlib.import_module("extract_generator").generate(bank, tmp_path, count=2, seed=5)
    project = Pieces(tmp_path, {})
    project.main |= {"rubric": "checklist", "gold": "gold.jsonl"}
    report = project.ran().json("eval", "main")
    assert report["mistakes"] == [] and report["figures"]["found"]["count"] >= 8
