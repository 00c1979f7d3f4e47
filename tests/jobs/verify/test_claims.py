"""Files of claims as people save them, and the trees made of them."""

import gzip
import json
from datetime import date

import polars as pl
import pytest
import xlsxwriter

from veracity_assets.errors import VeracityError
from veracity_assets.jobs.verify.claims.reading import read_claims
from veracity_assets.jobs.verify.claims.splitting import split_safely
from veracity_assets.jobs.verify.settings import VerifySettings
from veracity_assets.search.language import foreign_language

ROWS = [
    {"id": "007", "claim": "The café, they say, opened.", "label": "true", "as_of": "2024-03-25"},
    {"id": "8", "claim": 'A "quoted" word; and more.', "label": "REFUTES", "as_of": "2024-04-02"},
]
CLEAN = pl.DataFrame(ROWS).write_csv()
SAVED = {
    "semicolons.csv": pl.DataFrame(ROWS).write_csv(separator=";").encode(),
    "tabs.tsv": pl.DataFrame(ROWS).write_csv(separator="\t").encode(),
    "windows.csv": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "utf16.csv": CLEAN.encode("utf-16"),
    "bom.CSV": CLEAN.encode("utf-8-sig"),
    "headers.csv": CLEAN.replace("id,claim,label,as_of", "ID, Claim ,Label,As Of").encode(),
    "titled.csv": f"Claims for March\n\n{CLEAN},,,\n\n".encode(),
    "dates.csv": CLEAN.replace("2024-03-25", "25/03/2024")
    .replace("2024-04-02", "2/4/2024")
    .encode(),
    "repeats.jsonl": "\n".join(map(json.dumps, ROWS * 2)).encode(),
    "wrapped.json": json.dumps({"claims": ROWS}).encode(),
    "packed.jsonl.gz": gzip.compress("\n".join(map(json.dumps, ROWS)).encode()),
}


@pytest.fixture
def read(tmp_path):
    def read_file(name, content=None, **settings):
        if content is not None:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_claims(
            tmp_path / name, VerifySettings(input=name, collections=("c",), **settings)
        )

    return read_file


def test_a_clean_file(read):
    assert read("clean.csv", CLEAN).select("claim_id", "label", "as_of").rows() == [
        ("007", "supported", date(2024, 3, 25)),
        ("8", "refuted", date(2024, 4, 2)),
    ]


@pytest.mark.parametrize("name", SAVED)
def test_a_file_saved_otherwise_reads_the_same(read, name):
    assert read(name, SAVED[name]).equals(read("clean.csv", CLEAN))


def test_xlsx_and_parquet_read_the_same(read, tmp_path):
    frame = pl.DataFrame(ROWS).with_columns(pl.col("as_of").str.to_date())
    frame.write_excel(tmp_path / "book.xlsx", position="B3")
    frame.write_parquet(tmp_path / "table.parquet")
    assert read("book.xlsx").equals(read("clean.csv", CLEAN))
    assert read("table.parquet").equals(read("clean.csv", CLEAN))


def test_every_sheet_with_the_same_header_is_read_and_any_other_is_named(read, tmp_path, capsys):
    sheets = {"Q1": {"id": "a", "claim": "One."}, "Q2": {"Claim": "Two.", "ID": "b"}}
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        for name, row in (sheets | {"Drafts": {"claim": "Three.", "owner": "c"}}).items():
            pl.DataFrame([row]).write_excel(book, name)
    assert read("book.xlsx")["claim_id", "claim"].rows() == [("a", "One."), ("b", "Two.")]
    assert "'Drafts' is not read" in capsys.readouterr().err


def test_a_table_that_a_spreadsheet_saved_as_text_is_a_table(read, tmp_path):
    (tmp_path / "saved.txt").write_text("Desk\r\nID\tClaim\r\n007\tOne, or two.\r\n", "utf-16")
    assert read("saved.txt")["claim_id", "claim"].rows() == [("007", "One, or two.")]
    assert read("plain.txt", "Claim\nOne\tand two.")["claim"].to_list() == ["Claim", "One and two."]


