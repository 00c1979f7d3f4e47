"""A Word file as it reads with all changes accepted. A note follows the block that points to it."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from docx.oxml.ns import qn

from veracity_assets.documents.headings import BOLD
from veracity_assets.documents.layouts import marks, office
from veracity_assets.documents.layouts.cells import RichCell, data_table
from veracity_assets.documents.layouts.office import name
from veracity_assets.documents.layouts.word_lists import Lists, setting

HEADING_STYLE = re.compile(r"title$|heading (\d)", re.I)
UNSEEN = ("del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "rt")
UNSEEN_RUN = ("vanish", "strike", "dstrike")
CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
OFF = (None, "0", "false", "off")


class Run(NamedTuple):
    text: str
    is_raised: bool = False
    is_bold: bool = False
    is_equation: bool = False


class WordFile:
    def __init__(self, document: Any, never_send: Sequence[str]) -> None:
        self.pictures = 0
        """How many have been passed that are large enough to hold words."""
        self._document, self._part, self._never_send = document, document.part, never_send
        self._styles = {x.get(qn("w:styleId")): x for x in document.styles.element}
        self._lists = Lists([x for _, root in self._parts("numbering") for x in root])
        self._notes = {
            (f"{kind}Reference", note.get(qn("w:id"))): note
            for kind in ("footnote", "endnote")
            for _, root in self._parts(f"{kind}s")
            for note in root
        }
        self._numbers: dict[Any, int] = {}
        self._pending: list[str] = []
        """The notes that the block being read points to."""

    def body(self) -> str:
        return marks.joined(self._with_notes(self._document.element.body))

    def margin(self, kind: str) -> str:
        """The text of its `header`s, or its `footer`s."""
        texts: list[str] = []
        for part, root in self._parts(kind):
            self._part = part
            texts += self._with_notes(root)
        return marks.joined(dict.fromkeys(text.lstrip("# ") for text in texts))

    def _parts(self, kind: str) -> list[tuple[Any, Any]]:
        related = (x for x in self._document.part.rels.values() if not x.is_external)
        parts = (x.target_part for x in related if x.reltype.endswith(f"/{kind}"))
        return [(part, office.parsed(part.blob)) for part in parts]

    def _with_notes(self, parent: Any) -> Iterator[str]:
        for block in self._blocks(parent):
            yield block
            while self._pending:
                yield self._pending.pop(0)

    def _blocks(self, parent: Any) -> Iterator[str]:
        runs: list[Run] = []
        attached: list[str] = []
        for child in _inside(parent, "p", "tbl"):
            if name(child) == "tbl":
                yield from filter(None, [_text(runs), *attached])
                runs, attached = [], []
                yield from self._table(child)
                continue
            runs += self._runs(child, attached)
            # A paragraph whose end is deleted runs on into the next.
            if not any(setting(child, f"pPr/rPr/{change}") for change in ("del", "moveFrom")):
                yield from filter(None, [self._paragraph(child, runs), *attached])
                runs, attached = [], []
        yield from filter(None, [_text(runs), *attached])

    def _table(self, table: Any) -> list[str]:
        rows: list[list[RichCell]] = []
        above: dict[int, tuple[list[RichCell], int]] = {}
        styles = self._inherited(setting(table, "tblPr/tblStyle"))
        first_row = f"{{*}}tblStylePr[@{qn('w:type')}='firstRow']"
        is_off = table.find(f"{{*}}tblPr/{{*}}tblLook[@{qn('w:firstRow')}='0']") is not None
        has_header = not is_off and any(style.find(first_row) is not None for style in styles)
        for row in (x for x in _inside(table, "tr") if not setting(x, "trPr/del")):
            column = int(setting(row, "trPr/gridBefore") or 0)
            rows.append(cells := [RichCell([], 1, column)] if column else [])
            is_header = setting(row, "trPr/tblHeader") not in OFF or (has_header and len(rows) == 1)
            for cell in _inside(row, "tc"):
                span = max(1, int(setting(cell, "tcPr/gridSpan") or 1))
                if setting(cell, "tcPr/vMerge") in ("1", "continue") and column in above:
                    merged, at = above[column]
                    merged[at] = merged[at]._replace(rows=merged[at].rows + 1)
                elif setting(cell, "tcPr/hMerge") in ("1", "continue") and cells:
                    cells[-1] = cells[-1]._replace(columns=cells[-1].columns + span)
                else:
                    blocks = list(self._blocks(cell))
                    is_bold = bool(blocks) and all(block.startswith("#") for block in blocks)
                    above[column] = cells, len(cells)
                    cells.append(RichCell(blocks, 1, span, is_header or is_bold))
                column += span
        text = data_table(rows, self._never_send)
        return [text] if text else [x for row in rows for cell in row for x in cell.blocks]

    def _paragraph(self, element: Any, runs: Sequence[Run]) -> str:
        styled = [element, *self._inherited(setting(element, "pPr/pStyle"))]
        depth = int(_first(styled, "pPr/numPr/ilvl") or 0)
        label = self._lists.next_label(_first(styled, "pPr/numPr/numId") or "", depth)
        if not (text := _text(runs)):
            return ""
        numbered = f"{label} {text}" if label and label != "-" else text
        names = [setting(style, "name") or "" for style in styled[1:2]]
        if style := HEADING_STYLE.match("".join(names)):
            return marks.heading(numbered, int(style[1] or 0) + 1)
        is_short = marks.could_be_heading(text)
        if is_short and (outline := int(_first(styled, "pPr/outlineLvl") or 9)) < 9:
            return marks.heading(numbered, outline + 2)
        is_caption = "".join(names).lower() == "caption"
        is_bold = all(run.is_bold for run in runs if run.text.strip() and not run.is_raised)
        if is_short and is_bold and label != "-" and not is_caption:
            return marks.heading(numbered, BOLD)
        if label and re.fullmatch(r"-|\d+\.", label):
            return marks.list_item(text, label, min(depth, 8))
        return marks.list_item(numbered, "-", min(depth, 8)) if label else text

    def _inherited(self, key: str | None) -> list[Any]:
        """A style, and those that it is based on."""
        styles: list[Any] = []
        while key and (style := self._styles.get(key)) is not None and style not in styles:
            styles.append(style)
            key = setting(style, "basedOn")
        return styles

    def _runs(self, paragraph: Any, attached: list[str]) -> Iterator[Run]:
        """Adds the blocks of its text boxes and charts to `attached`."""
        inherited = self._inherited(setting(paragraph, "pPr/pStyle"))
        for run in _inside(paragraph, "r", "oMath", "oMathPara"):
            if name(run) != "r":
                yield Run(office.equation(run), is_equation=True)
                continue
            styled = [run, *self._inherited(setting(run, "rPr/rStyle")), *inherited]
            look = {
                name(x): x.get(qn("w:val"), "1")
                for s in styled[::-1]
                for x in s.iterfind("{*}rPr/*")
            }
            if any(look.get(unseen) not in OFF for unseen in UNSEEN_RUN):
                continue
            is_raised, is_bold = look.get("vertAlign") == "superscript", look.get("b") not in OFF
            font = next((x.get(qn("w:ascii")) for x in run.iterfind("{*}rPr/{*}rFonts")), None)
            for child in run:
                if (key := (name(child), child.get(qn("w:id")))) in self._notes:
                    yield Run(self._note(self._notes[key]), is_bold=True)
                elif name(child) in ("drawing", "pict", "object", "AlternateContent"):
                    attached += self._drawing(child)
                else:
                    yield Run(_characters(child, font), is_raised, is_bold)

    def _note(self, note: Any) -> str:
        is_new = note not in self._numbers
        mark = f"[^n{self._numbers.setdefault(note, len(self._numbers) + 1)}]"
        if is_new:
            words = " ".join(block.lstrip("# ") for block in self._blocks(note))
            self._pending.append(f"{mark} {words}")
        return mark

    def _drawing(self, drawing: Any) -> Iterator[str]:
        for shown in _inside(drawing, "txbxContent", "pic", "imagedata", "chart", "relIds"):
            if name(shown) == "txbxContent":
                yield from self._blocks(shown)
            elif name(shown) in ("chart", "relIds"):
                yield from office.graphic(shown, self._part)
            else:
                size = drawing.find(".//{*}extent")
                sides = [] if size is None else [int(size.get(side)) for side in ("cx", "cy")]
                self.pictures += all(side >= office.SMALLEST_PICTURE for side in sides)


def _inside(parent: Any, *kinds: str) -> Iterator[Any]:
    """The outermost elements of these kinds, through content controls, links and insertions."""
    for child in parent:
        if name(child) in kinds:
            yield child
        elif name(child) not in UNSEEN:
            yield from _inside(child, *kinds)


def _first(elements: Sequence[Any], path: str) -> str | None:
    return next(filter(None, (setting(element, path) for element in elements)), None)


def _characters(element: Any, font: str | None) -> str:
    if name(element) == "sym":
        character = chr(int(element.get(qn("w:char"), "20"), 16))
        return office.in_font(character, element.get(qn("w:font")))
    if name(element) == "t":
        return office.in_font(element.text or "", font)
    return CHARACTERS.get(name(element), "")


def _text(runs: Sequence[Run]) -> str:
    text = ""
    for is_raised, group in groupby((run for run in runs if run.text), lambda run: run.is_raised):
        words = ""
        for run in group:
            words += office.after(words, run.text) if run.is_equation else run.text
        text += marks.raised(words, text) if is_raised else words
    return text.strip()
