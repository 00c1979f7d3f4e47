"""How a text's units depend on one another: numbered lists, and lines that introduce others."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from veracity_assets.documents.sentences import Span

ORDINAL = re.compile(
    r"[-+\u2022#>*_\s]*(?:step\s+(?P<step>\d{1,3}\b|[a-z]{3,6}(?=[*_]*[:.]))"
    r"|\(?(?P<number>\d{1,3})(?:[.):][*_]*(?!\d)| [-\u2013\u2014] (?!\d)|\ufe0f?\u20e3)"
    r"|\(?(?P<letter>[a-z]|[ivx]{2,4})[.)][*_]*\s)",
    re.I,
)
FIRST_ORDINALS = ("0", "1", "one", "a", "i")
BULLET = re.compile(r"[>\s]*(?:[-*+\u2013\u2022\u00b7\u25aa\u25cf]\s|\|)")
ANNOUNCES = re.compile(r":[*_ \t\r]*$|^(\*\*|__)[^\n]*[^.!?\n]\1[ \t\r]*$", re.M)


@dataclass
class Place:
    lead_in: int | None = None
    """The position of the unit that this one cannot be read without."""
    numbered_list: int | None = None
    """The position of the first unit of the numbered list that it is in."""


@dataclass
class _OpenList:
    indent: int
    style: str
    lead_in: int | None
    item: int
    """The position of its latest item's first unit."""


def outline(text: str, units: Sequence[Span]) -> list[Place]:
    """`units` cover the text, in order."""
    places = [Place() for _ in units]
    lists: list[_OpenList] = []  # the outermost first
    numbered: dict[tuple[int, str], int] = {}  # where each indent and style's latest list starts
    announcer: int | None = None
    for at, unit in enumerate(units):
        words, before = unit.of(text), units[at - 1].of(text) if at else "\n"
        gap = before[len(before.rstrip()) :] + words[: len(words) - len(words.lstrip())]
        indent = len(gap.rpartition("\n")[2].expandtabs(4))
        if marks := len(words.lstrip()) - len(words.lstrip().lstrip("#")):
            indent = marks - 7  # all that stands under a heading is inside it
        is_announced = bool(ANNOUNCES.search(before))
        ordinal = ORDINAL.match(words)
        if ordinal or ("\n" in gap and BULLET.match(words)):
            style = (ordinal.lastgroup or "") if ordinal else "row" if "|" in words else "bullet"
            indent = indent if "\n" in gap else 0
            same = _continued(lists, indent, style)
            if same and not (is_announced and same.item != at - 1):
                same.item = at
            else:
                lists.append(same := _OpenList(indent, style, at - 1 if at else None, at))
                if ordinal and ordinal[style].casefold() in FIRST_ORDINALS:
                    numbered[indent, style] = at
            places[at].lead_in = same.lead_in
            if len(lists) > 1:
                places[at].numbered_list = places[lists[-2].item].numbered_list
            if ordinal:
                _join(places, numbered.setdefault((indent, style), at), at)
            elif style == "row" and not (at and "|" in before):
                same.lead_in = at  # the header
            announcer = None
            continue
        starts_a_block = gap.count("\n") > 1 or marks
        if "\n" in gap and (ANNOUNCES.search(words) or (starts_a_block and not is_announced)):
            lists[:], announcer = [outer for outer in lists if outer.indent < indent], None
        if is_announced:
            announcer = at - 1
        if lists:
            places[at].numbered_list = places[lists[-1].item].numbered_list
        places[at].lead_in = lists[-1].item if lists and announcer is None else announcer
    return places


def _continued(lists: list[_OpenList], indent: int, style: str) -> _OpenList | None:
    """The open list that an item with this indent and style continues. Closes nested lists."""
    while lists and lists[-1].indent > indent:
        lists.pop()
    for depth, open_list in reversed(list(enumerate(lists))):
        if (open_list.indent, open_list.style) == (indent, style):
            del lists[depth + 1 :]
            return open_list
    return None


def _join(places: Sequence[Place], first: int, last: int) -> None:
    """Mark everything between two items of a numbered list as part of that list."""
    start = first if (known := places[first].numbered_list) is None else known
    for place in places[first : last + 1]:
        place.numbered_list = start