def test_a_date_that_could_be_either_is_not_guessed(read):
    with pytest.raises(VeracityError, match=r"line 2: as_of: .* day first or month first"):
        read("claims.csv", "claim,as_of\nA.,03/04/2024")


def test_inserting_a_row_renames_nothing(read):
    assert (
        read("a.txt", "One.\nTwo.")["claim_id"][1]
        == read("b.txt", "New.\n\nOne.\nTwo.")["claim_id"][2]
    )


def test_own_columns_labels_and_filter(read):
    claims = read(
        "liar.csv",
        "Statement,Rating,split,year\nA.,pants-fire,test,2020\nB.,true,train,2020\nC.,true,test,999",
        columns={"claim": "Statement", "label": "rating"},
        labels={"Pants-Fire": "refuted"},
        where="split = 'test' AND year > 2000",
    )
    assert claims.select("claim", "label", "split").rows() == [("A.", "refuted", "test")]


def test_scifacts_evidence_gives_the_label_and_the_relevant_documents(read):
    rows = [
        {
            "id": 1,
            "claim": "A.",
            "evidence": {"9": [{"label": "CONTRADICT"}]},
            "cited_doc_ids": [9, 5],
        },
        {"id": 2, "claim": "B.", "evidence": {}, "cited_doc_ids": [5]},
    ]
    claims = read("dev.jsonl", "\n".join(map(json.dumps, rows)))
    assert claims.select("label", "relevant_doc_ids").rows() == [
        ("refuted", ["9", "5"]),
        ("neither", ["5"]),
    ]


@pytest.mark.parametrize(
    ("claim", "leaves"),
    [
        ("Orrin bridge opened in 2019; Tarn ferry was sold in 2020.", 2),
        ("Orrin bridge opened in 2019. It was sold in 2020.", 1),
        ("Orrin has a bridge, and Tarn has a ferry.", 2),
        ("The mill was sold, and has been shut since.", 1),
        ("The flag is red, white and blue.", 1),
        ("Orrin, Tarn and Selby together have nine schools.", 1),
        ("The mayor said that Orrin, Tarn and Selby all flooded.", 1),
        ("In 2019, Orrin and Tarn were merged.", 1),
        ("Salt and pepper are spices.", 1),
        ("Dr. Orrin was born in St. Ives.", 1),
    ],
)
def test_a_claim_is_split_only_where_each_part_stands_alone(claim, leaves):
    assert len(list(split_safely(claim).leaves())) == leaves


@pytest.mark.parametrize(
    ("claim", "first", "last"),
    [
        ("Orrin, Tarn and Selby are dry.", "Orrin is dry.", "Selby is dry."),
        ("Both Orrin and Tarn have a quay.", "Orrin has a quay.", "Tarn has a quay."),
        (
            "The red and blue lines have both shut.",
            "The red lines have shut.",
            "The blue lines have shut.",
        ),
        ("The mill grinds rye, oats and wheat.", "The mill grinds rye.", "The mill grinds wheat."),
    ],
)
def test_a_list_is_split_into_a_leaf_for_each_item(claim, first, last):
    leaves = [leaf.text for leaf in split_safely(claim).leaves()]
    assert (leaves[0], leaves[-1]) == (first, last)


def test_speaker_place_and_date_stand_in_for_we_here_and_last_year(project):
    said = 'We built 40 schools in this country last year, and called it "our year".'
    about = {"speaker": "The Harbour Party", "jurisdiction": "Tarn", "as_of": "2024-01-05"}
    rows = [{"id": "a", "claim": said} | about, {"id": "b", "claim": said}]
    project.write_rows("claims.jsonl", rows)
    project.build()
    assert dict(project.sql("SELECT claim_id, leaf FROM leaves")) == {
        "a": 'The Harbour Party built 40 schools in Tarn in 2023, and called it "our year".',
        "b": said,
    }


def test_another_language_is_noticed_and_jargon_is_not():
    assert (
        foreign_language("Die Brücke wurde im Jahr 2019 für den Verkehr geöffnet.", ["en"]) == "de"
    )
    assert (
        foreign_language("PD-1 triggering on monocytes reduces IL-10 production.", ["en"]) is None
    )
