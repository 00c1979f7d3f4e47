import re
import zlib
from collections import Counter
from pathlib import Path

import pypdfium2
import pytest
from fpdf import FPDF
from hypothesis import given
from hypothesis import strategies as st

from tests.doubles.public_data import public_data
from veracity_assets.documents import ocr
from veracity_assets.documents.decoding import Unreadable
from veracity_assets.documents.pdf.drawings import Drawings
from veracity_assets.documents.pdf.geometry import Line, Word
from veracity_assets.documents.pdf.pages import Page
from veracity_assets.documents.pdf.reader import document_of, read_pdf
from veracity_assets.documents.places import place_of
from veracity_assets.documents.sentences import Span
from veracity_assets.documents.statements import statements

FILES = Path(__file__).parent / "files"


def stated(document):
    return [statement.words for statement in statements(document.text)]


def drawn(tmp_path, *pages, draw=lambda pdf: None):
    """Each page lists (x, y, text) in points. Text that starts with > is set right, * in bold."""
    pdf = FPDF(unit="pt")
    for page in pages:
        pdf.add_page()
        for x, y, text in page:
            pdf.set_font("Helvetica", "B" if "*" in text[:2] else "", 10)
            words = text.lstrip(">*")
            pdf.text(x - pdf.get_string_width(words) * text.startswith(">"), y, words)
    draw(pdf)
    pdf.output(str(tmp_path / "drawn.pdf"))
    return tmp_path / "drawn.pdf"


def grid(rows, columns=(50, 300, 360, 420, 480), top=100):
    return [
        (x, top + 14 * at, f">{cell}" if x != columns[0] else cell)
        for at, row in enumerate(rows)
        for x, cell in zip(columns, row, strict=False)
        if cell
    ]


@pytest.mark.parametrize(
    ("name", "sentence"),
    [
        (
            "page-break",
            "After a long debate it was agreed that the bridge would not be closed to lorries.",
        ),
        (
            "page-break",
            "The ferry subsidy for next year was fixed at 400 crowns a week by the treasurer.",
        ),
        ("power", "The sample held 10^6 cells."),
        ("power", "Sales reached 45[^2] units."),
        ("blankcell", "Mill, Floods: 7."),
        ("blankcell", "Forge, Fires: 3."),
        ("hyphens", "Rates were risk-free between 2019-2021 and non-guaranteed."),
        (
            "columns-rowwise",
            "The harbour board met in April and agreed to dredge the inner basin "
            "before the herring season begins.",
        ),
    ],
)
def test_a_pdf_states_what_its_reader_sees(name, sentence):
    assert sentence in stated(read_pdf(FILES / f"{name}.pdf"))


def test_a_hyphen_that_only_breaks_a_word_is_dropped(tmp_path):
    lines = ["The information is held by the council, and more infor-", "mation is on its way."]
    path = drawn(tmp_path, [(50, 100 + 12 * at, line) for at, line in enumerate(lines)])
    assert "more information is on" in read_pdf(path).text


ACCOUNTS = [
    ("", "*Sales", "*Costs", "*Sales", "*Costs"),
    ("", *["*£'000"] * 4),
    ("*Europe",),
    ("Mill . . . . . . . . . . . .", "1,200", "(43)", "", "(7)"),
    ("Forge and the other works on",),
    ("the river", "310", "(5)", "290", "(4)"),
]


@pytest.mark.parametrize("order", [list, sorted], ids=["by row", "by column"])
def test_a_table_keeps_its_stacked_headers_scale_and_wrapped_labels(tmp_path, order):
    years = [(303, 86, "*2024"), (423, 86, "*2023")]
    assert stated(read_pdf(drawn(tmp_path, years + order(grid(ACCOUNTS)))))[1:] == [
        "Europe, Mill, 2024 Sales: £1,200 thousand; "
        "2024 Costs: -£43 thousand; 2023 Costs: -£7 thousand.",
        "Europe, Forge and the other works on the river, 2024 Sales: £310 thousand; "
        "2024 Costs: -£5 thousand; 2023 Sales: £290 thousand; 2023 Costs: -£4 thousand.",
    ]


def test_a_currency_sign_set_apart_belongs_to_its_figure(tmp_path):
    rows = [
        ("", "", "2024", "", "2023"),
        ("Sales", "$", "950", "$", "800"),
        ("Tax", "", "9", "", "8"),
    ]
    path = drawn(tmp_path, grid(rows, (50, 260, 320, 336, 396)))
    assert stated(read_pdf(path)) == ["Sales, 2024: $950; 2023: $800.", "Tax, 2024: 9; 2023: 8."]


