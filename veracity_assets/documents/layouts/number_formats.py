"""A number or date of a spreadsheet or chart, as its format code shows it."""

import re
from datetime import date, datetime, time
from decimal import ROUND_HALF_UP, Context, Decimal

CODE = re.compile(r'((?:"[^"]*"|\\.|[^#0?"\\])*)([#0?,]*(?:\.[#0?]*)?,*)(.*)')
CURRENCY = re.compile(r"\[\$([^\]-]*)[^\]]*\]")
UNPRINTED = re.compile(r"\[[^\]]*\]|[_*].")
QUOTED = re.compile(r'"[^"]*"|\\.')


def formatted(value: object, code: str) -> str:
    """`0.125` as `12.5%` under the code `0.0%`. A date is written year first, to be unambiguous."""
    if isinstance(value, datetime) and (value.time() == time() or "h" not in code.lower()):
        value = value.date()
    if isinstance(value, date) and "mmm" in code.lower() and "d" not in code.lower():
        return f"{value:%B %Y}"
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value)
    plain = Decimal(f"{value:.15g}" if isinstance(value, float) else value)
    sections = UNPRINTED.sub("", CURRENCY.sub(r'"\1"', code)).split(";")
    has_own_sign = value < 0 and len(sections) > 1
    found = CODE.fullmatch(sections[has_own_sign])
    is_special = re.search(r"\[[<>=]", code) or re.search(
        r"[#0?]", QUOTED.sub("", found[3] if found else "")
    )
    if not found or not found[2] or is_special:  # General, fractions, exponents and conditions
        return f"{plain:f}"
    before, digits, after = found.groups()
    number = abs(plain) * (100 if "%" in QUOTED.sub("", before + after) else 1)
    number /= 1000 ** (len(digits) - len(digits := digits.rstrip(",")))
    whole, _, decimals = digits.partition(".")
    number = number.quantize(Decimal(10) ** -len(decimals), context=Context(400, ROUND_HALF_UP))
    text = f"{number:,f}" if "," in whole else f"{number:f}".zfill(whole.count("0"))
    shown = re.sub(r'["\\]', "", f"{before}{text}{after}").strip()
    # A negative that only its colour marks still needs a sign.
    return (
        f"-{shown}" if value < 0 and not (has_own_sign and set(shown) & set("(-\u2212")) else shown
    )
