"""A claim's period against the piece's date. Tense decides only where no period is named."""

import re
from collections.abc import Iterator, Sequence
from datetime import date

from dateutil.relativedelta import relativedelta
from text_to_num import alpha2digit

from veracity_assets.documents.date_mentions import Date, Parts, dates_in
from veracity_assets.documents.sentences import Span
from veracity_assets.project.checklist import UNREAD
from veracity_assets.worksheet.facts import ENDED, FUTURE, NO_PERIOD, Fact
from veracity_assets.worksheet.paragraphs import plain


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(patterns)})(?!\w)", re.I)


UNIT = (
    r"(?:year|month|quarter|week|decade|half|period|cycle|spring|summer|autumn|fall|winter|season"
    r"|january|february|march|april|may|june|july|august|september|october|november|december)s?"
)
SOME = r"(?:[\w-]+ ){0,3}"
TIME = r"(?:period|date|time[ -]?(?:frame|span|scale)?|timing|horizon|interval|window|span|year)s?"
AHEAD = _any(
    rf"(?:next|coming|upcoming|forthcoming|ensuing) {SOME}{UNIT}|tomorrow",
    r"(?:for|over|of|in|and) (?:the )?next(?: \w+)?(?=[.,;]|$)|within \w+ (?:years|months)",
    rf"{UNIT} (?:ahead|to come|hence|from (?:now|today|here|the date of this))|{UNIT}'? time",
    rf"(?:rest|remainder|balance|end|close) of (?:this|the current) {SOME}{UNIT}|later this {UNIT}",
    r"(?:in|into) (?:the )?(?:near |foreseeable )?future|going forward|look\w* ahead|from now on",
    r"(?:yet|still) to (?:come|begin|start|end|close|finish|run|happen|arrive)|lies? ahead",
    r"(?:not|n't) yet (?:\w+ )?(?:begun|started|ended|closed|finished|over|arrived|happened)",
    rf"(?:another|a further) {SOME}{UNIT}|\w+ more {UNIT}",
    r"(?:will|to|should) (?:continue|carry on|persist|keep (?:up|on|\w+ing))|still (?:running|under way|open)",
    rf"after (?:the date of this|this piece|today)|future {UNIT}|by (?:the )?year.end",
)
BEHIND = _any(
    rf"(?:last|past|previous|prior|preceding|latest|trailing|recent) {SOME}{UNIT}|ago|yesterday",
    rf"{UNIT},? (?:(?:that|which|has|have|is|are|just|now|already|recently|since|long) )*"
    r"(?:ended|closed|finished|gone|elapsed|completed?|concluded|past|behind us|over(?=[.,;]))",
    r"since (?:\w+ )?(?:launch|inception|we|found\w+|open\w+|the start|then)|to[ -]date|so far",
    rf"(?:earlier|completed?|closed|finished) {SOME}{UNIT}|historically|in the past|until now",
    r"(?:to|before) (?:the date of this|today)",
)
NONE_NAMED = _any(
    rf"(?:no|without|neither|not|n't|nothing|never|nor) (?:[\w-]+ ){{0,4}}{TIME}",
    rf"{TIME}\b.{{0,30}}\b(?:not (?:\w+ )?(?:given|stated|specified|named|mentioned|shown)|left open"
    r"|unspecified|unstated|blank|empty|absent|missing)",
    r"(?:not|n't|nothing|never)\b.{0,30}\b(?:when|how long)|undated|timeless|silent (?:about|on)",
)
OUTLOOK = _any(
    r"(?<!you )(?<!who )(?:will|shall|(?<!you')ll)(?! (?:always|see|find|notice|know|recall|show|tell|have (?:seen|noticed)))",
    r"(?:expect|anticipate|aim|intend|hope|foresee|predict|forecast)s?|targets|projects",
    r"should(?! (?:note|read|be aware))",
    r"(?:we|to) (?:target|project|plan)|(?:target|goal|objective|outlook|ambition) (?:is|of)",
    r"(?:is|are|re) (?:\w+ )?(?:expected|projected|predicted|anticipated|targeting|aiming|planned)",
    r"(?:is|are|looks?) (?:\w+ )?(?:set|going|likely|poised|due|designed|on course|on track) to",
    r"could (?:grow|reach|rise|become|be worth)",
)
LENGTH = _any(
    rf"(?:over|in|during|for|across|through) (?:the|this|that|its) {SOME}{UNIT}|this {UNIT}",
    r"(?:over|for|in|through|across) (?!an? )[\w-]+ (?:\w+ )?(?:years|months|decades)(?! out)",
    r"[\w]+-year (?:\w+ )?(?:history|record)|since",
    r"ha(?:s|ve)\b.*\b(?:years|quarters|months|periods|decades?|century)|(?:last|past) \w+ \w+",
)

MONTHS_IN = {"month": 1, "quarter": 3, "year": 12, "decade": 120}
OPENS = r"(?:since|from|(?:beginn|start|commenc|open)\w+|began|launched|effective|as of)(?: \w+){0,3}? $"
LASTING = re.compile(rf"(?:(\d{{1,3}})[ -](?:\w+ )?)?({'|'.join(MONTHS_IN)})s?", re.I)
OF_PUBLICATION = re.compile(
    r"\b(?:dated|published|issued|printed|written|approved|reviewed|checked|proofread|drafted|said"
    r"|wrote|observed|noted|stated|commented|announced|concluded|told \w+"
    r"|(?:report|bulletin|note|letter|paper|edition|issue) of)(?: on| in)? $",
    re.I,
)
PART_OF_YEAR = {
    r"Q1|1Q|(?:first|1st|opening) quarter|early|start|beginning": (1, 3),
    r"Q2|2Q|(?:second|2nd) quarter": (4, 6),
    r"Q3|3Q|(?:third|3rd) quarter": (7, 9),
    r"Q4|4Q|(?:fourth|4th|final|last) quarter|late|end": (10, 12),
    r"H1|first half|first six months|mid|middle": (1, 6),
    r"H2|second half": (7, 12),
    r"spring": (3, 5),
    r"summer": (6, 8),
    r"autumn|fall": (9, 11),
}


