"""When two claims are the same claim, though typed differently."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any

from veracity_assets.hashing import digest

TOKEN = re.compile(
    r"(?:(?<!\w)-)?\d+(?:[.,]\d+)*|[^\W_]+|[^\w\s.,;:!?'\"()*\u00ab\u00bb\u200b-\u201f\ufeff-]"
)
"""A number with its sign, a word, or a symbol such as % or $."""


def wording(text: str) -> str:
    """Without its case, spacing and punctuation."""
    return " ".join(TOKEN.findall(unicodedata.normalize("NFKC", text).casefold()))


def claim_key(claim: Mapping[str, Any]) -> str:
    """Equal for rows of `claims` that say the same of the same time and place."""
    scope = (
        claim[name] and str(claim[name]) for name in ("as_of", "jurisdiction", "period", "subject")
    )
    return digest([wording(claim["claim"]), *scope])[:32]
