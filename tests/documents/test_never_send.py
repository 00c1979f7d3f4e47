"""Sections on the never-send list reach no model, cache, table or log, in any job."""

import logging

import polars as pl
import pytest

from tests.doubles.pieces import APPROVER, RENT, Pieces, extract
from veracity_assets.documents.never_send import blanked

SECRETS = ("quokka", "zebrawood", "7946 0958")
SPELLINGS = ("Distribution Record", "DISTRIBUTION   RECORD", "distribution_record:")


@pytest.mark.parametrize(
    "heading",
    [
        "## Distribution Record",
        "### 4. Distribution records (internal)",
        "DISTRIBUTION-RECORD\n---",
        "**Distribution record:**",
        "Distribution\u00a0Record",
        "D I S T R I B U T I O N  R E C O R D",
    ],
)
def test_a_heading_is_matched_loosely(heading):
    text = f"# Flat\n\nBefore.\n\n{heading}\n{APPROVER}\n\nAnd more of it.\n\n## Next\n\nAfter."
    kept = blanked(text, ["Distribution Record"])
    assert kept.split() == ["#", "Flat", "Before.", "##", "Next", "After."]
    assert kept.index("After.") == text.index("After.")


def test_the_words_in_a_sentence_are_no_heading():
    text = "The fund has a distribution record of ten years.\n\nIt pays quarterly."
    assert blanked(text, ["Distribution Record"]) == text


def test_no_job_lets_a_never_send_section_out(tmp_path, models, server, caplog):
    caplog.set_level(logging.DEBUG)
    texts = {
        f"{at}.txt": extract({"MC-1": ("rent", f"{RENT} It is flat {at}.")}, record=spelling)
        for at, spelling in enumerate(SPELLINGS)
    }
    texts["own.md"] = f"# The mill\n\n{RENT}\n\n## Keyholders\n\n{APPROVER}\n"
    project = Pieces(tmp_path, texts).judged_by(server)
    project.main["judges"].append("local")
    panel = {"judges": project.main["judges"]}
    project.settings["privacy"] = {"never_send": ["Distribution Record", "keyholders"]}
    project.settings["collections"] = {"all": {"path": "pieces", "source_type": "news"}}
    project.settings["datasets"] |= {
        "claims": panel | {"input": "pieces", "extract": True, "collections": ["all"]},
        "listed": panel | {"input": "texts.jsonl", "collections": ["all"], "depth": "quick"},
        "texts": panel | {"job": "ground", "input": "texts.jsonl"},
    }
    project.write_rows("texts.jsonl", ({"text": x, "source": x} for x in texts.values()))
    outcome = project.save()("run")
    assert outcome.status == 0, outcome.err
    stored = project.stored()
    records = {
        "requests": str([request.body for request in server.requests]),
        "local models": str(models.asked),
        "files and the cache": str(list(stored.values())),
        "tables": str([pl.read_parquet(x).rows() for x in stored if x.suffix == ".parquet"]),
    }
    assert all("900 a month" in record for record in records.values())
    assert all(map(server.asked, ("worksheet", "extract", "direction", "support")))
    records["logs"] = outcome.out + outcome.err + caplog.text
    assert not [(name, x) for name, own in records.items() for x in SECRETS if x in own.lower()]


def test_a_request_that_would_hold_such_a_section_is_not_sent(
    tmp_path, models, server, monkeypatch
):
    monkeypatch.setattr("veracity_assets.worksheet.reading.blanked", lambda text, names: text)
    outcome = Pieces(tmp_path).judged_by(server).save()("run")
    assert not server.requests
    assert outcome.status == 3 and "which is never sent" in outcome.out + outcome.err