def time_frame(text: str, prose: Sequence[Span], dated: Sequence[date]) -> Fact:
    """`dated` has each day that the piece's date could be."""
    said = [(span, plain(span.of(text))) for span in prose]
    denials = [span for span, words in said if NONE_NAMED.search(words) and not AHEAD.search(words)]
    named = [
        Fact(frame, span)
        for span, words in said
        for frame in _frames(words, dated, may_be_aside=span in denials and len(said) > 1)
    ]
    for frame in (FUTURE, UNREAD, ENDED):
        for fact in named:
            if fact.value == frame:
                return fact
    if denials:
        return Fact(NO_PERIOD, denials[0])
    for rule, frame in ((OUTLOOK, FUTURE), (LENGTH, ENDED)):
        for span, words in said:
            if rule.search(words) or (frame == ENDED and any(_dates(words))):
                return Fact(frame, span)
    return Fact(NO_PERIOD)


def names_a_period(words: str) -> bool:
    return bool(any(_dates(words)) or BEHIND.search(words) or LENGTH.search(words))


def days_meant(words: str) -> list[date]:
    """What a piece's date may be. A month or a quarter stands for its last day; a year for any."""
    mentions = [one for one in dates_in(words) if "year" in one.readings[0]]
    if not (best := max(mentions, key=lambda one: len(one.readings[0]), default=None)):
        return []
    bounds = [_bounds(best, parts)[:2] for parts in best.readings]
    return [x for first, last in bounds for x in (first, last)[(last - first).days < 300 :]]


def _frames(words: str, dated: Sequence[date], may_be_aside: bool) -> Iterator[str]:
    """A date in a sentence that denies any period is about something else."""
    mentions = [one for one in _dates(words) if "year" in one.readings[0]]
    if may_be_aside and all(re.search(r"\b(?:on|for) $", words[: x.start]) for x in mentions):
        return
    if AHEAD.search(words):
        yield FUTURE
    if BEHIND.search(words):
        yield ENDED
    for mention in mentions:
        ends = [_end(mention, parts) for parts in mention.readings]
        ends = [max(ends)] if len(mention.readings[0]) == 1 else ends  # 2025/26
        frames = {FUTURE if end > day else ENDED for end in ends for day in dated}
        if re.search(r"(?i)\b(?:so far|to[ -]date)\b", words) and len(mention.readings[0]) == 1:
            frames = {ENDED}
        yield frames.pop() if len(frames) == 1 else UNREAD


def _dates(words: str) -> Iterator[Date]:
    """Less those that date a publication, and the numbers in names and codes."""
    for one in dates_in(words):
        before, after = words[: one.start], words[one.end :]
        is_named = re.search(
            r"(?:[A-Z]{2}-|[a-z,] (?:[A-Z][a-z]+ )*(?:Russell|Target|Index) )$", before
        )
        is_counted = re.match(
            r" (?:Fund|Portfolio|clients|investors|accounts|funds|units)\b", after
        )
        is_number = one.text.isdigit() and (is_named or is_counted or int(one.text) < 1900)
        if not is_number and not OF_PUBLICATION.search(before) and "weekday" not in one.readings[0]:
            yield one


def _bounds(mention: Date, parts: Parts) -> tuple[date, date, str]:
    """The first and last day of a day, a month, a year or part of one; and the words before it."""
    before, months = (
        mention.sentence[: mention.start],
        (parts.get("month", 1), parts.get("month", 12)),
    )
    for pattern, own in PART_OF_YEAR.items() if "month" not in parts else ():
        if part := re.search(rf"\b(?:{pattern})(?: of)?[ -]$", before, re.I):
            before, months = before[: part.start()], own
            break
    first = date(parts["year"], months[0], parts.get("day", 1))
    return first, first + relativedelta(month=months[1], day=parts.get("day", 31)), before


def _end(mention: Date, parts: Parts) -> date:
    """Of the period that a date closes, or opens."""
    first, last, before = _bounds(mention, parts)
    if not (opens := re.search(rf"\b{OPENS}", before, re.I)) or re.search(
        r"\b(?:to|until|through|and)\b", opens[0]
    ):
        return last
    lead = alpha2digit(before[: opens.start()], "en", threshold=0)
    tail = alpha2digit(mention.sentence[mention.end :], "en", threshold=0)
    lasting = re.search(rf"(?:{LASTING.pattern})(?: period)?,? (?:that |which )?$", lead, re.I)
    lasting = lasting or re.match(
        rf",? (?:and \w+ )?(?:for|lasting) (?:a )?{LASTING.pattern}", tail, re.I
    )
    if not lasting or re.match(r" (?:to|until|through)\b", tail):
        return first
    months = int(lasting[1] or 1) * MONTHS_IN[lasting[2].casefold()]
    return first + relativedelta(months=min(months, 12_000), days=-1)
