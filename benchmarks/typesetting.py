"""An ordinary piece, described in TOML, set as a PDF, a Word file, a page or an email."""

import html
import re
import tomllib
from email.message import EmailMessage
from pathlib import Path

import docx
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import OxmlElement
from docx.oxml.ns import nsdecls, qn
from docx.shared import Pt
from fpdf import FPDF
from harness import write_rows

MARK = re.compile(r"\[\^(\w+)\]")
MARGIN_MM, GUTTER_MM, FOOT_MM = 16, 8, 52


def typeset(described: Path, folder: Path) -> None:
    """Every piece in `described`, into FOLDER's pieces/, with their gold.jsonl."""
    (folder / "pieces").mkdir(parents=True, exist_ok=True)
    gold = []
    for path in sorted(described.glob("*.toml")):
        piece = {"footnotes": {}} | tomllib.loads(path.read_text())
        name = f"{path.stem}.{piece['format']}"
        SETTERS[piece["format"]](piece, folder / "pieces" / name)
        gold += [claim | {"piece_id": name} for claim in piece["claims"]]
    write_rows(folder / "gold.jsonl", gold)


class Columns(FPDF):
    """Text flows down each column in turn, and leaves room for footnotes."""

    def __init__(self, count: int) -> None:
        super().__init__()
        self.core_fonts_encoding = "windows-1252"
        self.count, self.column, self.top, self.foot = count, 0, MARGIN_MM, FOOT_MM
        self.set_margins(MARGIN_MM, MARGIN_MM)
        self.set_auto_page_break(False)
        self.add_page()

    def make_room(self, height: float) -> None:
        if self.y + height > self.h - self.foot:
            self.column = (self.column + 1) % self.count
            if not self.column:
                self.add_page()
                self.top = MARGIN_MM
            self.y = self.top
        width = (self.w - 2 * MARGIN_MM + GUTTER_MM) / self.count
        left = MARGIN_MM + self.column * width
        self.set_margins(left, MARGIN_MM, self.w - left - width + GUTTER_MM)
        self.x = left

    def paragraph(self, text: str, size: float, style: str = "", room: float = 0) -> None:
        self.set_font("Helvetica", style, size)
        leading = 0.46 * size
        self.make_room(room + leading * (1.1 * self.get_string_width(text) // self.epw + 1))
        for at, part in enumerate(MARK.split(text)):
            self.char_vpos = "SUP" if at % 2 else "LINE"
            self.write(leading, part)
        self.char_vpos = "LINE"
        self.ln(1.6 * leading)


def _pdf(piece: dict, path: Path) -> None:
    pdf = Columns(1)
    pdf.paragraph(piece["title"], 19, "B")
    pdf.paragraph(piece["dated"], 10)
    pdf.count, pdf.top = piece["columns"], pdf.y
    for block in piece["blocks"]:
        if rows := block.get("table"):
            if "caption" in block:
                pdf.paragraph(block["caption"], 9.5, "I", room=7 * len(rows) + 12)
            pdf.set_font("Helvetica", "", 8.5)
            pdf.make_room(7 * len(rows) + 8)
            with pdf.table(borders_layout="HORIZONTAL_LINES", line_height=5, align="LEFT") as table:
                for row in rows:
                    table.row([MARK.sub(r" (\1)", cell) for cell in row])
            pdf.ln(2)
        for key, size, style, room in (("heading", 12.5, "B", 24), ("text", 10, "", 0)):
            if key in block:
                pdf.paragraph(block[key], size, style, room)
        for text in block.get("bullets", ()):
            pdf.paragraph(f"\u2022 {text}", 10)
        for key in block.keys() & {"under", "small"}:
            pdf.paragraph(block[key], 7.5)
    pdf.count, pdf.column, pdf.y, pdf.foot = 1, 0, pdf.h - FOOT_MM + 6, 0
    for mark, text in piece["footnotes"].items():
        pdf.paragraph(f"[^{mark}] {text}", 7.5)
    pdf.output(str(path))


def _word(piece: dict, path: Path) -> None:
    """With Word's own footnotes, and the last of the small print in the footer."""
    file, numbers = docx.Document(), {mark: at for at, mark in enumerate(piece["footnotes"], 1)}

    def write(paragraph: object, text: str, size: float = 10.5) -> None:
        for at, part in enumerate(MARK.split(text)):
            run = paragraph.add_run("" if at % 2 else part)
            run.font.size, run.font.superscript = Pt(size), bool(at % 2) or None
            if at % 2:
                run._r.append(OxmlElement("w:footnoteReference", {qn("w:id"): str(numbers[part])}))

    section = file.sections[0]
    section._sectPr.find(qn("w:cols")).set(qn("w:num"), str(piece["columns"]))
    file.add_heading(piece["title"], 0)
    file.add_paragraph(piece["dated"])
    for block in piece["blocks"]:
        if "heading" in block:
            write(file.add_heading("", 1), block["heading"], 14)
        for key in block.keys() & {"text", "caption"}:
            write(file.add_paragraph(style="Caption" if key == "caption" else None), block[key])
        for text in block.get("bullets", ()):
            write(file.add_paragraph(style="List Bullet"), text)
        if rows := block.get("table"):
            table = file.add_table(len(rows), len(rows[0]), "Light Grid Accent 1")
            for row, cells in zip(table.rows, rows, strict=True):
                for cell, text in zip(row.cells, cells, strict=True):
                    write(cell.paragraphs[0], text)
        for key in block.keys() & {"under", "small"}:
            is_last = key == "small" and block is piece["blocks"][-1]
            write(section.footer.paragraphs[0] if is_last else file.add_paragraph(), block[key], 8)
    notes = "".join(
        f'<w:footnote w:id="{numbers[mark]}"><w:p><w:r><w:footnoteRef/></w:r>'
        f'<w:r><w:t xml:space="preserve"> {html.escape(text)}</w:t></w:r></w:p></w:footnote>'
        for mark, text in piece["footnotes"].items()
    )
    xml = f"<w:footnotes {nsdecls('w')}>{notes}</w:footnotes>".encode()
    part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, xml, file.part.package)
    file.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    file.save(str(path))


def _markup(piece: dict) -> str:
    def tag(name: str, text: str) -> str:
        marked = MARK.sub(r"<sup>\1</sup>", html.escape(text))
        return f"<{name}>{marked}</{name}>"

    parts = [tag("h1", piece["title"]), tag("p", piece["dated"])]
    for block in piece["blocks"]:
        names = {"heading": "h2", "text": "p", "small": "footer"}
        parts += [tag(name, block[key]) for key, name in names.items() if key in block]
        if "bullets" in block:
            parts.append(f"<ul>{''.join(tag('li', text) for text in block['bullets'])}</ul>")
        if "table" in block:
            rows = (
                f"<tr>{''.join(tag('td', cell) for cell in row)}</tr>" for row in block["table"]
            )
            parts.append(
                f"<table>{tag('caption', block.get('caption', ''))}{''.join(rows)}</table>"
            )
            parts.append(tag("p", block.get("under", "")))
    parts += [tag("p", f"[^{mark}] {text}") for mark, text in piece["footnotes"].items()]
    return "\n".join(['<!doctype html><meta charset="utf-8">', *parts])


def _page(piece: dict, path: Path) -> None:
    path.write_text(_markup(piece))


def _mail(piece: dict, path: Path) -> None:
    message = EmailMessage()
    message["Subject"], message["From"] = piece["title"], "news@example.com"
    message.set_content(_markup(piece), subtype="html")
    path.write_bytes(message.as_bytes())


SETTERS = {"pdf": _pdf, "docx": _word, "html": _page, "eml": _mail}
