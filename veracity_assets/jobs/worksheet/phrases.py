"""Lists of phrases, as the rules for attributions and periods write them."""

import re


def any_of(*patterns: str) -> re.Pattern[str]:
    """As whole words, in any case. A mask in capitals, such as FIRM, matches only so."""
    joined = re.sub(r"\b(OTHER|FIRM)\b", r"(?-i:\1)", "|".join(patterns))
    return re.compile(rf"\b(?:{joined})(?!\w)", re.I)
