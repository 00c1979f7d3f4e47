"""Whether some words are an item's note: like its examples, and making each of its points."""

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
"""A note among other words takes up to this many sentences."""
LEAST_LIKENESS = 0.2
NEARLY_AS_LIKE = 0.6
"""Of its likeness to any other item's note. A single point, soon made, has no such leeway."""
VERY_LIKE = 0.35
PLAINLY = 0.75
MADE = 0.4
DOUBTED = 0.2
"""A point is made if it is entailed as surely as the first, and in doubt down to the second."""
OWNS_TO_A_GAP = re.compile(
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
"""Words that keep a part of the note from the reader, in whichever of its sentences they stand."""

Pair = tuple[str, str]


class Candidate(NamedTuple):
    span: Span
    words: str
    placement: str = UNREAD
    """What the claim's would be, if these words were its note."""
    is_sure: bool = True
    """False where the claim's own sentence is part of it, and may only seem to make a point."""
    holds_back: bool = False


def runs(text: str, paragraph: Span, firm: Collection[str]) -> Iterator[Candidate]:
    """Each run of a few sentences."""
    own = sentences(text, paragraph)
    holds_back = len(own) <= LONGEST_RUN and HOLDS_BACK.search(plain(paragraph.of(text)))
    for length in range(1, LONGEST_RUN + 1):
        for first, last in zip(own, own[length - 1 :], strict=False):
            span = Span(first.start, last.end)
            words = without_names(plain(span.of(text)), firm)
            yield Candidate(span, words, holds_back=bool(holds_back or HOLDS_BACK.search(words)))


def could_be(run: Candidate, item: str, content: Content, likeness: Mapping[str, float]) -> bool:
    """All that can be told without the NLI model. Without examples, likeness tells nothing."""
    words, has_parts = run.words, len(content.points) > 1
    if has_parts and run.holds_back:
        return False
    rival = max((x for name, x in likeness.items() if name not in (item, OTHER)), default=0)
    share = NEARLY_AS_LIKE if has_parts else 1
    if item in likeness and likeness[item] < max(LEAST_LIKENESS, share * rival):
        return False
    is_very_like = likeness.get(item, 1) >= VERY_LIKE
    needed = (point for point in content.points if not (is_very_like and point.says))
    return all(meets(words, point) for point in needed) and not OWNS_TO_A_GAP.search(words)


def questions(candidates: Iterable[Candidate], content: Content) -> Iterator[Pair]:
    points = _entailed(content)
    return ((one.words, x) for one in candidates for point in points for x in point.says)


def placement(
    candidates: Sequence[Candidate], content: Content, entailment: Mapping[Pair, float]
) -> Fact:
    """The nearest whole note decides. Failing one, a doubtful note leaves the fact unread."""
    weakest = {
        one: min(_made(one.words, point, entailment) for point in _entailed(content))
        for one in candidates
    }
    for one in (one for one in candidates if one.is_sure and weakest[one] >= MADE):
        return Fact(one.placement, one.span)
    doubtful = (Fact(UNREAD, one.span) for one in candidates if weakest[one] >= DOUBTED)
    return next(doubtful, Fact(NOWHERE))


def _entailed(content: Content) -> list[Point]:
    """The points that are for the NLI model. With none, it is asked about `must_say`."""
    return [point for point in content.points if point.says] or [Point(says=(content.must_say,))]


def _made(words: str, point: Point, entailment: Mapping[Pair, float]) -> float:
    """No list has every word, so a note that entails nearly all that a point says needs none."""
    own = [entailment[words, sentence] for sentence in point.says]
    unworded = Cues(needs=point.needs, unless=point.unless)
    is_plain = len(own) > 1 and fmean(own) >= PLAINLY and meets(words, unworded)
    return max(own) if is_plain or meets(words, point) else 0
