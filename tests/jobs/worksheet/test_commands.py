"""Worksheets in the terminal and the workbook, `eval`, and edits to the checklist."""

import zipfile

import polars as pl
import pytest

from tests.doubles.pieces import BILLS, CHECKLIST, RENT, USUAL, Pieces

HEADER = "piece_id,claim_code,claim_kind,asserted_by,note_placement,time_frame"
GOLD = f"""{HEADER}
usual,MC-1,rent,firm,not_in_this_piece,future_outcome
usual,MC-2,rent,firm,not_in_this_piece,future_outcome
usual,MC-3,rent,firm,in_this_block,period_ended
usual,MC-9,energy,firm,not_in_this_piece,no_period
"""


@pytest.fixture
def sheets(tmp_path, models):
    return Pieces(tmp_path)


def test_a_worksheet_has_its_gaps_first_and_clears_nothing(sheets):
    [sheet] = sheets.ran().json("worksheet", "main", "LET-1")["worksheets"]
    assert [row["claim_code"] for row in sheet["rows"]] == ["MC-2", "MC-3", "MC-1", "MC-4"]
    shown = sheets("explain", "main", "usual.txt").out
    for words in ("4 claims, 2 gaps", f'from "{BILLS}"', "does not approve", "illustrative"):
        assert words in shown
    assert "LET-1" in sheets("worksheet", "main", "LET-2").err


def test_the_workbook_has_every_piece_and_no_formula(sheets):
    formula = '=HYPERLINK("http://example.com")'
    sheets.pieces = {
        "a.txt": USUAL.replace("Summary: About rent", f"Summary: {formula}"),
        "b.pdf": "",
    }
    export = "export", "main", "--format", "xlsx", "--out", (path := sheets.root / "out.xlsx")
    assert sheets.ran()(*export).status == 0
    claims = pl.read_excel(path, read_options={"header_row": 3})
    assert list(claims["Disclosure"]) == ["unanswered", *["not carried"] * 2, *["carried"] * 2]
    assert claims.row(2, named=True).items() >= {"Summary": formula, "Note's words": BILLS}.items()
    assert b"<f>" not in zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml")
    assert "already exists" in sheets(*export).err


def test_moving_an_item_calls_no_model_and_diff_names_it(sheets, models):
    preview = sheets.ran().json("rescore", "main", "--set", "L-1=anywhere")
    sheets.write("rubric/lettings.toml", CHECKLIST.replace("adjacent", "anywhere"))
    asked, run = len(models.asked), sheets.json("run")
    assert run["model_calls"] == run["cached_calls"] == len(models.asked) - asked == 0
    assert "claim_facts" not in run["built"]
    difference = sheets.json("diff", "main~1", "main")
    assert difference["moved"] == preview["moved"] and "L-1" in str(difference["changes"])
    assert [(x["claim_code"], x["disclosure_after"]) for x in preview["moved"]] == [
        ("MC-3", "carried")
    ]


def test_a_piece_that_goes_unanswered_fails_the_gate(sheets):
    sheets.pieces = {"a.txt": USUAL, "b.txt": USUAL}
    sheets.ran().pieces["b.txt"] = ""
    gate = sheets.ran()("diff", "main~1", "main", "--max-flips", "0", "--json")
    assert gate.status == 1 and gate.json["flips"] == 4 and not gate.json["removed"]
    assert {row["disclosure_after"] for row in gate.json["moved"]} == {"unanswered"}


def test_a_snapshot_reproduces_until_it_is_altered(sheets):
    [entry] = (sheets.ran().snapshot() / "claims").iterdir()
    assert sheets("reproduce", "main").status == 0
    altered = entry.read_text().replace("not_carried", "carried")
    entry.unlink()
    entry.write_text(altered)
    assert sheets("reproduce", "main").status == 1


def test_eval_keeps_the_two_mistakes_apart_beside_the_floor(sheets):
    sheets.main["gold"] = "gold.csv"
    sheets.write("gold.csv", GOLD)
    report = sheets.ran().json("eval", "main")
    figures, floor = (
        {name: (x["count"], x["of"]) for name, x in report[part].items()}
        for part in ("figures", "floor")
    )
    wanted = {"found": (3, 4), "phantoms": (1, 4), "waved_through": (1, 2), "false_gaps": (1, 1)}
    assert figures.items() >= (wanted | {"disclosure": (1, 4), "horizon": (2, 4)}).items()
    assert (floor["waved_through"], floor["phantoms"]) == ((2, 3), (2, 6))
    assert "waved through: note_placement is in_this_block" in sheets("eval", "main").out


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("usual,MC-1,rent,firm,elsewhere_in_piece,no_period,carried", "makes it 'not_carried'"),
        ("usual,MC-1,viewing,firm,in_this_block,no_period,", "has no item"),
        ("usual,MC-1,rant,firm,in_this_block,no_period,", "rent"),
        ("other,MC-1,rent,firm,in_this_block,no_period,", "no piece 'other'"),
    ],
)
def test_gold_is_checked_before_any_call(sheets, server, row, cause):
    sheets.judged_by(server).main["gold"] = "gold.csv"
    sheets.write("gold.csv", f"{HEADER},disclosure\n{row}\n")
    outcome = sheets.save()("run")
    assert outcome.status == 2 and "gold.csv" in outcome.err and cause in outcome.err
    assert not server.requests


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('kind = "rent"', 'kind = "rents"', "no kind 'rents'"),
        ('kind = "energy"', 'kind = "rent"', "two items"),
        ("adjacent", "nearby", "anywhere"),
    ],
)
def test_a_faulty_checklist_is_named_with_its_cause(sheets, old, new, cause):
    sheets.save().write("rubric/lettings.toml", CHECKLIST.replace(old, new))
    outcome = sheets("plan")
    assert outcome.status == 2 and "lettings.toml" in outcome.err and cause in outcome.err


def test_a_new_piece_pays_only_for_itself(sheets, server):
    sheets.judged_by(server).ran().pieces["new.md"] = f"# The mill\n\n{RENT}"
    assert sheets.save().json("run")["model_calls"] == 1
