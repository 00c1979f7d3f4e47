"""The units that follow or precede a figure, each as a multiple of its dimension's base."""

import re
from typing import NamedTuple


class Measure(NamedTuple):
    dimension: str
    size: float = 1


PERCENT, POINTS = Measure("percent"), Measure("percentage points")
CURRENCY_SIGNS = {
    r"(?:US ?)?\$|USD": "dollars",
    r"\u20ac|EUR": "euros",
    r"\u00a3|GBP": "pounds",
    r"\u00a5|JPY": "yen",
    r"\u20b9|INR|Rs\.?": "rupees",
    r"CA?\$|CAD": "Canadian dollars",
    r"AU?\$|AUD": "Australian dollars",
    "CHF": "francs",
    "CNY|RMB": "yuan",
}
PREFIXES = ("k", "kilo"), ("M", "mega"), ("G", "giga"), ("T", "tera")
SPELLINGS: dict[str, Measure] = {
    r"(?:percentage|percent|%)[ -]points?|pp|ppts?": POINTS,
    r"basis[ -]points?|bps?": Measure(POINTS.dimension, 0.01),
    r"%|per ?cent|pct": PERCENT,
    r"(?:US |U\.S\. )?dollars?": Measure("dollars"),
    r"cents?": Measure("dollars", 0.01),
    r"pence|(?<=\d)p(?!\.m)": Measure("pounds", 0.01),
    **{
        f"{name.removesuffix('s')}s?|{sign}": Measure(name) for sign, name in CURRENCY_SIGNS.items()
    },
    r"km/h|kph|kilomet(?:er|re)s (?:per|an) hour": Measure("speed"),
    r"mph|miles (?:per|an) hour": Measure("speed", 1.609344),
    r"km\^?2|(?:square|sq\.?) (?:km|kilomet(?:er|re)s?)": Measure("area", 1e6),
    r"m\^?2|(?:square|sq\.?) (?:m|met(?:er|re)s?)": Measure("area"),
    r"(?:square|sq\.?) (?:mi|miles?)": Measure("area", 2_589_988.11),
    r"(?:square|sq\.?) (?:ft|feet|foot)": Measure("area", 0.09290304),
    r"ha|hectares?": Measure("area", 1e4),
    r"acres?": Measure("area", 4046.8564224),
    r"km|kilomet(?:er|re)s?": Measure("length", 1e3),
    r"m|met(?:er|re)s?": Measure("length"),
    r"cm|centimet(?:er|re)s?": Measure("length", 0.01),
    r"mm|millimet(?:er|re)s?": Measure("length", 0.001),
    r"mi|miles?": Measure("length", 1609.344),
    r"yards?": Measure("length", 0.9144),
    r"ft|feet|foot": Measure("length", 0.3048),
    r"inch(?:es)?": Measure("length", 0.0254),
    r"(?:metric )?ton(?:ne)?s?": Measure("mass", 1e6),
    r"kg|kilo(?:gram)?s?": Measure("mass", 1e3),
    r"g|grams?": Measure("mass"),
    r"mg|milligrams?": Measure("mass", 1e-3),
    r"mcg|\u03bcg|micrograms?": Measure("mass", 1e-6),
    r"lbs?": Measure("pounds"),
    r"oz|ounces?": Measure("mass", 28.349523125),
    r"l|lit(?:er|re)s?": Measure("volume"),
    r"ml|millilit(?:er|re)s?": Measure("volume", 1e-3),
    r"gallons?": Measure("volume", 3.785411784),
    r"\u00b0 ?C|(?:degrees? )?(?:celsius|centigrade)|degrees? C": Measure("Celsius"),
    r"\u00b0 ?F|(?:degrees? )?fahrenheit|degrees? F": Measure("Fahrenheit"),
    r"ms|milliseconds?": Measure("time", 1e-3),
    r"secs?|seconds?": Measure("time"),
    r"mins?|minutes?": Measure("time", 60),
    r"h|hrs?|hours?": Measure("time", 3600),
    r"days?": Measure("time", 86_400),
    r"weeks?": Measure("time", 604_800),
    r"months?": Measure("time", 2_629_800),
    r"years?|yrs?": Measure("time", 31_557_600),
    r"decades?": Measure("time", 315_576_000),
    r"centur(?:y|ies)": Measure("time", 3_155_760_000),
    r"a\.?m\.?": Measure("morning"),
    r"p\.?m\.?": Measure("afternoon"),
    **{
        f"(?-i:{letter}b(?:it)?)(?:ps)?|{letter.lower()}bps(?<!(?-i:B)ps)|{prefix}bits?": Measure(
            "bit", 1000**power
        )
        for power, (letter, prefix) in enumerate(PREFIXES, 1)
    },
    **{
        f"{letter}{symbol}|{prefix}{name}s?": Measure(name, 1000**power)
        for symbol, name in [("Wh", "watt[ -]hour"), ("W", "watt"), ("B", "byte")]
        for power, (letter, prefix) in enumerate(PREFIXES, 1)
    },
}
AFTER = re.compile(rf"[ -]?(?:{'|'.join(f'({unit})' for unit in SPELLINGS)})(?![^\W_])", re.I)
BEFORE = re.compile(rf"(?<![A-Za-z])(?:{'|'.join(f'({sign})' for sign in CURRENCY_SIGNS)}) ?$")


def measure_after(sentence: str, at: int) -> tuple[Measure, int] | None:
    """The unit that starts at `at`, and where it ends."""
    found = AFTER.match(sentence, at)
    return found and ([*SPELLINGS.values()][(found.lastindex or 1) - 1], found.end())


def currency_before(sentence: str, at: int) -> tuple[Measure, int] | None:
    """The currency that ends at `at`, and where it starts."""
    found = BEFORE.search(sentence, max(0, at - 5), at)
    names = [*CURRENCY_SIGNS.values()]
    return found and (Measure(names[(found.lastindex or 1) - 1]), found.start())
