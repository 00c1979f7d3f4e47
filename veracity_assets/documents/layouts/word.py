"""A Word file's paragraphs and tables, with each footnote after the paragraph that points to it."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from docx.oxml import parse_xml
from docx.oxml.ns import qn
from docx.text.paragraph import Paragraph

from veracity_assets.documents.headings import BOLD
from veracity_assets.documents.layouts import marks

HEADING_STYLE = re.compile(r"Title|Heading (\d)")
UNSEEN = "ancestor::w:del or ancestor::*[local-name() = 'Fallback'] or w:rPr/w:vanish[not(@w:val)]"
NOTES = ("footnote", "endnote")


class WordFile:
    def __init__(self, document: Any) -> None:
        self._document = document
        self._related = [rel for rel in document.part.rels.values() if not rel.is_external]
        self._notes = {
            (qn(f"w:{kind}Reference"), note.get(qn("w:id"))): note
            for kind in NOTES
            for part in self._parts(f"{kind}s")
            for note in parse_xml(part.blob)
        }
        self._numbers: dict[Any, int] = {}

    def body(self) -> str:
        return marks.joined(self._blocks(self._document.element.body))

    def margin(self, kind: str) -> str:
        """The text of its `header`s, or its `footer`s."""
        texts = (text for part in self._parts(kind) for text in self._blocks(part.element))
        return marks.joined(dict.fromkeys(text.lstrip("# ") for text in texts))

    def _parts(self, kind: str) -> list[Any]:
        return [rel.target_part for rel in self._related if rel.reltype.endswith(f"/{kind}")]

    def _blocks(self, parent: Any) -> Iterator[str]:
        for child in parent:
            if child.tag == qn("w:p"):
                yield self._paragraph(child)
                yield from self._attached(child)
            elif child.tag == qn("w:tbl"):
                yield from self._table(child)
            else:
                yield from self._blocks(child)

    def _table(self, table: Any) -> Iterator[str]:
        """A row with several paragraphs in a cell is treated as layout, not as data."""
        notes: list[str] = []
        for row in table.tr_lst:
            cells = [[p for p in cell.iter(qn("w:p")) if self._text(p)] for cell in row.tc_lst]
            if len(cells) == 1 or any(len(paragraphs) > 1 for paragraphs in cells):
                yield from self._blocks(row)
            else:
                yield marks.CELL_GAP.join("".join(map(self._text, cell)) for cell in cells)
                notes += [text for cell in cells for p in cell for text in self._attached(p)]
        yield from notes

    def _paragraph(self, element: Any) -> str:
        paragraph, text = Paragraph(element, self._document), self._text(element)
        if not text.strip():
            return ""
        if style := HEADING_STYLE.match((paragraph.style and paragraph.style.name) or ""):
            return marks.heading(text, int(style[1] or 0) + 1)
        is_bold = {run.bold for run in paragraph.runs if run.text.strip()} == {True}
        return marks.heading(text, BOLD) if is_bold and marks.could_be_heading(text) else text

    def _text(self, paragraph: Any) -> str:
        text = ""
        for is_raised, runs in groupby(_runs(paragraph), _is_raised):
            words = "".join(run.text + self._pointers(run) for run in runs)
            text += marks.raised(words) if is_raised and "[^" not in words else words
        return text

    def _pointers(self, run: Any) -> str:
        return "".join(f"[^n{self._number(note)}]" for note in self._notes_of(run))

    def _attached(self, paragraph: Any) -> Iterator[str]:
        """Its footnotes, and the text boxes that are anchored to it."""
        for run in _runs(paragraph):
            for note in self._notes_of(run):
                words = " ".join(self._text(line).strip() for line in note.iter(qn("w:p")))
                yield f"[^n{self._number(note)}] {words}"
            for box in run.iter(qn("w:txbxContent")):
                yield from self._blocks(box)

    def _notes_of(self, run: Any) -> list[Any]:
        keys = ((child.tag, child.get(qn("w:id"))) for child in run)
        return [self._notes[key] for key in keys if key in self._notes]

    def _number(self, note: Any) -> int:
        return self._numbers.setdefault(note, len(self._numbers) + 1)


def _runs(paragraph: Any) -> list[Any]:
    """A paragraph's visible runs, without those in text boxes."""
    seen = paragraph.xpath(f".//w:r[not({UNSEEN})]")
    return [run for run in seen if next(run.iterancestors(qn("w:p"))) is paragraph]


def _is_raised(run: Any) -> bool:
    return bool(run.xpath("w:rPr/w:vertAlign[@w:val = 'superscript']"))
