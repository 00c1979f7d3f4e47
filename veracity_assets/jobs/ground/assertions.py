"""What each piece of a generated text asserts, in words that stand without the rest."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from veracity_assets.documents.blocks import without_struck
from veracity_assets.documents.quantities import quantities_in
from veracity_assets.documents.questions import if_yes, with_answer
from veracity_assets.documents.sentences import Span
from veracity_assets.documents.statements import tables_in
from veracity_assets.documents.subjects import AUXILIARY, with_subject
from veracity_assets.documents.table_cells import TableRow, rows_of
from veracity_assets.documents.table_lines import ENDS_A_SENTENCE
from veracity_assets.jobs.ground import framing
from veracity_assets.jobs.ground.citations import without_citations
from veracity_assets.jobs.ground.cutting import FENCED, REASONING
from veracity_assets.jobs.ground.outline import ANNOUNCES, BULLET, ORDINAL, outline
from veracity_assets.jobs.ground.spelling import as_read

ROLES = CLAIM, DENIAL, REFUSAL, CODE, COPY = "claim", "denial", "refusal", "code", "copy"
"""A `denial` is a "No". A `copy` is a table's row that the source has as it is."""
DENIED, UNTOLD = "It is not true that: ", "The source does not tell this: "
"""How the statement of a denial, and of a refusal, starts."""

INLINE_CODE = re.compile(r"`+([^`\n]+)`+")
YES_OR_NO = re.compile(r"(?:(?P<yes>yes|yep)|no|nope)\b(?:[,.!;:]| [-\u2013\u2014]|$) ?", re.I)
HAS_A_VERB = re.compile(rf"\b(?:{AUXILIARY}|\w{{2,}}ed(?= (?:in|on|at|by|the|an?)\b))\b")
POINTS = re.compile(r"(?i)^(?:here|below)(?: are| is|'s) | (?:(?:is|are) )?as follows(?=:)")
TOPIC = re.compile(r"(?i)\b(?:steps|guide|instructions|overview|summary)\b|^how ")
LONGEST_LEAD_IN, LONGEST_PHRASE = 7, 8
"""In content words, and in words."""


class Assertion(NamedTuple):
    statement: str
    role: str = CLAIM
    lead_in: str = ""
    """The start of the statement, where that comes from a heading or a line before a list."""
    cited: Sequence[int] = []
    code: Sequence[str] = []
    """What must be in the source letter for letter."""
    uses_question: bool = False


def assertions_of(
    text: str, spans: Sequence[Span], question: str, source_rows: Container[str]
) -> list[list[Assertion]]:
    """For each of the spans that cover the text. Talk, reasoning and a lead-in have none."""
    text, starts = without_struck(text), [span.start for span in spans]
    rows = _table_rows(text, starts)
    places = outline(text, spans)
    introducing = Counter(place.lead_in for place in places)
    carried: dict[int | None, list[int]] = {}
    """By lead-in, the lead-ins whose words its items take: its own, and those above it."""
    labels: dict[int, str] = {}
    found: list[list[Assertion]] = []
    headings: list[int] = []
    before, checked = "", set[int]()
    for at, span in enumerate(spans):
        raw, above = span.of(text), [*headings, *carried.get(places[at].lead_in, ())]
        code, (words, cited) = INLINE_CODE.findall(raw), _words(raw)
        is_a_heading = raw.lstrip().startswith("#") and not _is_a_sentence(words)
        is_open = is_a_heading or (
            at in introducing and (ANNOUNCES.search(raw) or _is_a_label(words))
        )
        if REASONING.fullmatch(raw) and not at:
            own = []
        elif fenced := FENCED.match(raw):
            lines = [line.strip() for line in fenced["code"].splitlines() if line.strip()]
            own = [Assertion(" ".join(lines), CODE, code=lines)] if lines else []
        elif at in rows:
            own = [x for row in rows[at] for x in _of_row(row, source_rows)]
            carried[at] = carried.get(places[at].lead_in, [])
        elif is_open and not code and (label := _as_lead_in(words, question)) is not None:
            own, labels[at] = (
                [],
                _uncounted(label, introducing[at] if at + 1 not in rows else introducing[at + 1]),
            )
            headings += [at] * is_a_heading
            carried[at] = [*carried.get(places[at].lead_in, ()), at] * (not is_a_heading)
        else:
            is_first = not any(found) and not any(map(labels.get, above))
            words = with_subject(framing.unframed(words), before)
            own = [
                x._replace(cited=cited, code=code)
                for x in _of_sentence(words, question, is_first=is_first)
            ]
            before = words if own else before
            if cited and not own and found and found[-1] and not ANNOUNCES.search(raw):
                found[-1][-1] = found[-1][-1]._replace(cited=cited)
        if any(x.role == CLAIM for x in own):
            # A topic is checked once, and a paragraph stands without the line before it.
            is_an_item = at in rows or BULLET.match(raw) or ORDINAL.match(raw)
            above = [
                x for x in above if x not in checked or (is_an_item and not TOPIC.search(labels[x]))
            ]
            own = [_led_in(x, ": ".join(filter(None, map(labels.get, above)))) for x in own]
            headings, checked = [], checked | {*above}
        found.append(own)
    for at in (at for at, label in labels.items() if label and at not in checked):
        is_followed = any(found[at:]) and _is_known(labels[at], question)
        found[at] = [] if is_followed else [Assertion(labels[at])]
    return found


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


