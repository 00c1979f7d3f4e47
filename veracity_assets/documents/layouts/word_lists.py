"""The numbers and bullets of a Word file's lists, which the file does not hold as text."""

import re
from collections import defaultdict
from typing import Any

from docx.oxml.ns import qn

ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}


def setting(element: Any, path: str) -> str | None:
    """The value of a property such as `pPr/pStyle`. One that is merely present is "1"."""
    found = None if element is None else element.find("{*}" + path.replace("/", "/{*}"))
    return None if found is None else str(found.get(qn("w:val"), "1"))


class Lists:
    def __init__(self, numbering: Any) -> None:
        kinds = {x.get(qn("w:abstractNumId")): x for x in numbering if x.tag == qn("w:abstractNum")}
        self._lists = {x.get(qn("w:numId")): x for x in numbering if x.tag == qn("w:num")}
        self._kinds = {
            key: kinds.get(setting(x, "abstractNumId")) for key, x in self._lists.items()
        }
        self._counts: dict[Any, dict[int, int]] = defaultdict(dict)
        self._begun: set[tuple[str, int]] = set()

    def next_label(self, key: str, depth: int) -> str | None:
        """Such as "-", "3.", "2.1" or "(a)". None if the paragraph shows neither kind."""
        level = self._level(key, depth)
        if level is None or setting(level, "numFmt") == "none":
            return None
        if setting(level, "numFmt") == "bullet":
            return "-"
        counts = self._counts[self._kinds[key]]
        restart = setting(self._override(key, depth), "startOverride")
        if restart and (key, depth) not in self._begun:
            counts[depth] = int(restart)
        else:
            counts[depth] = counts[depth] + 1 if depth in counts else self._start(key, depth)
        self._begun.add((key, depth))
        for deeper in [other for other in counts if other > depth]:
            del counts[deeper]

        def number(found: re.Match[str]) -> str:
            at = int(found[1]) - 1
            style = setting(self._level(key, at), "numFmt") or ""
            return _spelled(counts.setdefault(at, self._start(key, at)), style)

        return re.sub(r"%(\d)", number, setting(level, "lvlText") or "").strip() or None

    def _start(self, key: str, depth: int) -> int:
        return int(setting(self._level(key, depth), "start") or 1)

    def _override(self, key: str, depth: int) -> Any:
        return self._lists[key].find(f"{{*}}lvlOverride[@{qn('w:ilvl')}='{depth}']")

    def _level(self, key: str, depth: int) -> Any:
        if (kind := self._kinds.get(key)) is None:
            return None
        path = f".//{{*}}lvl[@{qn('w:ilvl')}='{depth}']"
        return next(iter([*self._lists[key].findall(path), *kind.findall(path)]), None)


def _spelled(number: int, style: str) -> str:
    text = str(number)
    if style.endswith("Letter") and 0 < number <= 26:
        text = chr(ord("a") + number - 1)
    elif style.endswith("Roman") and 0 < number < 4000:
        text = ""
        for letters, size in ROMAN.items():
            times, number = divmod(number, size)
            text += letters * times
    return text.upper() if style.startswith("upper") else text
