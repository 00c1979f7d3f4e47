"""Finding quantities in a sentence: each one's value, scale, unit and bound."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import text_to_num

from veracity_assets.documents.date_mentions import Date
from veracity_assets.documents.units_of_measure import (
    PERCENT,
    Measure,
    currency_before,
    measure_after,
)

SCALES = {"dozen": 12, "hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9}
SCALES |= {"trillion": 1e12, "lakh": 1e5, "crore": 1e7, "k": 1e3, "mn": 1e6, "bn": 1e9, "tn": 1e12}
SCALES_OF_MONEY = {"m": 1e6, "mm": 1e6, "b": 1e9, "t": 1e12}
FRACTIONS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "tenth": 10}
MULTIPLES = {"twice": 2, "doubled": 2, "tripled": 3, "trebled": 3, "quadrupled": 4}
BOUNDS = {
    "at least": r"at least|no (?:fewer|less) than|a minimum of",
    "at most": r"at most|up to|no more than|a maximum of|as (?:many|much|high) as",
    "over": r"more than|over|above|exceed\w*|in excess of|(?:greater|higher) than|upwards of|>",
    "under": r"(?:less|fewer|lower) than|under|below|<",
    "about": r"about|around|roughly|approximately|nearly|almost|some|close to|estimated|~",
    "exactly": r"exactly|precisely",
}
SIDES = {"at least": 1, "over": 1, "at most": -1, "under": -1}
ROUGHLY = 0.1
"""How far from a figure "about" reaches, as a share of it."""
BOUND = re.compile(rf"(?<!\w)(?:{'|'.join(f'({cues})' for cues in BOUNDS.values())}) ?$", re.I)
BOUND_AFTER = re.compile(r"(\+| or (?:more|over|above|older))| or (?:less|fewer|under|younger)")
DIGITS = re.compile(
    r"(?:(?<![^\s(])-(?=\d)|(?<![A-Za-z\d^])(?<![A-Za-z^]-)|(?<=USD|EUR|GBP))"
    r"(?P<whole>\d{1,3}(?:[, ]\d{3}(?!\d))+|\d+|(?<![\w.])(?=\.\d))(?:\.(?P<decimals>\d+))?"
    r"(?::(?P<minutes>\d\d))?(?:st|nd|rd|th)?"
    r"(?:(?P<times_ten> ?[x\u00d7*] ?10)?\^(?P<power>[-+]?\d{1,2})(?!\d))?"
)
SCALE = re.compile(r"(?P<half> and a half| 1/2)?(?:[ -]?(?P<word>[A-Za-z]+)\b)?")
FRACTION = re.compile(
    r"(?<!first |econd |other )\b(?:(?P<above>a|one|two|three|four|nine)[ -]"
    r"(?P<below>third|quarter|fourth|fifth|tenth)s?(?= of\b|[.,;]|$)|"
    r"(?<!the )(?<!and a )(?:one[ -])?half(?: an?\b)?(?!-))",
    re.I,
)
SHARE = re.compile(r" (?:in|out of)(?: every)? |/")
RANGE = re.compile(r" ?[-\u2013] ?| (?:to|and|or) ")
NO_COUNT = re.compile(
    r"\b[Aa] (?:second|third|fourth|fifth) (?!of\b)\w|(?<=of th)e \w+(?:[,.]| is)"
)
"""As in "a third customer" and "the best of the three"."""
ONE_OF_SOMETHING = re.compile(r"\ban? (?=dozen|hundred|thousand|[mb]illion|decade|century)", re.I)


@dataclass(frozen=True)
class Quantity:
    sentence: str
    start: int
    end: int
    number: float
    """As written, before its scale and unit."""
    step: float = 1
    """The place value of its last significant digit: 100 for 1,200."""
    scale: float = 1
    measure: Measure | None = None
    bound: str | None = None
    is_loose: bool = False
    """True for words such as "one" and "first", which often are not counts."""

    @property
    def text(self) -> str:
        return self.sentence[self.start : self.end].strip()

    @property
    def dimension(self) -> str | None:
        return self.measure and self.measure.dimension

    @property
    def value(self) -> float:
        return self.number * self._factor

    def rounds(self, value: float) -> bool:
        """Whether this could be `value`, rounded."""
        return abs(self.value - value) <= max(self.precision / 2, abs(value) / 200)

    def equals(self, other: "Quantity") -> bool:
        return math.isclose(self.value, other.value) and self.dimension == other.dimension

    def is_same(self, other: "Quantity") -> bool:
        """Equal, but for an omitted unit: a table may state it once, and ages omit "years"."""
        is_bare = not other.measure or (not self.measure and other.dimension != PERCENT.dimension)
        is_alike = math.isclose(self.number * self.scale, other.number * other.scale)
        is_count = not other.measure and re.match(r" [a-z]+s\b", other.sentence[other.end :])
        return self.equals(other) or (is_bare and is_alike and not (self.measure and is_count))

    @property
    def side(self) -> int:
        """1 for a lower bound, -1 for an upper bound, and otherwise 0."""
        return SIDES.get(self.bound or "", 0)

    @property
    def precision(self) -> float:
        """`step`, on the scale of `value`."""
        return self.step * self._factor

    @property
    def _factor(self) -> float:
        return self.scale * (self.measure.size if self.measure else 1)


def quantities_in(sentence: str, dates: Sequence[Date]) -> list[Quantity]:
    """The sentence's quantities, without the numbers inside `dates`."""
    found: list[Quantity] = []
    for number in sorted(_numbers(sentence), key=lambda x: (x.start, -x.end)):
        is_date = any(date.start <= number.start < date.end for date in dates)
        if not is_date and (not found or number.start >= found[-1].end):
            found.append(_with_measure(_with_scale(number)))
    for at, (low, high) in enumerate(pairwise(found)):
        if RANGE.fullmatch(sentence, low.end, high.start) and low.number < high.number:
            scale = high.scale if low.scale == 1 else low.scale
            found[at] = replace(low, scale=scale, measure=low.measure or high.measure)
    return [_with_bound(quantity) for quantity in found]


