"""What each piece of a Markdown answer asserts, in words that stand without the rest."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from veracity_assets.documents.blocks import without_struck
from veracity_assets.documents.quantities import quantities_in
from veracity_assets.documents.sentences import Span
from veracity_assets.documents.statements import tables_in
from veracity_assets.documents.subjects import kinds_in, with_subject
from veracity_assets.documents.table_cells import TableRow, rows_of
from veracity_assets.documents.table_lines import ENDS_A_SENTENCE
from veracity_assets.jobs.ground import framing
from veracity_assets.jobs.ground.citations import REFERENCE, links_in, without_citations
from veracity_assets.jobs.ground.cutting import FENCED, REASONING
from veracity_assets.jobs.ground.outline import ANNOUNCES, BULLET, ORDINAL, outline
from veracity_assets.jobs.ground.spelling import as_read
from veracity_assets.jobs.ground.statements import (
    CLAIM,
    CODE,
    COPY,
    HAS_A_VERB,
    Assertion,
    stated_by,
)

INLINE_CODE = re.compile(r"`+([^`\n]+)`+")
COMMENT = re.compile(r"(?:#|//) (.+)")
POINTS = re.compile(r"(?i)^(?:here|below)(?: are| is|'s) | (?:(?:is|are) )?as follows(?=:)")
TOPIC = re.compile(r"(?i)\b(?:steps|guide|instructions|overview|summary)\b|^how ")
"""A label like this is checked with its first item only."""
LABEL_AND_IT = re.compile(r"((?:[\w'-]+ ){0,3}[\w'-]+): (?:It|They)(?= )(?! is \w+ t)")
LONGEST_LABEL = 7
"""In content words."""


class SourceOutline(NamedTuple):
    rows: Container[str] = ()
    """Its tables' rows as they are read."""
    has_several_subjects: bool = False
    """Whether its chunks or records are about different names."""


def assertions_of(
    text: str, spans: Sequence[Span], question: str, source: SourceOutline
) -> list[list[Assertion]]:
    """For each of the spans that cover the text. Talk and reasoning have none.

    A heading or a lead-in is a label: it has none either if it is checked with a claim after it.
    """
    answer = _Answer(without_struck(text), spans, question, source)
    for at, span in enumerate(spans):
        answer.read(at, span.of(answer.text))
    for at, label in answer.labels.items():
        is_only_the_topic = at < answer.last_checked and _is_known(label, question)
        if label and at not in answer.checked_labels and not is_only_the_topic:
            answer.found[at] = [Assertion(label)]
    return answer.found


