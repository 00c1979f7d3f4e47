"""Recognising a required note: it resembles the examples, and makes each required point."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from veracity_assets.documents.sentences import Span
from veracity_assets.jobs.worksheet.checklist import OTHER, UNREAD, Content, Cues, Point
from veracity_assets.jobs.worksheet.cues import meets, without_names
from veracity_assets.jobs.worksheet.facts import NOWHERE, Fact
from veracity_assets.jobs.worksheet.paragraphs import plain, sentences
from veracity_assets.jobs.worksheet.phrases import any_of

LONGEST_RUN = 3
"""The most sentences that a note inside a longer paragraph may have."""
LEAST_LIKENESS = 0.2
NEARLY_AS_LIKE = 0.6
"""A note with several points needs this share of its similarity to any other item's note."""
VERY_LIKE = 0.35
PLAINLY = 0.75
MADE = 0.4
DOUBTED = 0.2
"""A point is made at an entailment of `MADE`, and is in doubt down to `DOUBTED`."""
ADMITS_A_GAP = re.compile(
    r"\b(?:not (?:been |to be )?(?:disclosed|stated|itemi[sz]ed|specified|named|identified|said)"
    r"|undated"
    r"|undisclosed|unnamed|unspecified|not (?:say|state|specify) (?:which|who|when|what|whether)"
    r"|may or may not (?:have|include)"
    r"|nothing is said|silent (?:on|about)|not (?:addressed|covered here)|left (?:open|unsaid))\b",
    re.I,
)
HOLDS_BACK = any_of(
    r"(?:we|manager|advis[eo]r|firm)(?:[ '\u2019]\w+){0,2}"
    r"(?: not|n['\u2019]t| declines? to| refuses? to| no longer) (?:\w+ )?"
    r"(?:say|disclos|identif|list|nam|reveal|itemi[sz]|specif|get into|have a record)\w*",
    r"(?:cannot|can['\u2019]t|unable to) (?:name|identify|disclose|reveal|list)",
    r"no (?:disclosure|comment)|confidential|secret|anonymous|stays between",
    r"(?:identity|name|date|list|details?)\b.{0,40}\bwithh[eo]lds?",
)
"""Phrases that withhold required information. One in any sentence disqualifies the note."""

Pair = tuple[str, str]


class Candidate(NamedTuple):
    span: Span
    words: str
    placement: str = UNREAD
    """The claim's `note_placement` if this candidate is its note."""
    is_sure: bool = True
    """False if it includes the claim's own sentence, which may only seem to make a point."""
    holds_back: bool = False


def runs(text: str, paragraph: Span, firm: Collection[str]) -> Iterator[Candidate]:
    """Every run of up to `LONGEST_RUN` consecutive sentences in the paragraph."""
    spans = sentences(text, paragraph)
    holds_back = len(spans) <= LONGEST_RUN and HOLDS_BACK.search(plain(paragraph.of(text)))
    for length in range(1, LONGEST_RUN + 1):
        for first, last in zip(spans, spans[length - 1 :], strict=False):
            span = Span(first.start, last.end)
            words = without_names(plain(span.of(text)), firm)
            yield Candidate(span, words, holds_back=bool(holds_back or HOLDS_BACK.search(words)))


def could_be(run: Candidate, item: str, content: Content, likeness: Mapping[str, float]) -> bool:
    """The cheap filters before the NLI model. Similarity is ignored if there are no examples."""
    words, has_parts = run.words, len(content.points) > 1
    if has_parts and run.holds_back:
        return False
    rival = max((x for name, x in likeness.items() if name not in (item, OTHER)), default=0)
    share = NEARLY_AS_LIKE if has_parts else 1
    if item in likeness and likeness[item] < max(LEAST_LIKENESS, share * rival):
        return False
    is_very_like = likeness.get(item, 1) >= VERY_LIKE
    needed = (point for point in content.points if not (is_very_like and point.says))
    return all(meets(words, point) for point in needed) and not ADMITS_A_GAP.search(words)


def questions(candidates: Iterable[Candidate], content: Content) -> Iterator[Pair]:
    points = _entailed(content)
    return ((run.words, x) for run in candidates for point in points for x in point.says)


def placement(
    candidates: Sequence[Candidate], content: Content, entailment: Mapping[Pair, float]
) -> Fact:
    """The placement of the nearest complete note. If there is only a doubtful one, `unread`."""
    weakest = {
        run: min(_made(run.words, point, entailment) for point in _entailed(content))
        for run in candidates
    }
    for best in (run for run in candidates if run.is_sure and weakest[run] >= MADE):
        return Fact(best.placement, best.span)
    doubtful = (Fact(UNREAD, run.span) for run in candidates if weakest[run] >= DOUBTED)
    return next(doubtful, Fact(NOWHERE))


def _entailed(content: Content) -> list[Point]:
    """The points to ask the NLI model about. If there are none, it is asked about `must_say`."""
    return [point for point in content.points if point.says] or [Point(says=(content.must_say,))]


def _made(words: str, point: Point, entailment: Mapping[Pair, float]) -> float:
    """How surely a point is made. Its cue words are waived if entailment is high throughout."""
    scores = [entailment[words, sentence] for sentence in point.says]
    unworded = Cues(needs=point.needs, unless=point.unless)
    is_plain = len(scores) > 1 and fmean(scores) >= PLAINLY and meets(words, unworded)
    return max(scores) if is_plain or meets(words, point) else 0
