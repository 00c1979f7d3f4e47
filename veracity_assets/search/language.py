"""Noticing a claim in a language that the judge cannot read."""

from collections.abc import Collection

from veracity_assets.search.terms import words

CLEAR_LEAD = 15.0
"""In log-likelihood. Short claims full of names and jargon look a little like every language."""
ONLY_ENGLISH = frozenset(
    """the and with that this from have been are were which than their they not does
    its""".split()  # noqa: SIM905
)


def foreign_language(claim: str, readable: Collection[str]) -> str | None:
    """The code of the claim's language, where that is clearly none of `readable`."""
    if "en" in readable and claim.isascii() and ONLY_ENGLISH.intersection(words(claim)):
        return None
    import py3langid

    ranked = py3langid.rank(claim)
    language, likelihood = ranked[0]
    best_readable = max((score for code, score in ranked if code in readable), default=-1e9)
    return str(language) if likelihood - best_readable > CLEAR_LEAD else None
