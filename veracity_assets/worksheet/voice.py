"""Whose claim it is, by who the words credit. Names are masked as FIRM or OTHER first."""

import re
from collections.abc import Collection, Sequence

from veracity_assets.documents.sentences import Span
from veracity_assets.worksheet import attributions as a
from veracity_assets.worksheet.facts import FIRM, NOT_STATED, THIRD_PARTY, Fact
from veracity_assets.worksheet.names import PRODUCT, first_word, names_in
from veracity_assets.worksheet.paragraphs import plain

CODED = (
    (a.INSISTED, FIRM),
    (a.CREDITED, THIRD_PARTY),
    (a.DENIED, NOT_STATED),
    (a.OWNED, FIRM),
    (a.MENTIONED, THIRD_PARTY),
    (a.HEARSAY, NOT_STATED),
    (a.OURS, FIRM),
    (a.ASKED, THIRD_PARTY),
)
ORDINARY = ((a.CREDITED, THIRD_PARTY), (a.HEARSAY, NOT_STATED))


def asserted_by(text: str, prose: Sequence[Span], firm: Collection[str], is_coded: bool) -> Fact:
    """By the first rule that any sentence fits. An ordinary piece speaks in the firm's voice."""
    masked = [_masked(plain(span.of(text)), firm) for span in prose]
    for rule, voice in CODED if is_coded else ORDINARY:
        for span, words in zip(prose, masked, strict=True):
            if rule.search(words):
                return Fact(voice, span)
    return Fact(NOT_STATED) if is_coded else Fact(FIRM, prose[0])


def _masked(sentence: str, firm: Collection[str]) -> str:
    """A name of one word is taken for a source only where it is plainly credited."""
    for name in reversed(list(names_in(sentence))):
        is_ours = first_word(name[0].rpartition(" of ")[2]) in firm or first_word(name[0]) in firm
        is_a_thing = PRODUCT.search(name[0]) or a.ONE_OF_MANY.search(sentence, 0, name.start())
        mask = (
            "it" if is_a_thing else "FIRM" if is_ours or a.OUR_TITLE.fullmatch(name[0]) else "OTHER"
        )
        masked = sentence[: name.start()] + mask + sentence[name.end() :]
        is_credited = len(a.CREDITED.findall(masked)) > len(a.CREDITED.findall(sentence))
        if mask != "OTHER" or " " in name[0] or is_credited or re.search(r"ources?:", sentence):
            sentence = masked
    sentence = re.sub(r"^\w+", lambda x: "FIRM" if x[0].casefold() in firm else x[0], sentence)
    sentence = a.ASIDE.sub("", a.OUR_PERSON.sub("FIRM", sentence.replace("\u2019", "'")))
    sentence = a.BESIDE_THE_POINT.sub("", sentence)
    return sentence if re.search(a.SPEAKING, sentence) else a.SUPPLIER.sub("", sentence)
