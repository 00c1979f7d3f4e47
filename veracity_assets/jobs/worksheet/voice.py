"""Attribution in a coded extract, from the NLI model's answers about the claim's block."""

import re
from collections.abc import Collection, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from veracity_assets.documents.sentences import Span
from veracity_assets.jobs.worksheet.facts import FIRM, NOT_STATED, THIRD_PARTY, VOICES, Fact
from veracity_assets.jobs.worksheet.names import (
    OUR_ROLE,
    OUR_TITLE,
    first_word,
    is_a_thing,
    names_in,
)
from veracity_assets.jobs.worksheet.notes import Pair
from veracity_assets.jobs.worksheet.paragraphs import plain

OURSELVES, ANOTHER = "our firm", "Norwell"
"""Placeholders for names, so that the same hypotheses serve every firm and every source."""
HYPOTHESES = (
    "This claim is made by us.",
    "It is not known who made this claim.",
    f"This is {ANOTHER}'s statement, not ours.",
)
WEIGHTS = {
    FIRM: (0.56, 1.17, -0.93, 0.73, -0.21, -0.35, 0.26, -0.43, 0.04),
    THIRD_PARTY: (-1.69, 0.55, 1.31, -0.13, 0.07, -0.39, 0.48, 0.62, -0.44),
    NOT_STATED: (1.13, -1.72, -0.38, -0.6, 0.14, 0.74, -0.74, -0.19, 0.4),
}
"""Multinomial regression weights over `Prose.signs`, fitted by `benchmarks/voices.py`."""
LEAST_CHANCE = 0.5
MENTIONS = {
    FIRM: re.compile(r"\b(?:[Uu]s|(?i:we|ours?|ourselves))\b"),
    THIRD_PARTY: re.compile(ANOTHER),
}

Logits = Mapping[Pair, NDArray[np.float32]]


class Prose:
    def __init__(self, text: str, spans: Sequence[Span], firm: Collection[str]) -> None:
        masked = {span: _masked(plain(span.of(text)), firm) for span in spans}
        self._words = " ".join(masked.values())
        self._first = spans[0] if spans else None
        self._mentions = {
            voice: next((span for span in spans if pattern.search(masked[span])), None)
            for voice, pattern in MENTIONS.items()
        }

    @property
    def questions(self) -> list[Pair]:
        words = self._words
        return [(words, x) for x in HYPOTHESES if words and (ANOTHER in words or ANOTHER not in x)]

    def signs(self, logits: Logits) -> list[float]:
        """A constant, who is mentioned, and the log-odds for and against each hypothesis."""
        said = {hypothesis: logits[words, hypothesis] for words, hypothesis in self.questions}
        odds = [said[x][at] - said[x][1] if x in said else 0 for x in HYPOTHESES for at in (0, 2)]
        return [1, *(span is not None for span in self._mentions.values()), *odds]

    def voice(self, logits: Logits) -> Fact:
        if not self._words:
            return Fact(NOT_STATED)
        odds = np.exp(np.array([WEIGHTS[voice] for voice in VOICES]) @ self.signs(logits))
        voice = VOICES[odds.argmax()]
        span = self._mentions.get(voice)
        if odds.max() < LEAST_CHANCE * odds.sum() or (voice == THIRD_PARTY and not span):
            return Fact(span=self._first)
        return Fact(voice, span or (self._first if voice == FIRM else None))


def _masked(sentence: str, firm: Collection[str]) -> str:
    """Replace names with placeholders, keeping a capitalised word that precedes the firm's name."""
    for name in reversed(list(names_in(sentence))):
        if not is_a_thing(name) and not OUR_TITLE.fullmatch(name[0]):
            ours = [x for x in re.finditer(r"\S+", name[0]) if first_word(x[0]) in firm]
            mask = name[0][: ours[0].start()] + OURSELVES if ours else ANOTHER
            sentence = sentence[: name.start()] + mask + sentence[name.end() :]
    sentence = re.sub(r"^\w+", lambda x: OURSELVES if x[0].casefold() in firm else x[0], sentence)
    return re.sub(rf"(?i)\b{OUR_ROLE}\b", OURSELVES, sentence.replace("\u2019", "'"))
