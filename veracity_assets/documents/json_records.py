"""What a JSON text states: its fields under their keys, each with its place in the text."""

import calendar
import json
import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

from veracity_assets.documents.sentences import Span, sentence_spans

TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[\[\]{}]|[^\s,:\[\]{}"]+')
ESCAPE = re.compile(r"\\(?:u.{4}|.)")
LITERALS: dict[object, str] = {True: "yes", False: "no", None: "not stated"}
NAMES = ("name", "title")
PROSE_CHARS, FIELDS_CHARS, DEEPEST = 100, 160, 50


class Field(NamedTuple):
    span: Span
    words: str
    subject: str | None
    """The `name` or `title` of the record that it is in."""


class _Node(NamedTuple):
    span: Span
    value: Any
    """A scalar; or for an object or an array, its (key, node) pairs, with no keys in an array."""


def fields_in(text: str) -> list[Field] | None:
    """None unless the text is an object, or an array. A null is "not stated"."""
    if text.lstrip()[:1] not in ("[", "{"):
        return None
    try:
        json.loads(text)
        tokens = TOKEN.finditer(text)
        return list(_fields(text, _parsed(next(tokens), tokens, 0), "", None))
    except (ValueError, RecursionError):
        return None


def _parsed(token: re.Match[str], rest: Iterator[re.Match[str]], depth: int) -> _Node:
    if token[0] not in ("[", "{"):
        is_a_number = token[0][-1].isdigit()
        return _Node(Span(*token.span()), token[0] if is_a_number else json.loads(token[0]))
    if depth > DEEPEST:
        raise ValueError("it is nested too deeply")
    members = []
    while (first := next(rest))[0] not in ("]", "}"):
        key = json.loads(first[0]) if token[0] == "{" else ""
        node = _parsed(next(rest) if token[0] == "{" else first, rest, depth + 1)
        members.append((key, node._replace(span=Span(first.start(), node.span.end))))
    return _Node(Span(token.start(), first.end()), members)


def _fields(text: str, node: _Node, label: str, subject: str | None) -> Iterator[Field]:
    """Short fields that stand side by side are one statement, as a table's row is."""
    members = [(_words(key), x) for key, x in node.value]
    named = (x.value for key, x in members if key in NAMES and _is_short(x) and x.value)
    subject = str(next(named, subject or "")) or None
    members = [x for x in members if x[0] != "name" or x[1].value != subject or not members[1:]]
    above = ", ".join(filter(None, [subject, label]))
    for is_short, run in groupby(members, lambda member: _is_short(member[1])):
        if is_short:
            stated = _alike([(key, x) for key, x in run if x.value != ""])
            for span, words in _packed(stated):
                yield Field(span, f"{above}: {words}." if above else f"{words}.", subject)
            continue
        for key, member in run:
            if isinstance(member.value, list):
                yield from _fields(text, member, key or label, subject)
            else:
                yield from (Field(*x, subject) for x in _prose(text, member.span, key or label))


def _prose(text: str, member: Span, label: str) -> Iterator[tuple[Span, str]]:
    *_, string = TOKEN.finditer(text, *member)
    start, raw = string.start() + 1, string[0][1:-1]
    masked = ESCAPE.sub(lambda x: "\n\n" if x[0] == "\\n" else "'" * len(x[0]), raw)
    for span in sentence_spans(masked, 600):
        words = ESCAPE.sub(lambda x: json.loads(f'"{x[0]}"'), span.of(raw))
        words = words.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        yield Span(start + span.start, start + span.end), f"{label}: {words}" if label else words


def _alike(members: list[tuple[str, _Node]]) -> list[tuple[Span, str]]:
    """Each with its key; but a week's days that all have one value, as one."""
    if {key for key, _ in members} >= {*calendar.day_name} and len(
        {x.value for _, x in members}
    ) == 1:
        whole = Span(members[0][1].span.start, members[-1][1].span.end)
        return [(whole, _stated("every day, Monday to Sunday, 7 days a week", members[0][1].value))]
    return [(x.span, _stated(key, x.value)) for key, x in members]


def _packed(stated: list[tuple[Span, str]]) -> list[tuple[Span, str]]:
    """Where they take several statements, each repeats the first field, which says whose it is."""
    packs: list[tuple[Span, str]] = []
    for span, words in stated:
        if packs and len(packs[-1][1]) + len(words) < FIELDS_CHARS:
            packs[-1] = Span(packs[-1][0].start, span.end), f"{packs[-1][1]}; {words}"
        else:
            is_a_key = packs and not stated[0][1].endswith(
                tuple(f": {x}" for x in LITERALS.values())
            )
            packs.append((span, f"{stated[0][1]}; {words}" if is_a_key else words))
    return packs


def _is_short(node: _Node) -> bool:
    return not isinstance(node.value, list) and len(str(node.value)) <= PROSE_CHARS


def _stated(key: str, value: object) -> str:
    words = LITERALS[value] if value in LITERALS else str(value).rstrip(".")
    words = words.encode(errors="replace").decode()
    return f"{key}: {words}" if key else words


def _words(key: str) -> str:
    """`OutdoorSeating` and `outdoor_seating` are both "outdoor seating"."""
    spaced = re.sub(r"_|(?<=[a-z]{2})(?=[A-Z][a-z])", " ", key.encode(errors="replace").decode())
    return spaced if spaced.endswith("day") or spaced.isupper() else spaced.lower()
