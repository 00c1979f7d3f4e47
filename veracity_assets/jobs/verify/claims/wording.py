"""When two claims are the same claim, though typed differently."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any

from veracity_assets.hashing import digest

DASHES = str.maketrans(dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-"))
SILENT = re.compile(
    r"[\u00ad\u200b-\u200f\ufeff]|(?<=[^\W\d])['\u2019](?=\w)|(?<=\b[^\W\d])\.(?=[^\W\d]\b)"
    r"|(?<=\d),(?=\d{3}\b)"
)
"""Marks that change nothing inside a word or number, as in isn't, U.S. and 1,000."""
TOKEN = re.compile(
    r"\(\W?\d[\d.,]*%?\)|(?:(?<!\w)\.)?\d+(?:[.,:]\d+)*|[^\W_]+"
    r"|(?<=\w)-(?![\w-])|(?<![^\W\d])-(?= ?(?:[^\w\s-] ?)?\d)"
    r"|[^\w\s.,;:!?'\"()*\u00ab\u00bb\u2018-\u201f-]"
)
"""A number, which brackets may negate; a word; a minus, as in AA- and -$5; or a symbol."""


def wording(text: str) -> str:
    """Without its case, spacing and punctuation."""
    plain = unicodedata.normalize("NFC", text).casefold().translate(DASHES)
    return " ".join(TOKEN.findall(SILENT.sub("", plain)))


def claim_key(claim: Mapping[str, Any]) -> str:
    """Equal for rows of `claims` that say the same of the same time and place."""
    scope = (
        claim[name] and str(claim[name]) for name in ("as_of", "jurisdiction", "period", "subject")
    )
    return digest([wording(claim["claim"]), *scope])[:32]
