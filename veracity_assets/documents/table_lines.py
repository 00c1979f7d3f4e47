"""A table's text as a header and rows of cells: Markdown, rows of pipes, or comma-separated."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from statistics import multimode
from typing import NamedTuple

from veracity_assets.documents.figures import SCALE, YEAR, is_figure
from veracity_assets.documents.layouts.grid import EMPTY, Cell, count_header_rows, is_value
from veracity_assets.documents.sentences import Span

LINE = re.compile(r"\S(?:[^\n]*\S)?")
RULE = re.compile(r"(?=.*\|)[ \t|:>]*-[ \t|:-]*")
PIPED_CELL = re.compile(r"(?:\\\||[^|])*")
PIPE = re.compile(r"(?<!\S)\|(?!\S)")
FIELD = r'(?:"(?:[^"\n]|"")*+"|(?![ \t])[^,"|\n]*+)'
COMMA_CELL = re.compile(FIELD)
COMMA_ROW = re.compile(rf"{FIELD}(?:,{FIELD})++")
MAY_HOLD_ONE = re.compile(rf"\||^[ \t]*+{COMMA_ROW.pattern}\r?\n", re.M)
THOUSANDS = re.compile(r"\d,\d{3}\b")
ENDS_A_SENTENCE = re.compile(r"[.!?][\"')\u201d\u2019*_]*$")
LONGEST_LABEL = 80
MOST_LABEL_LINES = 2
"""Between two rows of pipes."""
TOP_LINES = 12
"""These show where the header ends, and how wide the table is."""


class Row(NamedTuple):
    span: Span
    cells: list[Span]
    is_aligned: bool = True
    """False if cells are missing, so that the others' columns are unknown."""


def header_of(text: str, table: Span) -> tuple[list[str], int]:
    """Each column's labels from top to bottom, and the offset at which the header's lines end."""
    lines = list(islice(_lines(text, table), TOP_LINES))
    if _is_markdown(text, table):
        return _markdown_header(text, lines)
    rows = [_texts(text, line) for line in lines]
    if _has_commas(text, table):
        return rows[0], lines[0].end
    width = _width(rows)
    top = [[""] * (width - len(row)) + row for row in rows[: _header_rows(rows, width)]]
    labels = [" ".join(filter(None, column)) for column in zip(*top, strict=True)]
    return labels or [""] * width, lines[len(top) - 1].end if top else table.start


def _markdown_header(text: str, lines: Sequence[Span]) -> tuple[list[str], int]:
    """Markdown has one header row, so authors put a second in the body, with no label."""
    first, _, *rows = ([x.of(text).strip("*") for x in _markdown_cells(text, y)] for y in lines)
    second = rows[0] if rows[1:] and len(rows[0]) == len(first) and _has_figures(rows[1]) else []
    is_a_label = (
        x and (YEAR.fullmatch(x) or SCALE.fullmatch(x) or not is_value(x)) for x in second[1:]
    )
    if not second or second[0] or not all(is_a_label):
        return [cell.of(text) for cell in _markdown_cells(text, lines[0])], lines[1].end
    spanning = first[:2]
    for label in first[2:]:
        spanning.append(label or spanning[-1])
    return [" ".join(pair).strip() for pair in zip(spanning, second, strict=True)], lines[2].end


def body_of(text: str, table: Span) -> Iterator[Row]:
    (header, start), is_markdown = header_of(text, table), _is_markdown(text, table)
    for line in _lines(text, Span(start, table.end)):
        if is_markdown:
            yield Row(line, _markdown_cells(text, line))
            continue
        cells = _cells(text, line)
        if len(cells) == len(header) - 1 and is_value(cells[0].of(text)):  # a total with no label
            cells.insert(0, Span(line.start, line.start))
        yield Row(line, cells, len(cells) == len(header))


def bare_tables(text: str, span: Span) -> Iterator[Span]:
    """The tables with no delimiter row in a stretch of paragraphs."""
    if not MAY_HOLD_ONE.search(span.of(text)):
        return
    lines = list(_lines(text, span))
    for run in sorted([*_piped_runs(text, lines), *_comma_runs(text, lines)]):
        rows = [_texts(text, line) for line in run]
        width = _width(rows)
        while rows and len(rows[0]) not in (width, width - 1):
            del rows[0], run[0]
        is_large = sum(len(row) == width and sum(map(bool, row)) > 2 for row in rows) > 2
        has_numbers = any(_is_number(cell) for row in rows[1:] for cell in row if len(row) == width)
        if (is_large or has_numbers) and all(map(_is_label, rows[0])):
            yield Span(run[0].start, run[-1].end)


