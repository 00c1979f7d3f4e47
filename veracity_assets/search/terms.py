"""Words as search compares them."""

import re

import Stemmer

WORD = re.compile(r"\w+")
STOP_WORDS = frozenset(
    """a an and are as at be but by for if in into is it no not of on or such that the their then
    there these they this to was will with""".split()  # noqa: SIM905
)
_stemmer = Stemmer.Stemmer("english", 200_000)  # the words that it remembers


def words(text: str) -> list[str]:
    return WORD.findall(text.casefold())


def stems(text: str) -> list[str]:
    return list(_stemmer.stemWords(words(text)))


def terms(text: str) -> list[str]:
    """The stems that carry a text's meaning."""
    return list(_stemmer.stemWords([word for word in words(text) if word not in STOP_WORDS]))
