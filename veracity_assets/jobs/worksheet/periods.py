"""Whether a claim's period is past or future. Tense decides only if no period is named."""

import re
from collections.abc import Iterator, Sequence
from datetime import date

from veracity_assets.documents.sentences import Span
from veracity_assets.jobs.worksheet.calendar import ends_of, period_dates
from veracity_assets.jobs.worksheet.checklist import UNREAD
from veracity_assets.jobs.worksheet.facts import ENDED, FUTURE, NO_PERIOD, Fact
from veracity_assets.jobs.worksheet.paragraphs import plain
from veracity_assets.jobs.worksheet.phrases import any_of

UNIT = (
    r"(?:year|month|quarter|week|decade|half|period|cycle|spring|summer|autumn|fall|winter|season"
    r"|january|february|march|april|may|june|july|august|september|october|november|december)s?"
)
SOME = r"(?:[\w-]+ ){0,3}"
TIME = r"(?:period|date|time[ -]?(?:frame|span|scale)?|timing|horizon|interval|window|span|year)s?"
AHEAD = any_of(
    rf"(?:next|coming|upcoming|forthcoming|ensuing) {SOME}{UNIT}|tomorrow",
    r"(?:for|over|of|in|and) (?:the )?next(?: \w+)?(?=[.,;]|$)|within \w+ (?:years|months)",
    rf"{UNIT} (?:ahead(?! of)|to come|hence|from (?:now|today|here|the date of this))",
    rf"{UNIT}'? time",
    rf"(?:rest|remainder|balance|end|close) of (?:this|the current) {SOME}{UNIT}|later this {UNIT}",
    r"(?:in|into) (?:the )?(?:near |foreseeable )?future|going forward|look\w* ahead|from now on",
    r"down the (?:road|line|track)|in due course|look forward to|one day|before long",
    r"(?:a?round the corner|on the horizon|in store)",
    r"(?:yet|still) to (?:come|begin|start|end|close|finish|run|happen|arrive)|lies? ahead",
    r"(?:not|n't) yet (?:\w+ )?(?:begun|started|ended|closed|finished|over|arrived|happened)",
    rf"(?:another|a further) {SOME}{UNIT}|\w+ more {UNIT}",
    r"(?:will|to|should) (?:continue|carry on|persist|keep (?:up|on|\w+ing))",
    rf"still (?:running|under way|open)|{UNIT} after (?:this|next)",
    rf"after (?:the date of this|this piece|today)|future {UNIT}|by (?:the )?year.end",
)
BEHIND = any_of(
    rf"(?:last|past|previous|prior|preceding|latest|trailing|recent) {SOME}{UNIT}|ago|yesterday",
    rf"{UNIT},? (?:(?:that|which|has|have|is|are|just|now|already|recently|since|long) )*"
    r"(?:ended|closed|finished|gone|elapsed|completed?|concluded|past|behind us|over(?=[.,;]))",
    r"since (?:\w+ )?(?:launch|inception|we|found\w+|open\w+|the start|then)|to[ -]date|so far",
    r"to the present(?: day)?",
    rf"(?:earlier|completed?|closed|finished) {SOME}{UNIT}|historically|in the past|until now",
    r"(?:to|before|preceding) (?:the date of this|this (?:piece|document)|today)",
)
NONE_NAMED = any_of(
    rf"(?:no|without|neither|not|n't|nothing|never|nor) (?:[\w-]+ ){{0,4}}{TIME}",
    rf"{TIME}\b.{{0,30}}\b(?:not (?:\w+ )?(?:given|stated|specified|named|mentioned|shown)"
    r"|left open|unspecified|unstated|blank|empty|absent|missing)",
    r"(?:not|n't|nothing|never)\b.{0,30}\b(?:when|how long)|undated|timeless|silent (?:about|on)",
)
OUTLOOK = any_of(
    r"(?<!you )(?<!who )(?:will|shall|(?<!you')(?<!who')ll)(?= \w)"
    r"(?! (?:always|see|find|notice|know|recall|show|tell|have (?:seen|noticed)"
    r"|(?:just |\w+ly )?(?:say|state|admit|repeat|mention|put it"
    r"|be (?:frank|honest|read|construed))))",
    r"(?:expect|anticipate|aim|intend|hope|foresee|predict|forecast)s?|targets|projects",
    r"should(?! (?:note|read|be aware))",
    r"(?:we|to) (?:target|project|plan)|(?:target|goal|objective|outlook|ambition) (?:is|of)",
    r"(?:is|are|re) (?:\w+ )?(?:expected|projected|predicted|anticipated|targeting|aiming|planned)",
    r"(?:is|are|looks?) (?:\w+ )?(?:set|going|likely|poised|due|designed|on course|on track) to",
    r"could (?:grow|reach|rise|become|be worth)",
)
LENGTH = any_of(
    rf"(?:over|in|during|for|across|through) (?:the|this|that|its) {SOME}{UNIT}|this {UNIT}",
    r"(?:over|for|in|through|across) (?!an? )[\w-]+ (?:\w+ )?(?:years|months|decades)(?! out)",
    r"(?:\w+-year|whole|entire) (?:\w+ )?(?:history|record)|unbroken history",
    r"since(?! (?:the \w+|it|they|these|you) (?:is|are))|cumulative|annuali[sz]ed total",
    r"ha(?:s|ve)\b.*\b(?:years|quarters|months|periods|decades?|century)|(?:last|past) \w+ \w+",
)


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
            if rule.search(words) or (frame == ENDED and any(period_dates(words))):
                return Fact(frame, span)
    return Fact(NO_PERIOD)


def names_a_period(words: str) -> bool:
    return bool(any(period_dates(words)) or BEHIND.search(words) or LENGTH.search(words))


def _frames(words: str, dated: Sequence[date], may_be_aside: bool) -> Iterator[str]:
    """The time frames that a sentence names. With `may_be_aside`, an incidental date is ignored."""
    mentions = [found for found in period_dates(words) if "year" in found.readings[0]]
    if may_be_aside and all(re.search(r"\b(?:on|for) $", words[: x.start]) for x in mentions):
        return
    if AHEAD.search(words):
        yield FUTURE
    if BEHIND.search(words):
        yield ENDED
    for mention in mentions:
        frames = {FUTURE if end > day else ENDED for end in ends_of(mention) for day in dated}
        is_this_year = any(mention.readings[0] == {"year": day.year} for day in dated)
        if is_this_year and re.search(r"(?i)\b(?:so far|to[ -]date)\b", words):
            frames = {ENDED}
        yield frames.pop() if len(frames) == 1 else UNREAD
