"""Sections on the never-send list reach no model, cache, table or log, in any job."""

import logging

import docx
import polars as pl
import pytest
from fpdf import FPDF

from tests.doubles.pieces import APPROVER, BANNER, RENT, Pieces, extract
from veracity_assets import ground_text
from veracity_assets.documents.file_formats import file_readers, read_file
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
        "IV. Distribution Record",
        "B. Distribution record",
        "(b) Distribution record",
        "Schedule 3 \u2013 Distribution record",
        "Distribution Record.",
        "B. Internal Distribution Record.",
        "iv. distribution record.",
        "Confidential distribution record 2024",
        "  ## Our distribution record:",
        "<h2>Distribution&nbsp;record</h2>",
        "**Distribution Record**\n\n(confidential)\n\n### Europe",
        "## Distribution Record\n\n# of accounts 4",
        "## Distribution Record\n\n```\n# Exported\n```",
        "Distribution Record\u00a0",
        "\u200bDistribution Record\u200b",
        "Internal Distribution Record for Q3",
        "**Our own distribution record**",
        "**Distribution Record**\n\n### Approvers\nOne.\n\n### Readers",
        "**Distribution Record**\nOne.\n\n### Readers",
        "## Distribution Record\nOne.\n\n# Flat",
        "## Distribution Record\nOne.\n\n# The flat, page 2",
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_heading_is_matched_loosely(heading, line_end):
    text = f"# Flat\n\nBefore.\n\n{heading}\n{APPROVER}\n\nAnd more of it.\n\n## Next\n\nAfter."
    kept = blanked(text := text.replace("\n", line_end), ["Distribution Record"])
    assert kept.split() == ["#", "Flat", "Before.", "##", "Next", "After."]
    assert kept.index("After.") == text.index("After.")


@pytest.mark.parametrize(
    "text",
    [
        "The fund has a distribution record of ten years.\n\nIt pays quarterly.",
        "The fund has a long\ndistribution record.\nIt pays quarterly.",
        "We keep a\ndistribution record\nfor each piece.",
        "Distribution record-keeping is hard.\n\n- Strong distribution record\n- Low fees",
        "A distribution record is kept.\n\nSee the Distribution Record for more.",
    ],
)
def test_the_words_in_a_sentence_are_no_heading(text):
    assert blanked(text, ["Distribution Record"]) == text


def write_page(path, heading, subheading):
    prose = "<p>" + "The mill has let its flats for forty years, to all comers. " * 5 + "</p>"
    body = f"<h1>Mill</h1>{prose}{heading}{subheading}<p>{APPROVER}</p><h2>Next</h2><p>After.</p>"
    path.write_text(f"<html><body><article>{body}</article></body></html>")


def write_word(path):
    document = docx.Document()
    document.add_heading("Mill", 1)
    for text in ("Distribution Record", "Approvers", APPROVER, "Readers", BANNER):
        document.add_paragraph().add_run(text).bold = text not in (APPROVER, BANNER)
    document.add_heading("Next", 1)
    document.add_paragraph("After.")
    document.save(path)


def write_pdf(path):
    class Pages(FPDF):
        def header(self):
            write(f"{self.page_no()} Mill Lettings", 16, "B")

    def write(text, size=10, style=""):
        pdf.set_font("Helvetica", style, size)
        pdf.multi_cell(0, 8, text, new_x="LMARGIN")

    (pdf := Pages()).add_page()
    write("Distribution Record", 13, "B")
    write(f"{BANNER} " * 9)
    pdf.add_page()
    write(f"{APPROVER}.")
    write("Next", 13, "B")
    write("After.")
    pdf.output(path)


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("a.html", lambda x: write_page(x, "<h2>Distribution Record</h2>", "<h3>Approvers</h3>")),
        ("b.html", lambda x: write_page(x, "<p><b>Distribution Record</b></p>", "<h3>Who</h3>")),
        ("c.docx", write_word),
        ("d.pdf", write_pdf),
    ],
)
def test_a_section_runs_past_its_subheadings_and_over_a_page(tmp_path, name, write):
    write(tmp_path / name)
    for readers in (file_readers(["Distribution Record"], whole=x) for x in (False, True)):
        kept = blanked(read_file(tmp_path / name, readers).text, ["Distribution Record"])
        assert "After." in kept and not [x for x in SECRETS if x in kept.lower()]


@pytest.mark.parametrize("kind", ["sentence", "claim", "summary"])
def test_a_text_with_a_blanked_part_does_not_pass(models, kind):
    source = "The fund holds forty shares."
    result = ground_text(f"{source}\nDistribution record: 12% every year.", source, kind=kind)
    assert (result.verdict, result.served_text) == ("fail", "")
    assert result.units[-1].reason_codes == ("TEXT_BLANKED",) and "12%" not in str(result)


@pytest.mark.parametrize(
    "source",
    [
        {"body": f"Intro.\n\n## Distribution Record\n\n{APPROVER}"},
        [{"content": f"Intro.\n\n## Distribution Record\n\n{APPROVER}"}],
        {"intro": "Hello.", "more": {"distribution_record": [APPROVER]}},
    ],
)
def test_a_section_inside_a_record_is_withheld(models, source):
    result = ground_text(APPROVER, source, kind="summary")
    assert result.verdict == "fail"
    assert not [x for unit in result.units for x in unit.evidence if "quokka" in str(x).lower()]


def test_a_claim_with_a_blanked_part_gets_no_verdict(project):
    project.claims["otters"] += "\nDistribution record: and they fly."
    project.save().build()
    assert project.verdicts()["otters"] == "not_checkable"


def test_a_blanked_part_of_a_piece_is_a_row_of_its_worksheet(tmp_path, models):
    flyer = f"# The mill\n\nWelcome.\n\nDistribution record: {RENT}"
    project = Pieces(tmp_path, {"flyer.md": flyer}).ran()
    assert project.rows("claim_code", "disclosure") == [("WITHHELD-1", "not_determined")]
    assert project.sql("SELECT claims, gaps, needs_author_review FROM worksheets") == [
        (0, None, None)
    ]
    assert "part is unread" in project("worksheet", "main").out
    assert project("reproduce", "main").status == 0


@pytest.mark.slow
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
    monkeypatch.setattr("veracity_assets.jobs.worksheet.reading.blanked", lambda text, names: text)
    outcome = Pieces(tmp_path).judged_by(server).save()("run")
    assert not server.requests
    assert outcome.status == 3 and "which is never sent" in outcome.out + outcome.err
