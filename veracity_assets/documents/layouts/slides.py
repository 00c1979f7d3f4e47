"""A slide's title, then its text, tables and charts in reading order."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from veracity_assets.documents.layouts import marks, office
from veracity_assets.documents.layouts.cells import RichCell, data_table
from veracity_assets.documents.layouts.office import name

TITLES = ("title", "ctrTitle")
NOT_CONTENT = ("sldNum", "sldImg", "dt", "hdr")
ON = ("1", "true")
SHAPES = ("sp", "grpSp", "graphicFrame", "pic")
MOST_SHAPES = 200

Edges = tuple[int, int, int, int]
"""Left, top, right and bottom."""


class Slide:
    def __init__(self, slide: Any, never_send: Sequence[str]) -> None:
        self.pictures = 0
        """How many have been passed that are large enough to hold words."""
        self._slide, self._never_send = slide, never_send
        self._layout = slide.slide_layout
        self._templates = [self._layout.element, self._layout.slide_master.element]

    def blocks(self) -> Iterator[str]:
        return self._shapes(self._slide.element.find(".//{*}spTree"))

    def notes(self) -> Iterator[str]:
        """The speaker's notes."""
        if self._slide.has_notes_slide:
            shapes = self._slide.notes_slide.element.iter("{*}sp")
            yield from (x for s in shapes if _role(s) == "body" for x in self._paragraphs(s))

    def small_print(self) -> Iterator[str]:
        """The text that its layout and master put on every slide."""
        shown = self._slide.element
        for template in self._templates:
            if shown.get("showMasterSp", "1") not in ON:
                break
            shapes = (shown := template).iter("{*}sp")
            yield from (x for s in shapes if _role(s) is None for x in self._paragraphs(s))

    def _shapes(self, group: Any) -> Iterator[str]:
        shapes = [x for x in _children(group) if _is_shown(x) and _role(x) not in NOT_CONTENT]
        for title in (shape for shape in shapes if _role(shape) in TITLES):
            if words := " ".join(map(_text, title.iter("{*}p"))).strip():
                yield marks.heading(words, 1)
        placed = [(self._edges(x), x) for x in shapes if _role(x) not in TITLES]
        filled = [(edges, blocks) for edges, x in placed if (blocks := list(self._shape(x, edges)))]
        yield from _in_reading_order(filled)

    def _shape(self, shape: Any, edges: Edges) -> Iterator[str]:
        if name(shape) == "grpSp":
            yield from self._shapes(shape)
        elif name(shape) == "sp":
            is_body = _role(shape) in ("body", "obj")
            yield from self._paragraphs(shape, self._inherited(shape) if is_body else ())
        elif (table := shape.find(".//{*}tbl")) is not None:
            yield from self._table(table)
        elif blocks := [*filter(None, office.graphic(shape, self._slide.part))]:
            yield from blocks
        else:
            self.pictures += (
                min(edges[2] - edges[0], edges[3] - edges[1]) >= office.SMALLEST_PICTURE
            )

    def _table(self, table: Any) -> list[str]:
        has_header = table.find("{*}tblPr[@firstRow='1']") is not None
        rows = [
            [
                RichCell(
                    list(self._paragraphs(cell)),
                    int(cell.get("rowSpan", 1)),
                    int(cell.get("gridSpan", 1)),
                    has_header and at == 0,
                )
                for cell in row.iterfind("{*}tc")
                if cell.get("hMerge") not in ON and cell.get("vMerge") not in ON
            ]
            for at, row in enumerate(table.iterfind("{*}tr"))
        ]
        text = data_table(rows, self._never_send)
        return [text] if text else [x for row in rows for cell in row for x in cell.blocks]

    def _paragraphs(self, shape: Any, inherited: Sequence[Any] = ()) -> Iterator[str]:
        """`inherited` are the placeholders that give a body its bullets."""
        counts: dict[int, int] = {}
        for paragraph in shape.iter("{*}p"):
            if not (text := _text(paragraph)):
                continue
            own = paragraph.findall("{*}pPr")
            depth = min(int(own[0].get("lvl", 0)), 8) if own else 0
            sources = [shape, *inherited]
            sources += self._templates[1].findall(".//{*}bodyStyle") if inherited else []
            styles = [*own, *(x for s in sources for x in s.iter(f"{{*}}lvl{depth + 1}pPr"))]
            kinds = ("buNone", "buChar", "buBlip", "buAutoNum")
            bullet = next((x for style in styles for x in style if name(x) in kinds), None)
            counts = {level: count for level, count in counts.items() if level <= depth}
            if bullet is None or name(bullet) == "buNone":
                yield text
            elif name(bullet) == "buAutoNum":
                counts[depth] = counts.get(depth, int(bullet.get("startAt", 1)) - 1) + 1
                yield marks.list_item(text, f"{counts[depth]}.", depth)
            else:
                yield marks.list_item(text, "-", depth)

    def _inherited(self, shape: Any) -> list[Any]:
        """The placeholders of the layout and the master that a shape fills."""
        if (role := _role(shape)) is None:
            return []
        layout, master = ([x for x in t.iter("{*}sp") if _role(x)] for t in self._templates)
        index = shape.find("*/*/{*}ph").get("idx")
        same = [x for x in layout if x.find("*/*/{*}ph").get("idx") == index]
        return [*same, *(x for x in master if _role(x) == role.replace("obj", "body"))]

    def _edges(self, shape: Any) -> Edges:
        frames = (
            x for s in [shape, *self._inherited(shape)] for x in s.iter("{*}xfrm") if len(x) > 1
        )
        if (frame := next(frames, None)) is None:
            return 0, 0, 0, 0
        left, top = (int(frame[0].get(axis, 0)) for axis in ("x", "y"))
        return left, top, left + int(frame[1].get("cx", 0)), top + int(frame[1].get("cy", 0))