def shares_in(quantities: Sequence[Quantity]) -> Iterator[Quantity]:
    """Ratios such as "one in five", as percentages."""
    for part, whole in pairwise(quantities):
        if SHARE.fullmatch(part.sentence, part.end, whole.start) and 0 < part.value < whole.value:
            percent = 100 * part.value / whole.value
            yield Quantity(part.sentence, part.start, whole.end, percent, 1, 1, PERCENT, part.bound)


class _Token(text_to_num.Token):  # type: ignore[misc]
    def __init__(self, found: re.Match[str]) -> None:
        self.found = found

    def text(self) -> str:
        return self.found[0].lower()


def _numbers(sentence: str) -> Iterator[Quantity]:
    for found in DIGITS.finditer(sentence):
        whole, decimals = re.sub(r"\D", "", found["whole"]), found["decimals"] or ""
        value = float(f"0{whole}.{decimals}") + int(found["minutes"] or 0) / 60
        step = 10 ** -len(decimals) if decimals else 10 ** (len(whole) - len(whole.rstrip("0")))
        sign = -1 if found[0].startswith("-") else 1
        if found["power"] and len(whole) < 3:
            power = int(found["power"])
            value = value * 10.0**power if found["times_ten"] else value and value**power
            step = step * 10.0**power if found["times_ten"] else 0
        if len(whole) + len(decimals) < 100:
            yield Quantity(sentence, *found.span(), sign * value, step)
    for found in FRACTION.finditer(sentence):
        above = text_to_num.text2num(re.sub("^a$", "one", (found["above"] or "a").lower()), "en")
        share = above / FRACTIONS[(found["below"] or "half").lower()]
        if found[0].lower().endswith((" a", " an")):
            yield Quantity(sentence, *found.span(), share, 0.5)
        else:
            yield Quantity(sentence, *found.span(), 100 * share, 5, measure=PERCENT)
    for found in ONE_OF_SOMETHING.finditer(sentence):
        yield Quantity(sentence, found.start(), found.end() - 1, 1)
    tokens = [_Token(found) for found in re.finditer(r"[^\W\d]+|[^\s-]", sentence)]
    for words in text_to_num.find_numbers(tokens, "en", threshold=0):
        start, end = tokens[words.start].found.start(), tokens[words.end - 1].found.end()
        is_loose = words.value == 1 or bool(NO_COUNT.match(sentence, max(0, start - 2)))
        if tokens[words.start].text().removesuffix("s") not in SCALES:
            step = 10 ** max(0, len(f"{words.value:.0f}") - len(f"{words.value:.0f}".rstrip("0")))
            yield Quantity(sentence, start, end, words.value, step, is_loose=is_loose)
    for token in tokens:
        if token.text() in MULTIPLES:
            yield Quantity(sentence, *token.found.span(), MULTIPLES[token.text()])


def _with_scale(number: Quantity) -> Quantity:
    if currency := currency_before(number.sentence, number.start):
        number = replace(number, measure=currency[0], start=currency[1])
    found = SCALE.match(number.sentence, number.end)
    assert found
    if found["half"]:
        number = replace(number, number=number.number + 0.5, step=0.1, end=found.end("half"))
    # "5m" is a length, but "5m people" and "$5m" are millions.
    before_a_plural = re.match(r" [a-z]+(?:s|ple)\b", found.string[found.end() :])
    is_count = found[0] in ("m", "M") and before_a_plural
    scales = SCALES | SCALES_OF_MONEY if currency or is_count else SCALES
    if scale := scales.get((found["word"] or "").lower()):
        return replace(number, scale=scale, end=found.end(), is_loose=False)
    return number


def _with_measure(number: Quantity) -> Quantity:
    found = measure_after(number.sentence, number.end)
    is_ordinal = re.search(r"(?:st|nd|rd|th)$", number.text)
    if not found or number.measure or is_ordinal:
        return number
    return replace(number, measure=found[0], end=found[1], is_loose=False)


def _with_bound(number: Quantity) -> Quantity:
    if found := BOUND.search(number.sentence, max(0, number.start - 20), number.start):
        is_a_span = found[0].lower() == "over " and number.dimension == "time"
        bound = "about" if is_a_span else [*BOUNDS][(found.lastindex or 1) - 1]
        return replace(number, bound=bound, start=found.start())
    if found := BOUND_AFTER.match(number.sentence, number.end):
        return replace(number, bound="at least" if found[1] else "at most", end=found.end())
    return number
