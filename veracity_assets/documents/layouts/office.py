"""What Word and PowerPoint files write alike: equations, charts, diagrams and pictures' sizes."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any

import lxml.etree

from veracity_assets.documents.layouts import marks
from veracity_assets.documents.layouts.grid import Cell, table_text
from veracity_assets.documents.layouts.number_formats import formatted

SMALLEST_PICTURE = 72 * 12_700
"""An inch, in the units of a drawing. A picture with a shorter side is an icon or a logo."""
FORMULAS = {
    "f": "{num}/{den}",
    "sSup": "{e}^{sup}",
    "sSub": "{e}_{sub}",
    "sSubSup": "{e}_{sub}^{sup}",
    "sPre": "_{sub}^{sup} {e}",
    "rad": "{deg}\u221a{e}",
    "nary": "{sign}_{sub}^{sup} {e}",
    "limLow": "{e}_{lim} ",
    "limUpp": "{e}^{lim} ",
    "func": "{fName} {e}",
}
SYMBOL_FONTS = {
    "Symbol": {0x2D: 0x2212, 0x44: 0x394, 0x57: 0x3A9, 0x61: 0x3B1, 0x62: 0x3B2, 0x67: 0x3B3}
    | {
        0x6D: 0xB5,
        0xA3: 0x2264,
        0xB3: 0x2265,
        0xB4: 0xD7,
        0xB7: 0x2022,
        0xB9: 0x2260,
        0xBB: 0x2248,
    },
    "Wingdings": {0xA8: 0x2610, 0xFB: 0x2717, 0xFC: 0x2713, 0xFD: 0x2612, 0xFE: 0x2611},
}
"""The characters that these fonts show for another code, where that changes a meaning."""
UNSEEN_IN_MATH = "*[local-name() = 'rPr']/*[local-name() = 'strike'][not(@*) or @* = '1']"


def name(element: Any) -> str:
    """Its tag without the namespace. A comment has none."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def parsed(xml: bytes) -> Any:
    return lxml.etree.fromstring(xml, lxml.etree.XMLParser(resolve_entities=False))


def in_font(text: str, font: str | None) -> str:
    """What the text shows: in the Symbol font, "mg" is micrograms."""
    if font not in SYMBOL_FONTS:
        return text
    return text.translate({0xF000 + code: code for code in range(256)}).translate(
        SYMBOL_FONTS[font]
    )


def after(before: str, formula: str) -> str:
    """Without the space, two and a half would read as 21/2."""
    return " " * (before[-1:].isalnum() and formula[:1].isalnum()) + formula


def equation(element: Any) -> str:
    """On one line, such as `(a+b)/2` or `10^6`."""
    kind = name(element)
    if kind == "t":
        return str(element.text or "")
    is_struck = kind == "r" and lxml.etree.XPath(UNSEEN_IN_MATH)(element)
    if kind.endswith("Pr") or kind in ("del", "moveFrom") or is_struck:
        return ""
    if kind in FORMULAS:
        parts = dict.fromkeys(("num", "den", "e", "sub", "sup", "deg", "lim", "fName"), "")
        parts |= {name(child): _grouped(equation(child)) for child in element}
        parts["deg"] = parts["deg"] and f"[{parts['deg']}]"
        text = FORMULAS[kind].format(**parts, sign=_sign(element, "chr", "\u222b"))
        return re.sub(r"[_^](?=[ ^])", "", text)
    written = [(equation(child), name(child) in FORMULAS) for child in element]
    texts = [text for text, _ in written if text]
    if kind == "d":
        between = _sign(element, "sepChr", "|").join(texts)
        return f"{_sign(element, 'begChr', '(')}{between}{_sign(element, 'endChr', ')')}"
    if kind in ("m", "mr", "eqArr", "oMathPara"):
        return (", " if kind == "mr" else "; ").join(texts)
    line, follows_formula = "", False
    for text, is_formula in written:
        line += after(line, text) if is_formula or follows_formula else text
        follows_formula = is_formula if text else follows_formula
    return line


def _grouped(text: str) -> str:
    return text if re.fullmatch(r"[-\u2212]?[\d.,]*|[^\W\d]+|\([^()]*\)", text) else f"({text})"


def _sign(element: Any, kind: str, default: str) -> str:
    found = element.find(f"{{*}}{name(element)}Pr/{{*}}{kind}")
    return default if found is None else next(iter(found.values()), default)


def graphic(frame: Any, part: Any) -> Iterator[str]:
    """The blocks of the charts and SmartArt diagrams in a drawing. `part` is its file."""
    for reference in frame.iter("{*}chart", "{*}relIds"):
        keys = [key for attribute, key in reference.items() if attribute.endswith(("}id", "}dm"))]
        root = parsed(part.rels[keys[0]].target_part.blob)
        if name(reference) == "chart":
            yield from _chart(root)
        else:
            texts = (_words(paragraph) for paragraph in root.iter("{*}p"))
            yield from (marks.list_item(text, "-", 0) for text in texts if text)


def _chart(chart: Any) -> Iterator[str]:
    """Its titles, then the values that it plots, with a row for each category."""
    titles = (" ".join(map(_words, x.iter("{*}p", "{*}v"))) for x in chart.iter("{*}title"))
    yield "; ".join(filter(None, titles))
    tables: dict[tuple[tuple[int, str], ...], list[tuple[str, dict[int, str]]]] = {}
    for series in chart.iter("{*}ser"):
        label = " ".join(_words(x) for x in series.iterfind("{*}tx//{*}v"))
        categories, values = _points(series, "cat", "xVal"), _points(series, "val", "yVal")
        categories = categories or {at: str(at + 1) for at in values}
        tables.setdefault(tuple(categories.items()), []).append((label, values))
    for labels, columns in tables.items():
        rows = [["", *(label for label, _ in columns)]]
        rows += [[label, *(values.get(at, "") for _, values in columns)] for at, label in labels]
        yield table_text([[*map(Cell, row)] for row in rows], header_rows=1)


def _points(series: Any, *kinds: str) -> dict[int, str]:
    points: dict[int, str] = {}
    for data in (child for child in series if name(child) in kinds):
        shown = series.find("{*}dLbls/{*}numFmt[@sourceLinked='0']") if "val" in kinds else None
        code = data.findtext(".//{*}formatCode") if shown is None else shown.get("formatCode")
        for level in data.findall(".//{*}lvl") or [data]:
            found = {int(x.get("idx")): _value(x, code) for x in level.iter("{*}pt")}
            group = ""
            for at in sorted(points):  # an outer level names only the first category of a group
                group = found.get(at, group)
                points[at] = f"{group} {points[at]}".strip()
            points = points or found
    return points


def _value(point: Any, code: str | None) -> str:
    text = point.findtext("{*}v") or ""
    try:
        number = float(text)
    except ValueError:
        return text
    if code and re.search(r"yy|mmm|d/m|m/d", code):
        return formatted(date(1899, 12, 30) + timedelta(number), code)
    return formatted(number, code) if code else text


def _words(element: Any) -> str:
    return str(element.text or "".join(x.text or "" for x in element.iter("{*}t"))).strip()
