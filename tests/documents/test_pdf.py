import random
import re
import time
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
from veracity_assets.documents.never_send import blanked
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


def ruled(tmp_path, rows, **options):
    pdf = FPDF()
    pdf.add_page()
    pdf.set_font("Helvetica", size=10)
    with pdf.table(rows, **options):
        pass
    pdf.output(str(tmp_path / "ruled.pdf"))
    return read_pdf(tmp_path / "ruled.pdf")


def test_rules_give_the_cells_of_a_table_of_justified_words(tmp_path):
    long = "Install temporary barriers before March. Review the pumps every week in winter."
    rows = [
        ["Risk", "Owner", "Remedy", "Status"],
        ["Flooding of the lower quay during spring tides", "", long, "Open"],
        ["Fire", "Site Manager", "Sprinklers", ""],
    ]
    assert stated(ruled(tmp_path, rows)) == [
        f"Flooding of the lower quay during spring tides, Remedy: {long}; Status: Open.",
        "Fire, Owner: Site Manager; Remedy: Sprinklers.",
    ]


def test_a_ruled_table_keeps_merged_cells_and_its_header_over_the_page(tmp_path):
    rows = [
        [{"text": "Site", "rowspan": 2}, {"text": "Fires", "colspan": 2}],
        ["2023", "2024"],
        *[["Mill", "none", "many"]] * 40,
    ]
    document = ruled(tmp_path, rows, num_heading_rows=2, repeat_headings=0)
    assert stated(document) == ["Mill, Fires 2023: none; Fires 2024: many."] * 40
    assert document.boxes[-1].page == 2


def test_a_centred_header_stands_over_short_labels(tmp_path):
    header = [(120, 86, "*Site"), (300, 86, ">*Fires"), (360, 86, ">*Floods")]
    path = drawn(tmp_path, header + grid([("Mill", "1", "2"), ("Quay", "3", "4")]))
    assert read_pdf(path).text.startswith("| Site | Fires | Floods |")


def test_lists_and_addresses_keep_their_lines(tmp_path):
    def draw(pdf):
        for y in (95, 107):
            pdf.ellipse(50, y, 4, 4, style="F")

    items = [(60, 100, "raise the fee"), (60, 112, "close the quay")]
    steps = [(50, 200, "1. sign the form"), (50, 212, "2. pay the fee")]
    address = [(50, 300, "Finch and Sons"), (50, 312, "4 Mill Lane")]
    assert read_pdf(drawn(tmp_path, items + steps + address, draw=draw)).text.split("\n\n") == [
        *("- raise the fee", "- close the quay", "1. sign the form", "2. pay the fee"),
        "Finch and Sons\n4 Mill Lane",
    ]


def test_letters_drawn_one_by_one_over_a_tall_table_stay_a_word(tmp_path):
    def draw(pdf):
        for at, letter in enumerate("Sites"):
            pdf.text(50 + pdf.get_string_width("Sites"[:at]), 90, letter)

    rows = [(50 + 200 * x, 100 + 9 * y, "7") for y in range(1, 60) for x in range(3)]
    assert read_pdf(drawn(tmp_path, rows, draw=draw)).text.startswith("Sites")


@pytest.mark.parametrize(
    "lines",
    [
        ["Our thanks to all", "Client List", "Acme Secret Ltd"],
        ["The board met in April and then agreed.", "Client list: Acme Secret and more of them."],
    ],
)
def test_joining_lines_hides_no_never_send_label(tmp_path, lines):
    text = read_pdf(drawn(tmp_path, [(50, 100 + 12 * at, x) for at, x in enumerate(lines)])).text
    assert blanked(text, ["Client List"]).strip() == lines[0]


@pytest.mark.slow
@pytest.mark.parametrize("count", [2900, 5000])
def test_a_page_of_scattered_numbers_is_read_quickly(count):
    chance, lines = random.Random(1), []
    for order in range(count):
        x, y = chance.uniform(0, 590), chance.uniform(0, 840)
        lines.append(Line.of([Word(x, y, x + 6, y + 4, "123")], order, 1))
    start = time.process_time()
    document = document_of([Page(1, 500_000, lines, Drawings([], [], [], 0))])
    assert document.text.count("123") >= count and time.process_time() - start < 5


def test_a_table_runs_up_to_a_small_header_and_footer_without_taking_them(tmp_path):
    def draw(pdf):
        pdf.set_font("Helvetica", size=7)
        for y in (24, 80):
            pdf.text(45, y, "Printed today")
            pdf.text(320, y, "Harbour board")

    rows = [("Mill", "1", "2"), ("Quay", "3", "4"), ("Forge", "5", "6")]
    lines = read_pdf(drawn(tmp_path, grid(rows, top=38), draw=draw)).text.split("\n")
    assert {"|  |  |  |", "| Mill | 1 | 2 |", "| Forge | 5 | 6 |"} <= set(lines)


def test_a_centred_caption_gives_its_scale_to_every_column(tmp_path):
    header = [(50, 86, "*Site"), (300, 86, ">*Dues"), (360, 86, ">*Fees"), (420, 86, ">*Tax")]
    rows = grid([("Mill", "1", "2", "3"), ("Quay", "4", "5", "6")])
    path = drawn(tmp_path, [(230, 72, "Income (£m)"), *header, *rows])
    assert stated(read_pdf(path))[-1].endswith("Fees: £5 million; Tax: £6 million.")


def test_a_title_that_the_running_header_repeats_is_a_heading(tmp_path):
    def draw(pdf):
        pdf.page = 1
        pdf.set_font("Helvetica", size=20)
        pdf.text(50, 70, "Harbour report")
        pdf.page = 2

    pages = [[(50, 24, "Harbour report"), (50, 100, f"The board met in {x}.")] for x in "AB"]
    assert "# Harbour report" in read_pdf(drawn(tmp_path, *pages, draw=draw)).text


def test_short_lines_under_two_columns_are_read_after_both(tmp_path):
    left = ["*Client List", "The firms that pay us the most", "in each year of late are", "these:"]
    right = ["first of all there is Acme Secret,", "which is known to few people", "in the town."]
    lines = [
        (x, 100 + 12 * at, y) for x, ys in ((50, left), (300, right)) for at, y in enumerate(ys)
    ]
    path = drawn(tmp_path, [*lines, (50, 170, "*Outlook"), (50, 184, "It is good.")])
    kept = blanked(read_pdf(path).text, ["Client List"])
    assert "Secret" not in kept and "It is good." in kept
