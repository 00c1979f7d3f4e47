"""Where a span of a document's text is printed: its page, and boxes around it."""

from bisect import bisect_right
from collections.abc import Sequence
from operator import itemgetter
from typing import Any

from veracity_assets.documents.sentences import Span
from veracity_assets.store.schema import FLOAT, INTEGER, Column, records

EDGES = dict.fromkeys(("left", "top", "right", "bottom"), FLOAT)
LINE_BOXES = Column(
    "line_boxes",
    records(start=INTEGER, end=INTEGER, page=INTEGER, **EDGES),
    "The position of each line or cell of a PDF, in points from the page's top left corner.",
    nullable=True,
)
PAGE = Column(
    "page", INTEGER, "The PDF page or slide where it starts, counted from 1.", nullable=True
)
BOXES = Column(
    "boxes", records(page=INTEGER, **EDGES), "Its bounding boxes in a PDF.", nullable=True
)

Row = dict[str, Any]


def place_of(line_boxes: Sequence[Row] | None, span: Span) -> Row:
    """The columns `page` and `boxes`. Lines that are close together share a box."""
    inside = _within(line_boxes or (), span)
    boxes: list[Row] = []
    for line in (line for line in inside if line["left"] is not None):
        if boxes and _adjoins(last := boxes[-1], line):
            last |= {edge: min(last[edge], line[edge]) for edge in ("left", "top")}
            last |= {edge: max(last[edge], line[edge]) for edge in ("right", "bottom")}
        else:
            boxes.append({name: line[name] for name in ("page", *EDGES)})
    return {"page": inside[0]["page"] if inside else None, "boxes": boxes or None}


def moved(line_boxes: Sequence[Row] | None, paragraphs: Sequence[Span]) -> list[Row] | None:
    """The boxes of a text that has these paragraphs in this order, with blank lines between."""
    boxes, start = [], 0
    for span in paragraphs:
        for box in _within(line_boxes or (), span):
            edges = max(box["start"], span.start), min(box["end"], span.end)
            boxes.append(
                box | {"start": edges[0] + start - span.start, "end": edges[1] + start - span.start}
            )
        start += span.end - span.start + 2
    return boxes or None


def _within(lines: Sequence[Row], span: Span) -> Sequence[Row]:
    first = bisect_right(lines, span.start, key=itemgetter("end"))
    return lines[first : bisect_right(lines, span.end - 1, key=itemgetter("start"))]


def _adjoins(box: Row, line: Row) -> bool:
    reach = 2 * (line["bottom"] - line["top"])
    is_level = abs(line["bottom"] - box["bottom"]) < reach / 2
    is_under = 0 < line["bottom"] - box["bottom"] < 1.5 * reach and line["left"] < box["right"]
    return bool(line["page"] == box["page"] and (is_level or is_under))
