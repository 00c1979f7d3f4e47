"""A figure in a table with its labels, and the words in which one or two are stated."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from veracity_assets.documents.date_mentions import Date, dates_in
from veracity_assets.documents.figures import is_figure
from veracity_assets.documents.passages import Passage
from veracity_assets.documents.quantities import Quantity
from veracity_assets.documents.table_cells import Cell, TableRow
from veracity_assets.jobs.verify.local_judge.figures import figures_in
from veracity_assets.jobs.verify.local_judge.source import key_terms

LABEL_CHARS = 80


@dataclass(frozen=True, eq=False)
class Entry:
    passage: Passage
    row: TableRow
    cell: Cell

    @cached_property
    def keys(self) -> list[Cell]:
        """The row's other cells that say which row it is, such as its year."""
        short = (x for x in self.row.values if len(x.text) < LABEL_CHARS)
        return [x for x in short if re.search(r"\w", x.text) and not is_figure(x.text)]

    @cached_property
    def name(self) -> str:
        parts = self.row.group, self.row.label, *(x.text for x in self.keys)
        return ", ".join(filter(None, parts))

    @cached_property
    def labels(self) -> str:
        return f"{self.name} {self.cell.label}".replace("_", " ").strip()

    @cached_property
    def terms(self) -> frozenset[str]:
        return key_terms(self.labels)

    @cached_property
    def dates(self) -> list[Date]:
        return [*dates_in(f"in {self.name}; in {self.cell.label}")]

    @cached_property
    def date_terms(self) -> frozenset[str]:
        return key_terms(" ".join(date.text for date in self.dates))

    @cached_property
    def periods(self) -> set[float]:
        """The lengths of time in its labels, in seconds."""
        return {x.value for x in figures_in(self.labels) if x.dimension == "time"}

    @cached_property
    def figures(self) -> list[Quantity]:
        return figures_in(self.cell.value)

    @property
    def number(self) -> float:
        return self.cell.number or 0

    @property
    def when(self) -> tuple[int, ...]:
        parts = ("year", "quarter", "month", "day")
        return tuple(max((x.readings[-1].get(p, 0) for x in self.dates), default=0) for p in parts)

    def shares_a_column(self, other: "Entry") -> bool:
        return self.passage.block == other.passage.block and self.cell.column == other.cell.column

    def is_in_line(self, other: "Entry") -> bool:
        return (self.row is other.row) != self.shares_a_column(other)

    def is_in_series(self, other: "Entry") -> bool:
        """Whether their labels differ in their dates alone."""
        is_dated = self.dates and other.dates and self.when != other.when
        return bool(is_dated) and self.terms ^ other.terms <= self.date_terms | other.date_terms

    def statement(self) -> str:
        return self.row.statement(*self.keys, self.cell)


def comparison(first: Entry, second: Entry, *, with_difference: bool) -> str:
    """Which is higher, or of a series, whether it rose."""
    if is_a_change := first.is_in_series(second):
        first, second = sorted((first, second), key=lambda x: x.when, reverse=True)
    gap, values = first.number - second.number, (first.cell.value, second.cell.value)
    how = "higher than" if gap > 0 else "lower than" if gap else "the same as"
    words = f"{first.labels} ({values[0]}) is {how} {second.labels} ({values[1]})"
    if is_a_change:
        change = f"{'rose' if gap > 0 else 'fell'} from {values[1]} to {values[0]}"
        words += f". It {change if gap else 'did not rise or fall'}"
    if not gap or not with_difference:
        return words
    if values[0].endswith("%"):
        return f"{words}, by {abs(gap):.10g} percentage points"
    currency = re.sub(r"^[-+]|[\d.].*", "", values[0])
    share = f" ({abs(gap / second.number):.1%})" if second.number else ""
    return f"{words}, by {currency}{abs(gap):,.12g}{share}"


def extremes(column: Sequence[Entry]) -> list[str]:
    """Its largest and smallest, leaving out a total."""
    parts = sorted((x for x in column if x.row.label), key=lambda x: x.number)
    rest = sum(x.number for x in parts[:-1])
    if len(parts) > 2 and abs(parts[-1].number - rest) < 0.02 * abs(rest):
        parts.pop()
    parts = [x for x in parts if "total" not in key_terms(x.row.label)]
    ends = zip(("largest", "smallest"), parts[-1:] + parts[:1], strict=False)
    return [f"{x.name} ({x.cell.value}) is the {end} of all" for end, x in ends if parts[1:]]
