"""Finding the cell, or the two cells, that a claim is about.

Cells are chosen by their labels. A claim that quotes the wrong cell's figure must not lead to
that cell.
"""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from heapq import nlargest

from veracity_assets.documents.date_mentions import Date, dates_in
from veracity_assets.documents.quantities import Quantity
from veracity_assets.documents.trends import FALLS, LOSSES, PROFITS, RISES
from veracity_assets.jobs.verify.local_judge.entries import Entry, comparison, extremes
from veracity_assets.jobs.verify.local_judge.figures import bears_out, figures_in
from veracity_assets.jobs.verify.local_judge.premises import Premise, sentences
from veracity_assets.jobs.verify.local_judge.source import Source, key_terms, undated, without
from veracity_assets.jobs.verify.local_judge.wording import affirmed
from veracity_assets.search.terms import words

MOST_ROWS = 150
FUNCTION_WORDS = frozenset(
    """a about above after again against ain all am an and any are aren aren't as at be because
    been before being below between both but by can couldn couldn't d did didn didn't do does
    doesn doesn't doing don don't down during each few for from further had hadn hadn't has hasn
    hasn't have haven haven't having he her here hers herself him himself his how i if in into
    is isn isn't it it's its itself just ll m ma me mightn mightn't more most mustn mustn't my
    myself needn needn't no nor not now o of off on once only or our ours ourselves out over re
    s same shan shan't she she's should should've shouldn shouldn't so some such t than that
    that'll the their theirs them themselves then there these they this those through to too
    under until up ve very was wasn wasn't we were weren weren't what when where which while who
    whom why will with won won't wouldn wouldn't y you you'd you'll you're you've your yours
    yourself yourselves""".split()  # noqa: SIM905
)
"""NLTK's English stop words, without "own" and "other"."""
SUPERLATIVE = re.compile(r"\b(?:the \w{3,}est|best|worst|most|least|top|than (?:any|all))\b", re.I)
COMPARES = re.compile(r"\b(?:by|than|up|down)\b")
QUARTERLY = re.compile(r"\b(?:(?:three|3) months|quarter|Q[1-4])\b", re.I)
UNITS_IN_LABELS = {
    "percent": re.compile(r"%|\b(?:pct|per ?cent\w*|rate|share|ratio)\b", re.I),
    "time": re.compile(r"\b(?:second|minute|hour|day|week|month|year)s\b|\bage\b", re.I),
}
UP = {*words(f"{RISES} {PROFITS} return returned earned income")}
DOWN = {*words(f"{FALLS} {LOSSES} lost minus negative discount underweight")}

Similarity = Callable[[str, str], float]