class _Answer:
    def __init__(
        self, text: str, spans: Sequence[Span], question: str, source: SourceOutline
    ) -> None:
        self.text, self.question, self.source = text, question, source
        self.rows = _table_rows(text, [span.start for span in spans])
        self.lead_ins = [place.lead_in for place in outline(text, spans)]
        self.items_under = Counter(self.lead_ins)
        self.found: list[list[Assertion]] = []
        self.labels: dict[int, str] = {}
        self.checked_labels: set[int] = set()
        self.labels_under: dict[int | None, list[int]] = {}
        """By lead-in, the labels that its items take: its own, and those above it."""
        self.open_headings: list[int] = []
        self.last_checked, self.last_sentence = -1, ""
        self.meanings: dict[str, str] = {}

    def read(self, at: int, raw: str) -> None:
        inherited = self.labels_under.get(self.lead_ins[at], [])
        is_an_item = at in self.rows or BULLET.match(raw) or ORDINAL.match(raw)
        above = [
            x
            for x in (*self.open_headings, *inherited)
            if x not in self.checked_labels or (is_an_item and not TOPIC.search(self.labels[x]))
        ]
        label, own = ": ".join(filter(None, map(self.labels.get, above))), []
        if fenced := FENCED.match(raw):
            own = _of_code(fenced["code"], is_labelled=bool(label))
        elif at in self.rows:
            own = [x for row in self.rows[at] for x in self._of_row(row, label)]
            self.labels_under[at] = inherited
        elif (at or not REASONING.fullmatch(raw)) and not self._takes_as_label(at, raw, inherited):
            own = self._of_sentence(raw, is_first=self.last_checked < 0 and not label)
        if any(x.role in (CLAIM, COPY) for x in own):
            self.checked_labels.update(above)
            self.open_headings = []
        self.found.append([_under(label, x) for x in own])
        self.last_checked = at if own else self.last_checked

    def _takes_as_label(self, at: int, raw: str, inherited: list[int]) -> bool:
        """Not if it is a sentence by itself, or too long to be repeated with each item."""
        words, _ = _words(raw)
        is_a_sentence = HAS_A_VERB.search(words) and not re.match(r"Wh|How|.*\?$", words)
        is_a_heading = raw.lstrip().startswith("#") and not is_a_sentence
        is_a_name = len(words.split()) < 5 and not (is_a_sentence or ENDS_A_SENTENCE.search(words))
        introduces = self.items_under[at] and (ANNOUNCES.search(raw) or is_a_name)
        words = POINTS.sub("", framing.unframed(words)).rstrip(":. ")
        is_short = len(framing.own_words(words)) <= LONGEST_LABEL or _is_known(words, self.question)
        if not (is_a_heading or introduces) or not is_short or "`" in raw or links_in(raw):
            return False
        items = self.items_under[at + 1 if at + 1 in self.rows else at]
        self.labels[at] = "" if framing.is_talk(words) else _uncounted(words, items)
        self.open_headings += [at] * is_a_heading
        self.labels_under[at] = [] if is_a_heading else [*inherited, at]
        return True

    def _of_sentence(self, raw: str, *, is_first: bool) -> list[Assertion]:
        if REFERENCE.fullmatch(raw):
            return []
        exact, (words, cited) = [*INLINE_CODE.findall(raw), *links_in(raw)], _words(raw)
        own = [
            x._replace(statement=self._named(x.statement), cited=cited)
            for x in stated_by(words, self.question, is_first=is_first)
        ]
        if own:
            self.last_sentence = own[-1].statement
            self.meanings |= kinds_in(self.last_sentence)
            own[0] = own[0]._replace(code=exact)
        elif cited and self.found and self.found[-1] and not ANNOUNCES.search(raw):
            self.found[-1][-1] = self.found[-1][-1]._replace(cited=cited)
        return own or [Assertion(words, CODE, code=exact)] * bool(exact)

    def _named(self, statement: str) -> str:
        """With the name that "It" stands for; and "The hotel", where the source has several."""
        found = re.match(r"The ([a-z]+)(?= )", statement)
        if found and found[1] in self.meanings and self.source.has_several_subjects:
            return self.meanings[found[1]] + statement[found.end() :]
        return with_subject(statement, self.last_sentence)

    def _of_row(self, row: TableRow, label: str) -> Iterator[Assertion]:
        whole = as_read(row.statement())
        if (f"{label}: {whole}" if label else whole) in self.source.rows:
            yield Assertion(whole, COPY)
            return
        for cells in [[x] for x in row.values if x.text.strip("-\u2013\u2014")] or [[]]:
            words, cited = _words(row.statement(*cells))
            yield Assertion(words, cited=cited)


def _of_code(code: str, *, is_labelled: bool) -> list[Assertion]:
    """A comment is a claim. So is the first line under a label, which says what it is for."""
    lines = [line.strip() for line in code.splitlines() if line.strip()]
    comments = [found[1] for found in map(COMMENT.fullmatch, lines) if found]
    lines = [line for line in lines if not COMMENT.fullmatch(line)]
    exact = [Assertion(" ".join(lines), CODE, code=["\n".join(lines)])] * bool(lines)
    return [*exact, *map(Assertion, [*lines[:is_labelled], *comments])]


def _under(label: str, assertion: Assertion) -> Assertion:
    """A short label takes the place of an "It" after it."""
    if assertion.role != CLAIM:
        return assertion
    start = f"{label[0].upper()}{label[1:]}: " if label else ""
    if found := LABEL_AND_IT.match(statement := start + assertion.statement):
        return assertion._replace(statement=found[1] + statement[found.end() :])
    return assertion._replace(statement=statement, lead_in=start)


def _words(raw: str) -> tuple[str, list[int]]:
    """Without markup, a list's number, and citations. Code such as `a[1]` cites nothing."""
    ordinal = ORDINAL.match(raw)
    masked = INLINE_CODE.sub(
        lambda x: x[0].replace("[", "\0"), raw[ordinal.end() if ordinal else 0 :]
    )
    words, cited = without_citations(masked)
    words = as_read(words.replace("\0", "[")).lstrip(":.) ")
    return re.sub(r'(?<=question):? "[^"]*"', "", words), cited


def _table_rows(text: str, starts: Sequence[int]) -> dict[int, list[TableRow]]:
    """By span. A header has none, since each cell is read with its labels."""
    rows: dict[int, list[TableRow]] = {}
    for table in tables_in(text):
        body = list(rows_of(text, table))
        first, last = (bisect(starts, at) - 1 for at in (table.span.start, table.span.end - 1))
        rows |= {at: [] for at in range(first, last + 1) if body}
        for row in body:
            rows[bisect(starts, row.span.start) - 1].append(row)
    return rows


def _is_known(words: str, question: str) -> bool:
    """Whether the question has all its words."""
    return framing.own_stems(question) >= framing.own_stems(words)


def _uncounted(label: str, items: int) -> str:
    """Without the "three" before three items, each of which is checked."""
    counts = (x for x in quantities_in(label, []) if x.value == items > 1 and not x.measure)
    return next((label[: x.start] + label[x.end + 1 :] for x in counts), label)
