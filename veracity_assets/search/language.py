"""Noticing a claim in a language that the judge cannot read."""

from collections.abc import Collection
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np
from platformdirs import user_cache_path

from veracity_assets.search.terms import words
from veracity_assets.store.files import whole_file

CLEAR_LEAD = 15.0
"""In log-likelihood. Short claims full of names and jargon look a little like every language."""
ONLY_ENGLISH = frozenset(
    """the and with that this from have been are were which than their they not does
    its""".split()  # noqa: SIM905
)
MODEL_PARTS = ("weights", "priors", "languages", "moves", "rows", "features")


def foreign_language(claim: str, readable: Collection[str]) -> str | None:
    """The code of the claim's language, where that is clearly none of `readable`."""
    if "en" in readable and claim.isascii() and ONLY_ENGLISH.intersection(words(claim)):
        return None
    ranked = _identifier().rank(claim)
    language, likelihood = ranked[0]
    best_readable = max((score for code, score in ranked if code in readable), default=-1e9)
    return str(language) if likelihood - best_readable > CLEAR_LEAD else None


@cache
def _identifier() -> Any:
    """py3langid's model takes a second and 100 MB to unpack, so it is kept unpacked, and mapped."""
    from py3langid import __version__, langid, modelio

    folder = user_cache_path("veracity") / f"py3langid-{__version__}"
    paths = [folder / f"{name}.npy" for name in MODEL_PARTS]
    try:
        parts = [np.load(path, mmap_mode="r") for path in paths]
    except (OSError, ValueError, EOFError):
        parts = [*map(np.asarray, modelio.load_model(langid.MODEL_DIR / langid.MODEL_FILE))]
        with suppress(OSError):  # without a cache folder, each process unpacks it
            for path, part in zip(paths, parts, strict=True):
                with whole_file(path) as file:
                    np.save(file, part)
    weights, priors, languages, moves, rows, features = map(np.asarray, parts)
    return langid.LanguageIdentifier(
        weights, priors, languages.tolist(), moves.data, features.data, tk_row=rows.data
    )