class CellSearch:
    """One claim in the tables of one document."""

    def __init__(self, claim: str, source: Source) -> None:
        self.claim, self.source = claim, source
        self.dates = [x for x in dates_in(claim) if "weekday" not in x.readings[0]]
        self.figures = figures_in(claim)
        # So that neither "more than half" nor "made up" compares two cells.
        rest = without(claim, (figure.text for figure in self.figures))
        self._rest = re.sub(r"\b(?:ma[dk]es?|add\w*|took|takes?) up\b", " ", rest)

    @cached_property
    def entries(self) -> list[Entry]:
        """Those of the rows that share most terms with the claim."""
        source, wanted = self.source, self.source.in_its_terms(self.claim)
        rows = [at for at, passage in enumerate(source.passages) if passage.row]
        best = nlargest(MOST_ROWS, rows, key=lambda at: source.weight(wanted & source.terms[at]))
        return [entry for at in sorted(best) for entry in self._entries_at(at)]

    @cached_property
    def subjects(self) -> list[str]:
        """Less any short one that names a row or column."""
        return [
            name
            for name in self.source.subjects_in(self.claim)
            if len(key_terms(name)) > 3 or not any(key_terms(name) <= x.terms for x in self.entries)
        ]

    @cached_property
    def query(self) -> str:
        """The claim's words for the cell: without its subject, dates and own figures."""
        periods = set().union(*(entry.periods for entry in self.entries))
        own = (x.text for x in self.figures if x.dimension != "time" or x.value not in periods)
        rest = re.sub(r"['\u2019]s\b", "", without(undated(self.claim), [*self.subjects, *own]))
        said = re.findall(r"[\w&/-]+", re.sub(r"\b(?:the )?end of\b", "", rest))
        return " ".join(x for x in said if key_terms(x) and x.lower() not in FUNCTION_WORDS)

    @property
    def texts(self) -> set[str]:
        """All whose similarity `premise` may ask for."""
        labels = {x for entry in self.entries for x in (entry.name, entry.cell.label) if x}
        return labels and {self.query, *labels}

    def premise(self, similarity: Similarity) -> tuple[Premise, float] | None:
        """A statement about the likeliest cell, and how well its labels fit the claim."""
        fits = {x: self._fit(x, similarity) for x in self.entries if self._is_of_its_time(x)}
        if not fits or self.source.is_about_another(self.claim):
            return None
        ranked = sorted(fits, key=lambda x: -fits[x] - self._preference(x))
        best = self._among_equals(ranked)
        asserted, fit = self._asserted(best), fits[best]
        if other := self._compared_with(best, ranked):
            with_difference = bool(asserted and COMPARES.search(self._rest))
            stated = comparison(best, other, with_difference=with_difference)
            named = self.source.coverage(self._wanted, other.terms - best.terms)
            return self._premise(best, stated), fit + named
        if len(asserted) == 1 and self._is_of_its_kind(best):
            agrees = self._states(best)
            if not agrees and not _is_commensurate(asserted[0], best):
                return None
            is_dated = bool(_matching(self.dates, best.dates))
            holds = agrees and self._has_its_sign(best, asserted[0])
            # "It did not reach 5%" is for the model to read.
            verdict = 0 if affirmed(self._rest) else 1 if holds else -1
            premise = self._premise(best, best.statement())._replace(verdict=verdict)
            if not agrees:  # any cell differs from a figure that the table does not have
                return premise, fit - 0.25
            return premise, fit + _coincidence(asserted[0], best) + 0.3 * is_dated
        if SUPERLATIVE.search(self._rest) and not asserted:
            column = [x for at in self._rows_of(best) for x in self._entries_at(at)]
            ends = extremes([x for x in column if x.shares_a_column(best) and x.when == best.when])
            return self._premise(best, best.statement(), *ends), fit + 0.3
        if asserted[1:]:
            return self._premise(best, best.row.statement()), fit
        return None

    def _premise(self, entry: Entry, *statements: str) -> Premise:
        """The claim's subject and date go first, where the document has them."""
        about = ", ".join(self.subjects + self.source.dates_of(self.claim) * (not entry.dates))
        stated = sentences([about, entry.passage.heading, *statements])
        return Premise(stated, sentences(statements), entry.passage.span.start)

    def _fit(self, entry: Entry, similarity: Similarity) -> float:
        """About 1 where the claim is as likely as not to be about this cell."""
        coverage, wanted, header = self.source.coverage, self._wanted, entry.cell.label
        of_row = {x for x in key_terms(entry.row.label) - self._subject_terms if not x.isdigit()}
        return (
            coverage(wanted, entry.terms)
            + 0.5 * coverage(wanted, key_terms(entry.passage.heading) - entry.terms)
            + 0.3 * coverage(of_row, wanted)
            + 0.6 * self._is_the_subjects(entry)
            + (similarity(self.query, entry.name) if entry.name else 0)
            + (0.3 * similarity(self.query, header) if header else 0)
        )

    def _is_the_subjects(self, entry: Entry) -> bool:
        """Whether its row is the subject's own in a series, as a fund's is beside its index's."""
        shared = self._subject_terms & key_terms(entry.row.label)
        return bool(entry.dates or entry.periods) and 2 * len(shared) > len(self._subject_terms) > 1

    def _preference(self, entry: Entry) -> float:
        """What tells cells apart, but does not show that any of them is the claim's."""
        header = key_terms(entry.cell.label)
        is_quarterly = any("quarter" in date.readings[0] for date in self.dates)
        return (
            0.5 * self._is_of_its_kind(entry)
            + 0.3 * bool(_matching(self.dates, entry.dates))
            + 0.2 * (bool(QUARTERLY.search(entry.cell.label)) == is_quarterly)
            + 0.08 * self._states(entry)
            - 0.2 * self.source.coverage(header, header - self._wanted - entry.date_terms)
        )

    def _among_equals(self, ranked: Sequence[Entry]) -> Entry:
        """Where the claim's words do not tell cells apart, its figure may."""
        first, wanted = ranked[0], self._wanted
        equals = (
            x
            for x in ranked
            if x.terms & wanted == first.terms & wanted
            and (x.name == first.name or x.terms & wanted)
            and self._preference(x) > self._preference(first) - 0.1
        )
        return next(filter(self._states, equals), first)

    def _compared_with(self, entry: Entry, ranked: Sequence[Entry]) -> Entry | None:
        """A cell in its row or column that the rest of the claim names, or else the one before."""
        is_of_one = len(self._asserted(entry)) == 1 and not COMPARES.search(self._rest)
        if is_of_one or SUPERLATIVE.search(self._rest):
            return None
        terms = self._wanted - entry.terms
        dates = [x for x in self.dates if not _matching([x], entry.dates)]

        def named(other: Entry) -> tuple[int, float]:
            return len(_matching(dates, other.dates)), self.source.weight(terms & other.terms)

        best = max(filter(entry.is_in_line, ranked), key=named, default=None)
        if best and any(named(best)) and (best.when == entry.when or best.is_in_series(entry)):
            return best
        said = set(words(self._rest))
        if self._states(entry) or not (said & (UP | DOWN) or COMPARES.search(self._rest)):
            return None
        series = (x for x in self.entries if x.is_in_line(entry) and x.is_in_series(entry))
        return max((x for x in series if x.when < entry.when), key=lambda x: x.when, default=None)

    def _asserted(self, entry: Entry) -> list[Quantity]:
        """The claim's figures, but for those that name the cell, as "five-year" may."""
        labels = entry.terms | self._subject_terms
        figures = (x for x in self.figures if not key_terms(x.text) <= labels)
        return [x for x in figures if x.dimension != "time" or x.value not in entry.periods]

    def _states(self, entry: Entry) -> bool:
        return any(bears_out(x, other) for x in self._asserted(entry) for other in entry.figures)

    def _has_its_sign(self, entry: Entry, figure: Quantity) -> bool:
        """Accounts put costs in brackets, and a claim about a cost says no "minus"."""
        said = set(words(self._rest))
        if figure.number < 0 or figure.side:
            return True
        if entry.number < 0:
            return bool(said & DOWN) or ("(" in entry.cell.text and not said & UP)
        is_signed = entry.cell.text[0] == "+" or UP.intersection(words(entry.labels))
        return not (is_signed and said & DOWN - set(words(entry.labels)) and not said & UP)

    def _is_of_its_kind(self, entry: Entry) -> bool:
        """A percentage is not a sum of money, nor is a time a bare count."""
        stated = {x.dimension for x in entry.figures}
        for wanted in (x.dimension for x in self._asserted(entry)):
            unit = UNITS_IN_LABELS.get(wanted or "")
            is_unstated = stated == {None} and (not unit or unit.search(entry.labels))
            if wanted in stated or is_unstated or (not wanted and "percent" not in stated):
                return True
        return False

    def _is_of_its_time(self, entry: Entry) -> bool:
        """A cell with no date has its caption's or the document's. Five years are not ten."""
        periods = {x.value for x in self.figures if x.dimension == "time"}
        is_a_time = any(x.dimension == "time" for x in entry.figures)
        if periods and entry.periods and not is_a_time and not periods & entry.periods:
            return False
        stated = entry.dates or [*dates_in(entry.passage.heading), *self.source.dates]
        is_one_time = not any(a.conflicts_with(b) for a in self.dates for b in self.dates)
        needed = len(self.dates) if is_one_time else 1
        return not stated or len(_matching(self.dates, stated)) >= needed

    def _entries_at(self, at: int) -> list[Entry]:
        passage = self.source.passages[at]
        row = passage.row
        return [Entry(passage, row, x) for x in row.values if x.number is not None] if row else []

    def _rows_of(self, entry: Entry) -> list[int]:
        return [at for at, x in enumerate(self.source.passages) if x.block == entry.passage.block]

    @cached_property
    def _wanted(self) -> frozenset[str]:
        return self.source.in_its_terms(self.query)

    @cached_property
    def _subject_terms(self) -> frozenset[str]:
        return key_terms(" ".join(self.subjects))


def _is_commensurate(figure: Quantity, entry: Entry) -> bool:
    """A bare number of quite another size, such as a page's, refutes no sum of money."""
    is_bare = not entry.cell.scale and not any(x.measure for x in entry.figures)
    return not (is_bare and figure.measure) or abs(figure.number * figure.scale) < 100 * abs(
        entry.number
    )


def _coincidence(figure: Quantity, entry: Entry) -> float:
    """What it adds to a cell's fit that it bears the figure out. A loose bound adds nothing."""
    gaps = [abs(abs(x.value) - abs(figure.value)) / (abs(x.value) or 1) for x in entry.figures]
    gap = min(gaps, default=1)
    return 0.6 if gap < 0.02 else 0.35 if gap < 0.1 else 0


def _matching(dates: Sequence[Date], others: Sequence[Date]) -> list[Date]:
    """The dates that one of `others` implies, or is implied by."""
    return [x for x in dates if any(x.is_within(other) or other.is_within(x) for other in others)]