def _children(group: Any) -> Iterator[Any]:
    """A shape with an equation is wrapped, beside a picture of it for older programs."""
    for child in group:
        if name(child) in ("AlternateContent", "Choice"):
            yield from _children(child)
        elif name(child) in SHAPES:
            yield child


def _role(shape: Any) -> str | None:
    placeholder = shape.find("*/{*}nvPr/{*}ph")
    return None if placeholder is None else str(placeholder.get("type", "obj"))


def _is_shown(shape: Any) -> bool:
    return not any(x.get("hidden") in ON for x in shape.iterfind("*/{*}cNvPr"))


def _text(paragraph: Any) -> str:
    def look(run: Any, key: str) -> str:
        return "".join(x.get(key, "") for x in run.iterfind("{*}rPr"))

    runs = (run for run in paragraph if look(run, "strike") in ("", "noStrike"))
    text = ""
    for is_raised, group in groupby(runs, lambda x: bool(re.match("[1-9]", look(x, "baseline")))):
        words = ""
        for run in group:
            written = "\n" if name(run) == "br" else office.equation(run)
            for font in run.iterfind("{*}rPr/{*}sym"):  # it applies only to the private codes
                parts = (
                    office.in_font(x, font.get("typeface")) if x >= "\uf000" else x for x in written
                )
                written = "".join(parts)
            words += office.after(words, written) if name(run) == "m" else written
        text += marks.raised(words, text) if is_raised else words
    return text.strip()


def _in_reading_order(shapes: Sequence[tuple[Edges, list[str]]]) -> list[str]:
    """Cut at the widest gap that crosses all the shapes, so that a column stays together."""
    cuts = []
    for axis in (1, 0) if len(shapes) > 1 else ():
        ordered = sorted(shapes, key=lambda shape: shape[0][axis])
        reach = ordered[0][0][axis + 2]
        for at, (edges, _) in enumerate(ordered[1:], 1):
            cuts += [(edges[axis] - reach, ordered, at)] if edges[axis] >= reach else []
            reach = max(reach, edges[axis + 2])
    if not cuts or len(shapes) > MOST_SHAPES:
        return [x for _, blocks in sorted(shapes, key=lambda s: (s[0][1], s[0][0])) for x in blocks]
    _, ordered, at = max(cuts, key=lambda cut: cut[0])
    return _in_reading_order(ordered[:at]) + _in_reading_order(ordered[at:])
