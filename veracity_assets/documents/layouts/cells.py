"""A table whose cells hold paragraphs, which is either data or a way to lay out a page."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from veracity_assets.documents.figures import is_figure
from veracity_assets.documents.layouts import marks
from veracity_assets.documents.layouts.grid import Cell, table_text
from veracity_assets.documents.never_send import withheld

LONGEST_CELL = 1000
RANKED_HEADING = re.compile(r"#{1,5} ")
BLOCK_MARK = re.compile(r"^#{1,6} |^ *- ")
TABLE_RULE = re.compile(r"^\|(?: --- \|)+$", re.M)


class RichCell(NamedTuple):
    blocks: Sequence[str]
    """Its paragraphs, headings, list items and tables, as Markdown."""
    rows: int = 1
    columns: int = 1
    is_header: bool = False


def data_table(rows: Sequence[Sequence[RichCell]], never_send: Sequence[str]) -> str | None:
    """The table as Markdown, or None if its cells should be read as ordinary paragraphs."""
    filled = [cells for row in rows if (cells := [cell for cell in row if cell.blocks])]
    if not any(len(row) > 1 for row in filled):
        return None
    cells = [cell for row in filled for cell in row]
    # On one line of a table, the heading of a never-send section would no longer be found.
    if any(any(withheld(marks.joined(cell.blocks), never_send)) for cell in cells):
        return None
    has_header = len(filled) > 1 and any(all(x.is_header for x in row) for row in filled[:2])
    has_figures = sum(is_figure(_one_line(x.blocks)) for x in cells) > max(1, len(cells) / 4)
    if not has_header and not has_figures and (len(filled) == 1 or any(map(_is_a_page, cells))):
        return None
    if any(len(x.blocks) > 1 and TABLE_RULE.search(marks.joined(x.blocks)) for x in cells):
        return None
    return table_text([[Cell(_one_line(x.blocks), *x[1:]) for x in row] for row in rows])


def _is_a_page(cell: RichCell) -> bool:
    has_structure = any(RANKED_HEADING.match(x) or TABLE_RULE.search(x) for x in cell.blocks)
    is_a_list = all(map(marks.LIST_ITEM.match, cell.blocks))
    is_long = len(cell.blocks) > 1 and sum(map(len, cell.blocks)) > LONGEST_CELL and not is_a_list
    return has_structure or is_long


def _one_line(blocks: Sequence[str]) -> str:
    texts = (_rows_inline(x) if TABLE_RULE.search(x) else BLOCK_MARK.sub("", x) for x in blocks)
    return "; ".join(text.strip() for text in texts if text != marks.RULE)


def _rows_inline(table: str) -> str:
    rows = (row.strip("| ") for row in TABLE_RULE.sub("", table).split("\n"))
    return "; ".join(row.replace(" | ", ", ") for row in rows if row)