def test_a_table_that_goes_on_over_the_page_keeps_its_header(tmp_path):
    first = grid([("Site", "Fires", "Floods"), ("Mill", "1", "2"), ("Quay", "3", "4")], top=760)
    second = grid([("Forge", "5", "6"), ("Kiln", "7", "8")])
    assert stated(read_pdf(drawn(tmp_path, first, second)))[-1] == "Kiln, Fires: 7; Floods: 8."


def test_struck_words_are_left_out_and_underlined_ones_stay(tmp_path):
    def draw(pdf):
        pdf.set_xy(50, 100)
        for words, style in [("The fee is ", "U"), ("15", "S"), ("22 pounds.", "")]:
            pdf.set_font("Helvetica", style, 10)
            pdf.write(12, words)

    assert read_pdf(drawn(tmp_path, [], draw=draw)).text == "The fee is 22 pounds."


@pytest.mark.parametrize(("rotation", "left", "top"), [(0, 50, 92), (90, 740, 50), (180, 520, 740)])
def test_text_is_traced_to_its_page_and_box_as_the_page_is_shown(tmp_path, rotation, left, top):
    path = drawn(tmp_path, [(50, 300, "First.")], [(50, 100, "Here."), (50, 200, "There.")])
    file = pypdfium2.PdfDocument(path.read_bytes())
    file[1].set_rotation(rotation)
    file.save(path)
    document = read_pdf(path)
    assert document.text == "First.\n\nHere.\n\nThere."
    place = place_of(document.as_row()["line_boxes"], Span(8, 13))
    [box] = place["boxes"]
    assert (place["page"], box["left"], box["top"]) == pytest.approx((2, left, top), abs=1.5)


def test_without_ocr_a_scanned_page_is_reported(monkeypatch):
    monkeypatch.setattr(ocr, "has_ocr", lambda: False)
    assert read_pdf(FILES / "scanned-page.pdf").unread == [("page 2", ocr.NEEDS_OCR)]


@pytest.mark.slow
def test_with_ocr_a_scanned_page_is_read():
    document = read_pdf(FILES / "scanned-page.pdf")
    assert "The fund returned 31% last year" in document.text
    assert (document.unread, document.boxes[-1].page) == ([], 2)


@pytest.mark.slow
@pytest.mark.parametrize("drawing", [b"0 0 m 9 9 l S\n", b"BT (a) Tj ET\n", b" " * 100])
def test_a_small_file_that_unpacks_hugely_is_refused_and_the_next_is_read(tmp_path, drawing):
    packer, megabyte = zlib.compressobj(), drawing * (10**6 // len(drawing))
    stream = b"".join(packer.compress(megabyte) for _ in range(600)) + packer.flush()
    (tmp_path / "bomb.pdf").write_bytes(
        b"%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        b"2 0 obj<</Type/Pages/Count 1/Kids[3 0 R]>>endobj\n"
        b"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Contents 4 0 R>>endobj\n"
        + b"4 0 obj<</Filter/FlateDecode/Length %d>>stream\n%b\nendstream endobj\n"
        % (len(stream), stream)
        + b"trailer<</Root 1 0 R>>"
    )
    with pytest.raises(Unreadable, match=r"bomb\.pdf: it takes over .* MB of memory"):
        read_pdf(tmp_path / "bomb.pdf")
    assert "risk-free" in read_pdf(FILES / "hyphens.pdf").text


phrases = st.lists(
    st.sampled_from(["Mill", "of", "12", "(4.5)", "-", "$", "2024", "end."]), min_size=1, max_size=6
)
placed = st.tuples(st.integers(0, 5), st.integers(0, 14), phrases, st.booleans())


@given(st.lists(placed, max_size=30))
def test_no_layout_loses_a_word(placed):
    lines = []
    for order, (column, row, texts, is_bold) in enumerate(placed):
        x, y = 90 * column, 100 + 9 * row
        words = [
            Word(x + 22 * at, y, x + 22 * at + 19, y + 10, text, is_bold)
            for at, text in enumerate(texts)
        ]
        lines.append(Line.of(words, order, 1))
    document = document_of([Page(1, 500_000, lines, Drawings([], [], [], 0))])
    given_words = Counter(re.findall(r"\w+", " ".join(line.text for line in lines)))
    assert not given_words - Counter(re.findall(r"\w+", document.text))


def test_a_real_statement_of_accounts_is_read_cell_by_cell():
    said = stated(read_pdf(public_data("factsheets") / "half-year-report.pdf"))
    assert any(
        re.search(r"Debtors, \(Unaudited\) At 30th April 2023: £59 thousand;", row) for row in said
    )
