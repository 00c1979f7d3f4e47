"""What one sentence of an answer asserts: a claim, a yes or a no, a refusal, or nothing."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from veracity_assets.documents.questions import if_yes, with_answer
from veracity_assets.documents.subjects import AUXILIARY
from veracity_assets.jobs.ground import framing
from veracity_assets.jobs.ground.refusals import refusal_in
from veracity_assets.jobs.ground.spelling import as_read

ROLES = CLAIM, DENIAL, REFUSAL, CODE, COPY = "claim", "denial", "refusal", "code", "copy"
"""A `denial` is a "No". A `copy` is a table's row that the source has as it is."""
DENIED, UNTOLD = "It is not true that: ", "The source does not tell this: "
"""How the statement of a denial, and of a refusal, starts."""

YES_OR_NO = re.compile(
    r"(?:(?P<yes>yes|yep|correct|that's right|indeed|(?P<also_talk>of course|absolutely|certainly"
    rf"|definitely|(?:sure|no problem)(?=\W*\Z))|(?:you|it|they) {AUXILIARY}(?=\W*\Z))"
    rf"|no|nope|(?:unfortunately|I'm afraid|of course|absolutely) not"
    rf"|(?:you|it|they) (?:\w+n't|cannot|{AUXILIARY} not)(?=\W*\Z))"
    r"(?:[,.!;:]| [-\u2013\u2014]|$) ?",
    re.I,
)
REQUEST = re.compile(r"(?i)\b(?:can|could|would|will) you\b")
HAS_A_VERB = re.compile(rf"\b(?:{AUXILIARY}|\w{{2,}}ed(?= (?:in|on|at|by|the|an?)\b))\b")
ASKS_FOR_STEPS = re.compile(r"(?i)\bhow (?:do|can|should|to)\b")
LONGEST_PHRASE = 8
"""In words."""


class Assertion(NamedTuple):
    statement: str
    role: str = CLAIM
    lead_in: str = ""
    """The start of the statement, where that comes from a heading or a line before a list."""
    cited: Sequence[int] = []
    code: Sequence[str] = []
    """Code and links, which must be in the source letter for letter."""
    uses_question: bool = False


def stated_by(words: str, question: str, *, is_first: bool) -> list[Assertion]:
    """`is_first` if nothing that the answer said before is checked."""
    asked = if_yes(question) if is_first else []
    if not (said := YES_OR_NO.match(words)) or not asked or REQUEST.search(question):
        said = YES_OR_NO.match(words := framing.unframed(words))
    if said and (not said["also_talk"] or (asked and not REQUEST.search(question))):
        rest = words[said.end() :]
        more = stated_by(rest, question, is_first=False) if framing.own_words(rest) else []
        role, start = (CLAIM, "") if said["yes"] else (DENIAL, DENIED)
        answers = [Assertion(start + as_read(x), role, uses_question=True) for x in asked]
        bare = Assertion(f"{question} {words}".strip(), uses_question=bool(question))
        return [*answers, *more] or [bare]
    is_an_echo = words.endswith("?") and framing.own_stems(question) >= framing.own_stems(words)
    if not any(map(str.isalnum, words)) or framing.asserts_nothing(words) or is_an_echo:
        return []
    if refusal := refusal_in(words):
        topic, rest = refusal
        more = [] if framing.is_talk(rest) else stated_by(rest, question, is_first=False)
        is_asked = bool(question and not topic)
        return [Assertion(UNTOLD + (topic or question), REFUSAL, uses_question=is_asked), *more]
    if question and is_first and not asked and _needs(words, question):
        return [Assertion(as_read(with_answer(question, words)), uses_question=True)]
    return [Assertion(words)]


def _needs(words: str, question: str) -> bool:
    """Whether it needs the question, as "30 days" does. Else it takes up the question's words."""
    own = framing.own_stems(words)
    shared = own & framing.own_stems(question)
    if len(words.split()) > LONGEST_PHRASE or ASKS_FOR_STEPS.search(question):
        return False
    if HAS_A_VERB.search(words):  # "What does E41 mean?" "The disk is full."
        return not shared and bool(re.search(r"\d", question))
    return not shared or len(own) <= 2