def _comma_runs(text: str, lines: Sequence[Span]) -> Iterator[list[Span]]:
    """Prose has a space after each comma, except in a number."""

    def width(line: Span) -> int:
        words = line.of(text)
        is_prose = THOUSANDS.search(words) and ENDS_A_SENTENCE.search(words)
        return len(_cells(text, line)) if COMMA_ROW.fullmatch(words) and not is_prose else 0

    for cells, (*run,) in groupby(lines, width):
        is_headed = cells and not any(map(is_value, _texts(text, run[0])))
        if is_headed and not THOUSANDS.search(run[0].of(text)) and text[run[0].end - 1] != ",":
            yield run


def _piped_runs(text: str, lines: Sequence[Span]) -> Iterator[list[Span]]:
    """A short line between two rows labels the rows under it, unless a new header follows."""
    run: list[Span] = []
    last = -1
    for at, line in enumerate(lines):
        if not PIPE.search(line.of(text)):
            continue
        between = lines[last + 1 : at] if run else []
        labels = [x.of(text) for x in between]
        if run and not _goes_on(_texts(text, run[-1]), labels, _texts(text, line)):
            yield run
            run, between = [], []
        run += [*between, line]
        last = at
    yield from [run] if run else []


def _goes_on(above: Sequence[str], labels: Sequence[str], row: Sequence[str]) -> bool:
    if len(labels) > MOST_LABEL_LINES or any(
        COMMA_ROW.fullmatch(x) or not _is_label(x) for x in labels
    ):
        return False
    if _has_figures(row):
        return True
    names = {cell for cell in row[1:] if any(map(str.isalnum, cell))}
    is_other = len(row) != len(above) or (len(names) > 1 and all(map(is_value, above[1:])))
    return not (labels or (names and is_other and _has_figures(above) and above[0]))


def _width(rows: Sequence[Sequence[str]]) -> int:
    """That of most rows of figures that have a label."""
    full = [row for row in rows if len(row) > 1]
    labelled = [x for x in full[1:] if _has_figures(x) and not is_value(x[0])]
    return max(multimode(map(len, labelled or full))) if full else 1


def _header_rows(rows: Sequence[list[str]], width: int) -> int:
    """A header row may lack the first column's cell. Units may stand in a row of their own."""
    grid = [[Cell(x) if x else EMPTY for x in row] for row in rows if len(row) == width]
    count = 0
    for row in rows[:-1]:
        is_short = len(row) == width - 1 > 1 and not (count and _has_figures(row))
        if not (is_short or (len(row) == width and _heads(row, rows[:count], grid))):
            break
        count += 1
    return count


def _heads(row: list[str], above: Sequence[list[str]], grid: list[list[Cell]]) -> bool:
    if not (labels := [cell for cell in row[1:] if cell]):
        return False
    if not above:
        return bool(count_header_rows(grid))
    is_stacked = not row[0] or len(above[-1]) < len(row) or not above[-1][0]
    has_years = any(YEAR.search(cell) for x in above for cell in x)
    is_years = is_stacked and not has_years and all(map(YEAR.fullmatch, labels))
    return is_years or all(map(SCALE.fullmatch, labels)) or not (row[0] or any(map(is_value, row)))


def _has_figures(row: Sequence[str]) -> bool:
    return any(map(is_value, row[1:]))


def _is_label(words: str) -> bool:
    is_a_sentence = ENDS_A_SENTENCE.search(words) and len(words.split()) > 2
    return len(words) <= LONGEST_LABEL and not is_a_sentence


def _is_number(cell: str) -> bool:
    return is_figure(cell) or bool(YEAR.fullmatch(cell))


def _is_markdown(text: str, table: Span) -> bool:
    return any(RULE.fullmatch(line.of(text)) for line in islice(_lines(text, table), 1, 2))


def _has_commas(text: str, table: Span) -> bool:
    return not PIPE.search(next(_lines(text, table)).of(text))


def _lines(text: str, span: Span) -> Iterator[Span]:
    return (Span(*line.span()) for line in LINE.finditer(text, *span))


def _texts(text: str, line: Span) -> list[str]:
    return [cell.of(text) for cell in _cells(text, line)]


def _cells(text: str, line: Span) -> list[Span]:
    words = line.of(text)
    if words[0] == words[-1] == "|":
        return _split(text, Span(line.start + 1, max(line.start + 1, line.end - 1)), PIPED_CELL)
    if PIPE.search(words) or not COMMA_ROW.fullmatch(words):
        return _split(text, line, PIPED_CELL)
    cells = _split(text, line, COMMA_CELL)
    return [Span(x.start + 1, x.end - 1) if x.of(text)[:1] == '"' else x for x in cells]


def _markdown_cells(text: str, line: Span) -> list[Span]:
    cells = _split(text, line._replace(start=line.start + (text[line.start] == "|")), PIPED_CELL)
    return cells if cells[-1].of(text) else cells[:-1]


def _split(text: str, line: Span, pattern: re.Pattern[str]) -> list[Span]:
    at, spans = line.start, []
    while at <= line.end and (cell := pattern.match(text, at, line.end)):
        spans.append(Span(*cell.span()).trimmed(text))
        at = cell.end() + 1
    return spans
