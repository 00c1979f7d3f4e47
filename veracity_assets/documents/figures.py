"""The number in a table's cell, and the unit or scale that its labels give it."""

import re
from functools import lru_cache

CURRENCY = (
    r"(?:[A-Z]{0,2}[$\u00a3\u20ac\u00a5\u20b9]|(?:USD|GBP|EUR|JPY|CHF|CAD|AUD|CNY|INR)(?![A-Z]))"
)
MINUS = "-\u2212\u2013"
SIGNS = re.escape(f"(+{MINUS}")
SPACED = re.compile(r"\d{1,3}(?: \d{3})+(?:[.,]\d+)?")
FIGURE = re.compile(
    rf"(?P<before>[{SIGNS}<>~]? ?(?:{CURRENCY} ?)?[{SIGNS}]?)"
    rf"(?P<digits>{SPACED.pattern}|\d[\d,.'\u00a0\u202f]*|\.\d+)"
    rf"\)? ?(?P<unit>%|[A-Za-z]{{1,3}}|{CURRENCY})?\)?"
)
YEAR = re.compile(r"(?:19|20)\d\d[A-Z]?")
NOTE_MARKS = re.compile(r"\[\^[^\]\s]{1,9}\]|[*\u2020\u2021]")
PLAIN_NUMBER = re.compile(r"(?:\d{1,3}(?:,\d{3})+|\d*)(?:\.\d+)?")
MULTIPLES = {
    1e3: r"['\u2018\u2019]000s?|000s|thousands?",
    1e6: r"millions?|mn",
    1e9: r"billions?|bn",
}
SHORT_MULTIPLES = {1e3: r"000s?|[kK]", 1e6: r"[mM]{1,2}", 1e9: r"[bB]"}
"""These are scales only after a currency: "m" alone may be metres."""
SCALES = {
    multiple: rf"(?:{CURRENCY} ?(?:in )?)?(?<![\d,])(?<!\d )(?<![a-z])(?i:{words})\b"
    rf"(?: of (?:{CURRENCY}|dollars|pounds|euros))?|{CURRENCY} ?(?:{SHORT_MULTIPLES[multiple]})\b"
    for multiple, words in MULTIPLES.items()
}
SCALE = re.compile(
    "|".join(SCALES.values())
    + rf"|(?<![\d.])(?<!\d )%|{CURRENCY}(?! ?\d)|(?<=\()(?:p|pence|bps?|[kcm]?m|[km]?g)(?=\))"
)


@lru_cache(maxsize=4096)
def is_figure(cell: str) -> bool:
    """Whether a cell holds an amount. A year or a scale such as "\u00a3000" may be a header."""
    text = NOTE_MARKS.sub("", cell).strip()
    return bool(FIGURE.fullmatch(text)) and not YEAR.fullmatch(text) and not SCALE.fullmatch(text)


def number(cell: str) -> float | None:
    """Its number as printed, so "(1,250)" is -1250. None for "1.250,5" and other spellings."""
    found = FIGURE.fullmatch(NOTE_MARKS.sub("", cell).strip())
    if not found or not PLAIN_NUMBER.fullmatch(found["digits"]) or set(found["before"]) & set("<>"):
        return None
    value = float(found["digits"].replace(",", ""))
    return -value if set(found["before"]) & set(f"({MINUS}") else value


def has_unit(cell: str) -> bool:
    """Whether the cell names its unit, as "44.3p" does, so that its column's does not apply."""
    found = FIGURE.fullmatch(NOTE_MARKS.sub("", cell).strip())
    return bool(found and found["unit"])


def scale_in(label: str) -> str | None:
    found = SCALE.search(label)
    return found and found[0].replace("\u2019", "'").replace("\u2018", "'")


def multiple_of(scale: str | None) -> float:
    return next((size for size, words in SCALES.items() if re.search(words, scale or "")), 1)


def in_words(cell: str, scale: str | None) -> str:
    """A figure with its sign and scale: "(43)" under "$000" is "-$43 thousand"."""
    found = FIGURE.fullmatch(cell)
    if not found or (printed := number(cell)) is None:
        return f"{cell} {scale}" if scale else cell
    currency = re.search(CURRENCY, f"{found['before']} {scale or ''}")
    word = {1e3: " thousand", 1e6: " million", 1e9: " billion"}.get(multiple_of(scale), "")
    unit = found["unit"] or ("" if word or currency else scale or "")
    sign = "-" if printed < 0 else "+" * ("+" in found["before"])
    gap = " " * ((len(unit) > 1 and cell.endswith(f" {unit}")) or (len(unit) > 1 and unit == scale))
    return f"{sign}{currency[0] if currency else ''}{found['digits']}{word}{gap}{unit}"
