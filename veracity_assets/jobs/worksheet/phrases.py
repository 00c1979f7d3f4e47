"""Lists of phrases, as the rules for attributions and periods write them."""

import re


def any_of(*patterns: str) -> re.Pattern[str]:
    """Match whole words in any case. The masks FIRM and OTHER match only in capitals."""
    joined = re.sub(r"\b(OTHER|FIRM)\b", r"(?-i:\1)", "|".join(patterns))
    return re.compile(rf"\b(?:{joined})(?!\w)", re.I)