def _of_row(row: TableRow, source_rows: Container[str]) -> Iterator[Assertion]:
    if (whole := as_read(row.statement())) in source_rows:
        yield Assertion(whole, COPY)
        return
    for cells in [[x] for x in row.values if any(map(str.isalnum, x.text))] or [[]]:
        words, cited = _words(row.statement(*cells))
        yield Assertion(words, cited=cited)


def _as_lead_in(words: str, question: str) -> str | None:
    """What a heading or lead-in adds to what follows it. None if it is a claim by itself."""
    words = POINTS.sub("", framing.unframed(words)).rstrip(":. ")
    own = framing.own_words(words)
    if not own and not framing.DENIES.search(words):
        return ""
    is_short = len(own) <= LONGEST_LEAD_IN and not re.search(r"\d", words)
    return words if is_short or _is_known(words, question) else None


def _is_known(words: str, question: str) -> bool:
    """Whether the question has all its words."""
    return framing.own_stems(question) >= framing.own_stems(words)


def _uncounted(label: str, items: int) -> str:
    """Without the "three" before three items, each of which is checked."""
    counts = (x for x in quantities_in(label, []) if x.value == items > 1 and not x.measure)
    return next((label[: x.start] + label[x.end + 1 :] for x in counts), label)


def _is_a_label(words: str) -> bool:
    return (
        len(words.split()) < 5 and not ENDS_A_SENTENCE.search(words) and not _is_a_sentence(words)
    )


def _is_a_sentence(words: str) -> bool:
    return bool(HAS_A_VERB.search(words)) and not re.match(r"(?:Wh|How)|.*\?$", words)


def _led_in(assertion: Assertion, lead_in: str) -> Assertion:
    if not lead_in or assertion.role != CLAIM:
        return assertion
    start = f"{lead_in[0].upper()}{lead_in[1:]}: "
    return assertion._replace(statement=start + assertion.statement, lead_in=start)


def _of_sentence(words: str, question: str, *, is_first: bool) -> list[Assertion]:
    is_an_echo = words.endswith("?") and _is_known(words, question)
    if not any(map(str.isalnum, words)) or framing.asserts_nothing(words) or is_an_echo:
        return []
    if refusal := framing.refusal_in(words):
        topic, rest = refusal
        more = [] if framing.is_talk(rest) else _of_sentence(rest, question, is_first=False)
        is_asked = bool(question and not topic)
        return [Assertion(UNTOLD + (topic or question), REFUSAL, uses_question=is_asked), *more]
    if said := YES_OR_NO.match(words):
        rest = words[said.end() :]
        more = _of_sentence(rest, question, is_first=False) if framing.own_words(rest) else []
        if stated := if_yes(question):
            role, start = (CLAIM, "") if said["yes"] else (DENIAL, DENIED)
            return [Assertion(start + as_read(stated), role, uses_question=True), *more]
        return more or [Assertion(f"{question} {words}".strip(), uses_question=bool(question))]
    if question and is_first and _is_a_phrase(words, question):
        return [Assertion(as_read(with_answer(question, words)), uses_question=True)]
    return [Assertion(words)]


def _is_a_phrase(words: str, question: str) -> bool:
    """Whether it needs the question, as "30 days" does. Else it takes up the question's words."""
    own = framing.own_stems(words)
    shared = own & framing.own_stems(question)
    if len(words.split()) > LONGEST_PHRASE or if_yes(question):
        return False
    if HAS_A_VERB.search(words):  # "What does E41 mean?" "The disk is full."
        return not shared and bool(re.search(r"\d", question))
    return not shared or len(own) <= 2
