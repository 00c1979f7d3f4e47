"""The built-in reader on each kind of file, and a chat judge's answers against the piece."""

import importlib
from pathlib import Path

import pytest

from tests.doubles.pieces import BILLS, CERTIFICATES, ENERGY, RENT, Pieces
from tests.doubles.server import Response
from veracity_assets.jobs.worksheet.facts import ELSEWHERE, FACTS, HERE, NOWHERE

BENCHMARKS = Path(__file__).parents[3] / "benchmarks"
LEAFLET = {
    "title": "Marlpit Lettings",
    "dated": "14 May 2025",
    "columns": 2,
    "blocks": [
        {"heading": "The mill"},
        {"text": f"{RENT}[^1] The river is near, and so are the shops of the old town."},
        {"heading": "The barn"},
        {"text": f"The rent was 700 a month in 2024. {ENERGY}"},
        {"heading": "Flats"},
        {
            "caption": "The rent each month in 2024",
            "table": [["Flat", "Rent"], ["Upper", "650"], ["Lower", "600"]],
            "under": BILLS,
        },
        {"heading": "About this leaflet"},
        {"small": CERTIFICATES},
    ],
    "footnotes": {"1": BILLS},
}


def test_an_extract_s_facts_come_with_their_words(tmp_path, models):
    project = Pieces(tmp_path).ran()
    assert project.rows("claim_code", *FACTS, "disclosure") == [
        ("MC-1", "rent", "firm", HERE, "future_outcome", "carried"),
        ("MC-2", "rent", "firm", NOWHERE, "future_outcome", "not_carried"),
        ("MC-3", "rent", "firm", ELSEWHERE, "future_outcome", "not_carried"),
        ("MC-4", "energy", "firm", ELSEWHERE, "period_ended", "carried"),
    ]
    assert project.rows("note_placement_quote")[:3] == [BILLS, None, BILLS]
    assert project.sql("SELECT piece_ref, needs_author_review FROM worksheets") == [("LET-1", True)]
    for name in FACTS:
        moved = f"text[{name}_start + 1:{name}_end] <> {name}_quote"
        assert not project.sql(f"FROM worksheet_rows JOIN pieces USING (piece_id) WHERE {moved}")


def test_a_leaflet_reads_alike_in_every_format(tmp_path, models, monkeypatch):
    monkeypatch.syspath_prepend(BENCHMARKS)
    (tmp_path / "pieces").mkdir()
    for suffix, setter in (setters := importlib.import_module("typesetting").SETTERS).items():
        setter(LEAFLET, tmp_path / "pieces" / f"leaflet.{suffix}")
    rows = Pieces(tmp_path, {}).ran().rows("piece_id", "claim_code", *FACTS)
    assert rows == [
        (f"leaflet.{suffix}", *row)
        for suffix in sorted(setters)
        for row in [
            ("C-1", "rent", "firm", HERE, "future_outcome"),
            ("C-2", "rent", "firm", ELSEWHERE, "period_ended"),
            ("C-3", "energy", "firm", ELSEWHERE, "period_ended"),
            ("C-4", "rent", "firm", HERE, "period_ended"),
        ]
    ]


def test_a_piece_that_was_not_read_is_unanswered_and_not_clear(tmp_path, models):
    project = Pieces(tmp_path)
    project.pieces |= {
        "broken.pdf": "%PDF-1.7 and no more",
        "empty.txt": "",
        "long.md": "a " * 10**6,
    }
    models.fails = lambda task, texts: task == "entailment"
    assert project.save()("run").status == 3
    sheets = project.sql("SELECT status, needs_author_review, gaps, cause IS NULL FROM worksheets")
    assert sheets == [("unanswered", None, None, False)] * 4 and not project.rows("claim_code")
    assert project("worksheet", "main").out.count("Unanswered: ") == 4
    models.fails = lambda task, texts: False
    assert len(project.ran().rows("claim_code")) == 4


def said(code="", **more):
    usual = {"asserted_by": "firm", "note_placement": NOWHERE, "time_frame": "future_outcome"}
    return {"code": code} | usual | more


def test_a_chat_judge_s_note_counts_only_where_it_stands(tmp_path, models, server):
    here = {"note_placement": HERE, "note_quote": BILLS}
    rows = [said(code, **here) for code in ("MC-1", "MC-2", "MC-3", "MC-5", "MC-77")]
    server.replies["worksheet"] = lambda asked: {"rows": rows}
    project = Pieces(tmp_path).judged_by(server).save()
    assert project.json("plan")["model_calls"] == project.json("run")["model_calls"] == 1
    assert project.rows("claim_code", "note_placement", "disclosure") == [
        ("MC-1", HERE, "carried"),
        ("MC-2", "unread", "not_determined"),
        ("MC-3", ELSEWHERE, "not_carried"),
        ("MC-4", "unread", "not_determined"),
    ]
    [request] = server.requests
    instructions = request.body["messages"][0]["content"]
    assert "`energy`: the energy rating of a home" in instructions and BILLS in instructions
    assert "MC-5 is withdrawn." in server.asked("worksheet")[0]["piece"]


def test_a_chat_judge_finds_claims_and_one_that_it_made_up_is_unread(tmp_path, models, server):
    rows = [
        said(quote=RENT, claim_kind="rent", note_placement=HERE, note_quote=BILLS),
        said(quote="Every tenant gets a pony.", claim_kind="rent"),
    ]
    server.replies["worksheet"] = lambda asked: {"rows": rows}
    project = Pieces(tmp_path, {"flat.md": f"# The mill\n\n{RENT} {BILLS}\n"})
    assert set(project.judged_by(server).ran().rows("claim_kind", "disclosure")) == {
        ("rent", "carried"),
        ("unread", "not_determined"),
    }


def test_a_fact_that_judges_differ_on_is_unread(tmp_path, models, server):
    server.replies["worksheet"] = lambda asked: {"rows": [said("MC-1"), said("MC-2")]}
    project = Pieces(tmp_path).judged_by(server)
    project.main["judges"].append("local")
    assert project.ran().rows("disclosure")[:2] == ["not_determined", "not_carried"]


@pytest.mark.parametrize("allowed", [False, True])
def test_a_piece_without_sections_is_sent_only_if_allowed(tmp_path, models, server, allowed):
    project = Pieces(tmp_path, {"note.txt": RENT}).judged_by(server)
    project.settings["privacy"] = {"send_uncut": allowed}
    [(status,)] = project.ran().sql("SELECT status FROM worksheets")
    assert (status, len(server.requests)) == (("read", 1) if allowed else ("unanswered", 0))


def test_a_refused_request_leaves_its_piece_unanswered(tmp_path, models, server):
    server.fault = lambda request: Response({"error": "too long"}, 400)
    project = Pieces(tmp_path).judged_by(server).save()
    assert project("run").status == 3
    assert project.sql("SELECT status FROM worksheets") == [("unanswered",)]
