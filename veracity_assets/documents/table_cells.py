"""A table's rows and cells with their labels, and the words in which each can be stated."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from veracity_assets.documents import figures
from veracity_assets.documents.blocks import Block
from veracity_assets.documents.sentences import Span
from veracity_assets.documents.table_lines import body_of, header_of

MARKUP = re.compile(r"\[\^[^\]\s]{1,9}\]|\*\*|`|(?<=\])\([^()\s]*\)|\\(?=\|)")
IS_UNSCALED = re.compile(r"(?i)\b(?:per (?:\w+ )?share|EPS|number of)\b")
"""Accounts that are set in thousands make an exception of these rows."""
IS_A_REFERENCE = re.compile(r"(?i)(?:notes?|pages?|rank|year|id|no\.|#)")
"""The header of a column whose numbers are not amounts."""
ROW_UNIT = re.compile(r"\([^()]{1,20}\)|(?:, | in )[^,]{1,12}$|[%$\u00a3\u20ac]\S*$")
"""Where a row's label may give a unit. "Global Fund - USD" gives none."""
IN_A_SENTENCE = re.compile(r"(?<=[a-z] )(?<!\b[Ii]n )(?i:thousand|[mb]illion)s?(?= \w)")
"""A title such as "Why millions of people visit" gives no scale."""
DECIMAL_COMMA = re.compile(r"\|[^|\w]{0,4}\d[\d. ]*,(?:\d{1,2}|\d{4,})[^|\w]{0,4}(?:\||$)", re.M)
DECIMAL_POINT = re.compile(r"\|[^|\w]{0,4}\d[\d,]*\.(?:\d{1,2}|\d{4,})[^|\w]{0,4}(?:\||$)", re.M)
LONGEST_GROUP = 4000
GROUP_LINE = re.compile(r"\| [^|]+(?:\| +)+\||[^|,]+(?:\| *)*")
ENDS_A_GROUP = re.compile(r"(?i)(?:sub-?)?total\b|net\b|$")


class Cell(NamedTuple):
    span: Span
    text: str
    column: int
    header: str
    """Its column's labels from top to bottom, such as "Six months ended 30 April Revenue"."""
    scale: str | None
    """The unit or scale that its labels or the caption give it, such as "%" or "$ millions"."""
    has_decimal_comma: bool = False

    @property
    def number(self) -> float | None:
        """In whole units: "(43)" under "$000" is -43000."""
        printed = figures.number(self._figure)
        return printed and round(printed * figures.multiple_of(self.scale), 9)

    @property
    def label(self) -> str:
        """Its header, without a scale that `value` says."""
        if not self.scale or self.scale == "%":
            return self.header
        return " ".join(
            re.sub(rf"\(?(?:in )?(?:{figures.SCALE.pattern})\)?", " ", self.header).split()
        )

    @property
    def value(self) -> str:
        return figures.in_words(self._figure, self.scale)

    @property
    def _figure(self) -> str:
        """With commas between thousands, and a decimal point."""
        if not figures.is_figure(self.text):
            return self.text
        if figures.SPACED.search(self.text):
            return figures.SPACED.sub(lambda x: x[0].replace(",", ".").replace(" ", ","), self.text)
        return (
            self.text.translate(str.maketrans(".,", ",.")) if self.has_decimal_comma else self.text
        )


@dataclass(frozen=True)
class TableRow:
    span: Span
    group: str
    """The label of the rows that it is among, such as "Current assets"."""
    cells: list[Cell]
    """Those that are not empty. The first is the row's label, if it has one."""

    @property
    def label(self) -> str:
        return next((cell.text for cell in self.cells if not cell.column), "")

    @property
    def values(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.column]

    def statement(self, *cells: Cell) -> str:
        """The row with its labels; or only some of its cells."""
        stub = next((x.header for x in self.cells if not x.column), "")
        name = f"{stub} {self.label}" if figures.is_figure(self.label) else self.label
        subject = ", ".join(filter(None, [self.group, name.strip()]))
        said = "; ".join(
            f"{x.label}: {x.value}" if x.label else x.value for x in cells or self.values
        )
        joint = ", " if (cells or self.values or self.cells)[0].label else ": "
        return joint.join(filter(None, [subject, said])).rstrip(".:") + "."


def caption_of(text: str, table: Block) -> str:
    return _plain(table.lead_in.of(text)).strip("*_: ") if table.lead_in else ""


def header_at(text: str, table: Block, offset: int) -> str | None:
    """What the rows from `offset` on need above them, to be a table by themselves."""
    _, end = header_of(text, table.span)
    if offset < end:
        return None
    above = reversed(text[max(end, offset - LONGEST_GROUP) : offset].split("\n")[1:])
    group = next((x for x in above if x.strip() and GROUP_LINE.fullmatch(x)), None)
    caption, header = caption_of(text, table), text[table.span.start : end]
    return "\n".join(filter(None, [caption and f"{caption}\n", header, group])) or None


def rows_of(text: str, table: Block) -> Iterator[TableRow]:
    """A row that has only a label heads a group, and is a row too."""
    header = [*map(_plain, header_of(text, table.span)[0])]
    titles = [caption_of(text, table), *table.headings[-1:]]
    above = [*header[:1], *(IN_A_SENTENCE.sub("", title) for title in titles)]
    scales = [figures.scale_in(label) for label in header]
    usual = next(filter(None, map(figures.scale_in, above[: 1 if any(scales[1:]) else None])), None)
    # In a list of records, a name with nothing beside it has only missing values.
    has_groups = not header[0] or any(scales) or bool(usual)
    has_commas = bool(DECIMAL_COMMA.search(text, *table.span)) and not DECIMAL_POINT.search(
        text, *table.span
    )
    group = ""
    for line, spans, is_aligned in body_of(text, table.span):
        label = _plain(spans[0].of(text)) if spans else ""
        of_row = figures.scale_in(" ".join(ROW_UNIT.findall(label)))
        cells = []
        for at, span in enumerate(spans):
            is_headed = at < (len(header) if is_aligned else 1)
            scale = of_row or (scales[at] if is_headed else None) or (usual if at else None)
            if words := _plain(span.of(text)):
                name = header[at] if is_headed else ""
                about = f"{group} {label}" if "." in words else label
                is_exempt = not of_row and scale != "%" and IS_UNSCALED.search(about)
                is_scaled = scale and _is_an_amount(words, label, name) and not is_exempt
                cells.append(Cell(span, words, at, name, scale if is_scaled else None, has_commas))
        is_a_group = len(cells) == 1 and len(header) > 1 and label and not figures.is_figure(label)
        if cells:
            yield TableRow(line, "" if is_a_group else group, cells)
        if is_a_group and has_groups:
            group = label.rstrip(":")
        elif ENDS_A_GROUP.match(label) and not figures.YEAR.search(group):
            group = ""


def _is_an_amount(cell: str, label: str, header: str) -> bool:
    """One with no unit of its own. "1950" is a year, unless it is under a scale or a period."""
    if figures.YEAR.fullmatch(cell):
        is_under_one = figures.scale_in(header) or figures.YEAR.search(header)
        return bool(is_under_one) and label not in ("", cell)
    is_bare = figures.is_figure(cell) and not figures.has_unit(cell)
    return is_bare and not IS_A_REFERENCE.fullmatch(header)


def _plain(cell: str) -> str:
    return " ".join(MARKUP.sub("", cell).replace("<br>", "; ").split())
