"""What is read from a file reaches each job's evidence, with its labels and its place."""

import shutil
from pathlib import Path

import polars as pl
import pytest

from tests.doubles.pieces import Pieces
from tests.doubles.sandbox import veracity
from veracity_assets.documents import ocr

FILES = Path(__file__).parent / "files"


@pytest.fixture
def files(project):
    project.settings["collections"]["notes"]["path"] = "files"
    project.write(
        "files/rain.csv", "Town;Rainfall (mm)\n" + "".join(f"Town{n};{n}\n" for n in range(300))
    )
    for name in ("page-break.pdf", "scanned-page.pdf"):
        shutil.copy(FILES / name, project.root / "files")
    project.claims = {
        "rain": "Town250 has rainfall.",
        "bridge": "The bridge would not be closed to lorries.",
    }
    return project.save()


@pytest.fixture(autouse=True)
def _without_ocr(monkeypatch):
    monkeypatch.setattr(ocr, "has_ocr", lambda: False)


def test_verify_reads_rows_with_their_labels_and_gives_pages(files):
    report = files.json("run")
    assert [x["input"] for x in report["rejected_inputs"]] == ["scanned-page.pdf, page 2"]
    [(quote,)] = files.sql("SELECT quote FROM judgments WHERE claim_id = 'rain' AND direction = 1")
    assert "Town250, Rainfall: 250 mm." in quote
    item = files.json("explain", "main", "bridge")["leaves"][0]["clusters"][0]["items"][0]
    assert (item["page"], {box["page"] for box in item["boxes"]}) == (1, {1, 2, 3})
    assert "page 1" in files("explain", "main", "bridge").out


def test_an_unread_page_is_still_reported_when_its_file_is_not_read_again(files):
    files.json("run")
    files.write("files/new.txt", "Otters eat urchins.")
    assert len(files.json("run")["rejected_inputs"]) == 1


def test_purge_removes_a_documents_blocks_and_cells(files):
    files.json("run")
    files.json("purge", "notes", "rain.csv", "--yes")
    assert files.sql("SELECT count(*) FROM table_cells") == [(0,)]
    assert not [path for path, content in files.stored().items() if b"Town250 |" in content]


@pytest.mark.parametrize(
    ("source", "text", "verdict"),
    [
        ("The sample held 10⁶ cells.", "The sample held 106 cells.", "fail"),
        ("The sample held 10^6 cells.", "The sample held 10 cells.", "fail"),
        ("The sample held 10^6 cells.", "The sample held 10⁶ cells.", "pass"),
        ("The museum had 45² volunteers.", "The museum had 452 volunteers.", "fail"),
        ("The museum had 45[^2] volunteers.", "The museum had 45 volunteers.", "pass"),
        ("The fee is ~~15~~ 22 pounds.", "The fee is 15 pounds.", "fail"),
        ("| | Costs £'000 |\n|--|--|\n| Mill | 43 |", "Mill costs were £43 thousand.", "pass"),
        ("| | Costs £'000 |\n|--|--|\n| Mill | 43 |", "Mill costs were £43.", "fail"),
    ],
)
def test_ground_takes_a_figure_as_it_is_printed(models, tmp_path, source, text, verdict):
    (tmp_path / "source.md").write_text(source)
    assert veracity("ground", text, "--source", "source.md", "--json").json["verdict"] == verdict


def test_ground_gives_the_page_in_the_file_that_has_the_evidence(models):
    sources = ("--source", FILES / "power.pdf", "--source", FILES / "page-break.pdf")
    grounded = veracity("ground", "The ferry subsidy was fixed at 400 crowns.", *sources, "--json")
    assert grounded.json["units"][0]["evidence"][0]["page"] == 2


def test_a_piece_with_an_unread_page_never_shows_no_gaps(tmp_path, models):
    pieces = Pieces(tmp_path)
    pieces.pieces = {"scan.pdf": ""}
    pieces.save()
    shutil.copy(FILES / "scanned-page.pdf", tmp_path / "pieces/scan.pdf")
    pieces.json("run")
    assert pieces.sql("SELECT gaps, needs_author_review FROM worksheets") == [(None, None)]
    pieces.json("export", "main", "--format", "xlsx", "--out", tmp_path / "out.xlsx")
    rows = pl.read_excel(tmp_path / "out.xlsx", read_options={"header_row": 3})
    assert rows.filter(Claim="UNREAD-1")["Summary"].item().startswith("Not read: page 2")
