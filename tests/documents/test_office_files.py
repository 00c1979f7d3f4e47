import io

import docx
import pptx
import pytest
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Inches

from tests.doubles.reading import FILES, document_of, text_of


def picture():
    Image.new("RGB", (9, 9)).save(file := io.BytesIO(), "png")
    return file


def run(text, look=""):
    return f"<w:r><w:rPr>{look}</w:rPr><w:t xml:space='preserve'>{text}</w:t></w:r>"


def math(part, text):
    return f"<m:{part}><m:r><m:t>{text}</m:t></m:r></m:{part}>"


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("strike.docx", "The fee is 22 pounds."),
        ("power.docx", "The sample held 10^6 cells in a plot of 40 m^2."),
        ("move.docx", "Start here.\n\nMiddle.\n\nMoved sentence."),
        ("equation.docx", "The effect was significant at p=0.03 in the second trial."),
        (
            "merged.docx",
            "| Site | Visitors 2022 | Visitors 2023 | Staff |\n| --- | --- | --- | --- |\n"
            "| Mill | 410 | 455 | 12 |\n| Forge |  | 380 | 9 |",
        ),
        (
            "sdt.docx",
            "Start here.\n\n| Fund | Year | Return |\n| --- | --- | --- |\n"
            "| Alpha | 2024 | CELL-IN-CONTROL 12% |\n| ROW-IN-CONTROL | 2025 | 9% |",
        ),
    ],
)
def test_a_word_file_says_what_it_shows(name, words):
    assert text_of(FILES / name) == words


@pytest.mark.parametrize(
    ("inside", "text"),
    [
        (run("1", "<w:dstrike/>") + run("2", "<w:strike w:val='0'/>"), "2"),
        (run("1", "<w:vanish w:val='true'/>") + f"<w:ins>{run('2')}</w:ins>", "2"),
        (f"<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('a ')}</w:p><w:p>{run('b')}", "a b"),
        (run("&#61485;5", "<w:rFonts w:ascii='Symbol'/>"), "\u22125"),
        (
            f"<m:oMath><m:r><m:t>2</m:t></m:r><m:f>{math('num', 'a+1')}{math('den', 2)}</m:f>"
            "</m:oMath>",
            "2(a+1)/2",
        ),
        (f"{run(2)}<m:oMath><m:f>{math('num', 1)}{math('den', 2)}</m:f></m:oMath>", "2 1/2"),
        (f"<m:oMath><m:sSup>{math('e', 10)}{math('sup', 6)}</m:sSup></m:oMath>", "10^6"),
        (
            f"{run('Out.')}<w:r><w:pict><w:txbxContent><w:p>{run('In.')}</w:p></w:txbxContent>"
            "</w:pict></w:r>",
            "Out.\n\nIn.",
        ),
        (f"{run('45')}<w:r><w:footnoteReference w:id='2'/></w:r>", "45[^n1]\n\n[^n1] Or so."),
    ],
)
def test_a_paragraph_is_read_with_its_changes_accepted(tmp_path, inside, text):
    file = docx.Document()
    file.element.body[:0] = parse_xml(f"<w:body {nsdecls('w', 'm')}><w:p>{inside}</w:p></w:body>")
    notes = (
        f"<w:x {nsdecls('w')}><w:footnote w:id='2'><w:p>{run('Or so.')}</w:p></w:footnote></w:x>"
    )
    part = Part(PackURI("/word/footnotes.xml"), "application/xml", notes.encode())
    file.part.relate_to(part, docx.opc.constants.RELATIONSHIP_TYPE.FOOTNOTES)
    file.save(tmp_path / "a.docx")
    assert text_of(tmp_path / "a.docx") == text


def test_a_word_file_keeps_its_lists_and_margins_and_reports_its_pictures(tmp_path):
    file = docx.Document()
    for text, style in [("A", "List Number"), ("B", "List Bullet"), ("C", "List Number")]:
        file.add_paragraph(text, style)
    file.add_picture(picture(), Inches(3))
    file.add_picture(picture(), Inches(0.2))
    file.sections[0].footer.add_paragraph("Capital at risk.")
    file.save(path := tmp_path / "a.docx")
    assert text_of(path) == "1. A\n\n- B\n\n2. C"
    assert text_of(path, whole=True).endswith("---\n\nCapital at risk.")
    assert [part for part, _ in document_of(path).unread] == ["picture 1"]


def test_a_presentation_is_read_slide_by_slide(tmp_path):
    def box(shapes, left, top, text):
        shape = shapes.add_textbox(Inches(left), Inches(top), Inches(3), Inches(1))
        shape.text_frame.text = text
        return shape.text_frame.paragraphs[0]

    deck = pptx.Presentation()
    first, hidden, last = (deck.slides.add_slide(deck.slide_layouts[at]) for at in (1, 5, 5))
    first.shapes.title.text, hidden.shapes.title.text, last.shapes.title.text = "One", "No", "Two"
    first.placeholders[1].text = "Fees fell"
    first.notes_slide.notes_text_frame.text = "Say this."
    hidden.element.set("show", "0")
    box(last.shapes, 5, 2, "Right")
    box(last.shapes, 0, 3.1, "Under left")
    box(last.shapes, 5, 3.1, "Under right")
    paragraph = box(last.shapes.add_group_shape().shapes, 0, 2, "10")
    for text, look in [("5", {"strike": "sngStrike"}), ("6", {"baseline": "30000"})]:
        (added := paragraph.add_run()).text = text
        added.font._rPr.attrib.update(look)
    table = last.shapes.add_table(2, 2, 0, Inches(7), Inches(9), Inches(1)).table
    for cell, text in zip(table.iter_cells(), ["Site", "Town", "Mill", "Ely"], strict=True):
        cell.text = text
    data = CategoryChartData(number_format="0.0%")
    data.categories = ["2023", "2024"]
    data.add_series("Fund", [0.125, -0.03])
    last.shapes.add_chart(XL_CHART_TYPE.LINE, 0, Inches(9), Inches(9), Inches(1), data)
    last.shapes.add_picture(picture(), 0, 0, Inches(2))
    deck.save(path := tmp_path / "deck.pptx")

    document = document_of(path)
    assert {box.page: document.text[box.start : box.end] for box in document.boxes} == {
        1: "# One\n\n- Fees fell\n\nSay this.",
        3: "# Two\n\n10^6\n\nUnder left\n\nRight\n\nUnder right\n\n"
        "| Site | Town |\n| --- | --- |\n| Mill | Ely |\n\n"
        "|  | Fund |\n| --- | --- |\n| 2023 | 12.5% |\n| 2024 | -3.0% |",
    }
    assert [part for part, _ in document.unread] == ["slide 3, picture 1"]
    assert "Say this" not in text_of(path, whole=True)
