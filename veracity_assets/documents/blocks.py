"""A text's structure: headings, paragraphs, list items, notes and tables, as spans of it.

Every reader writes Markdown, so one parser serves all formats, and text that is given directly.
"""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import accumulate, groupby, pairwise
from typing import Any

from veracity_assets.documents.footnotes import definition, pointers
from veracity_assets.documents.sentences import Span
from veracity_assets.documents.table_lines import ENDS_A_SENTENCE, bare_tables

KINDS = HEADING, PARAGRAPH, ITEM, NOTE, TABLE, CODE = (
    *("heading", "paragraph", "item", "note", "table", "code"),
)
UNDER_A_HEADER = re.compile(r"^[^\n|]*\|[^\n]*+\n(?=[^\n]*\|)[ \t|:>]*-[ \t|:-]*$", re.M)
OPENS_A_NOTE = re.compile(r"^(?=\[\^[^\]\s]{1,9}\])", re.M)
NUMBERED_CAPTION = re.compile(r"\W*(?:table|exhibit) \w{1,3}\b", re.I)
EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3})(?=\S)([^*\n]*[^*\s])\1")
LONGEST_CAPTION = 200
GIVES_A_SCALE = re.compile(r"(?=.{,200}$)[^.\d]*\bin \W?(?:thousand|[mb]illion)s\b")
STRUCK = re.compile(
    r"^(?P<fence>```|~~~).*?^(?P=fence)|`[^`\n]+`"
    r"|(?P<struck>(?<!~)~~(?![\s~])(?:(?!\n\n|~~).){1,5000}(?<![\s~])~~(?!~)"
    r"|<(?P<tag>del|s|strike)>(?:(?!<(?P=tag)>).){1,5000}?</(?P=tag)>)",
    re.M | re.S,
)


@dataclass
class Block:
    kind: str
    span: Span
    headings: tuple[str, ...] = ()
    """Those that it stands under, outermost first. A heading's own words come last."""
    lead_in: Span | None = None
    """What introduces an item's list, or the item that it is nested in. A table's caption."""
    mark: str | None = None
    """A note's mark, such as `2` or `*`."""
    notes: list[Span] = field(default_factory=list)
    """The notes that its marks point to."""


def blocks_of(text: str) -> list[Block]:
    if "\n" not in text and not text.startswith("#"):  # most abstracts
        return [Block(PARAGRAPH, Span(0, len(text)).trimmed(text))] if text.strip() else []
    blocks = [x for x in _with_bare_tables(text, _parsed(text)) if x.span.end > x.span.start]
    _link_notes(text, blocks)
    for at, block in enumerate(blocks):
        if block.kind == TABLE:
            block.lead_in = _caption(text, blocks[max(0, at - 2) : at], blocks[at + 1 : at + 3])
    return blocks


def without_struck(text: str) -> str:
    """Blank what Markdown strikes out, which keeps all offsets valid. Code is left as it is."""
    if "~~" not in text and "</" not in text:
        return text
    return STRUCK.sub(lambda x: re.sub(r"[^\n]", " ", x[0]) if x["struck"] else x[0], text)


@cache
def _parser() -> Any:
    """Plain text is often indented, and inline markup is no part of the structure."""
    from markdown_it import MarkdownIt

    return MarkdownIt(options_update={"maxNesting": 100}).disable(
        ["code", "html_block", "reference", "inline", "normalize"]
    )


def _parsed(text: str) -> Iterator[Block]:
    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    path: list[tuple[int, str]] = []
    lead_ins: list[Span | None] = []
    last: Block | None = None
    tokens = _parser().parse(text)
    for token, inner in pairwise([*tokens, *tokens[:1]]):
        first, end = token.map or (0, 0)
        span = Span(starts[first], min(len(text), starts[end])).trimmed(text)
        if token.type == "heading_open" and inner.content and "\n" not in inner.content:
            level = int(token.tag[1])
            path = [*(x for x in path if x[0] < level), (level, inner.content)]
            found = [Block(HEADING, span)]
        elif token.type in ("paragraph_open", "heading_open"):
            found = list(_cut(text, span, lead_ins))
        elif token.type == "fence" and token.info == "csv" and token.content.count("\n") > 1:
            inside = Span(starts[first + 1], starts[first + 1] + len(token.content))
            found = [Block(PARAGRAPH, inside.trimmed(text))]
        elif token.type == "fence":
            found = [Block(CODE, span)]
        else:
            if token.type.endswith("list_open"):
                lead_ins.append(last.span if last and _introduces(text, last, lead_ins) else None)
            elif token.type.endswith("list_close"):
                lead_ins.pop()
            continue
        for last in found:
            last.headings = tuple(words for _, words in path)
            yield last


def _cut(text: str, span: Span, lead_ins: list[Span | None]) -> Iterator[Block]:
    """A table, or a note, may follow other lines with no blank one between."""
    header = UNDER_A_HEADER.search(text, text.rfind("\n", 0, span.start) + 1, span.end)
    end = max(span.start, header.start()) if header else span.end
    notes = (found.start() for found in OPENS_A_NOTE.finditer(text, span.start + 1, end))
    for part in pairwise([span.start, *notes, end]):
        lead_in = lead_ins[-1] if lead_ins else None
        yield Block(ITEM if lead_ins else PARAGRAPH, Span(*part).trimmed(text), lead_in=lead_in)
    if header:
        yield Block(TABLE, Span(end, span.end).trimmed(text))


def _with_bare_tables(text: str, blocks: Iterable[Block]) -> Iterator[Block]:
    """Markdown takes a table with no delimiter row for one paragraph, or for several."""
    for kind, (*run,) in groupby(blocks, lambda block: block.kind):
        whole = Span(run[0].span.start, max(block.span.end for block in run))
        tables = list(bare_tables(text, whole)) if kind == PARAGRAPH else []
        if not tables:
            yield from run
            continue
        starts = [table.start for table in tables]
        others = {
            at
            for x in run
            for at in x.span
            if not (n := bisect(starts, at)) or at > tables[n - 1].end
        }
        for edges in pairwise(sorted({*others, *starts, *(table.end for table in tables)})):
            is_a_table = (n := bisect(starts, edges[0])) and tables[n - 1] == edges
            span = Span(*edges).trimmed(text)
            yield Block(TABLE if is_a_table else PARAGRAPH, span, run[0].headings)


def _introduces(text: str, block: Block, lead_ins: list[Span | None]) -> bool:
    is_open = not ENDS_A_SENTENCE.search(block.span.of(text)[-9:])
    return bool(lead_ins) or (block.kind == PARAGRAPH and is_open)


def _link_notes(text: str, blocks: list[Block]) -> None:
    """A note is the next paragraph that starts with a mark. After a bare number it may be none."""
    waiting: dict[str, list[Block]] = {}
    for block in blocks:
        words = block.span.of(text)
        found = definition(words) if block.kind == PARAGRAPH or words.startswith("* ") else None
        if found and (found.mark in waiting or words.startswith("[^")):
            block.kind, block.mark, block.lead_in = NOTE, found.mark, None
            for pointing in waiting.pop(found.mark, ()):
                pointing.notes.append(block.span)
        elif block.kind != CODE:
            for mark in dict.fromkeys(pointers(EMPHASIS.sub(r"\2", words))):
                waiting.setdefault(mark, []).append(block)


def _caption(text: str, above: list[Block], below: list[Block]) -> Span | None:
    """Up to two short lines over a table that are no sentences, or "Table 3 ..." beside it."""
    span = None
    for block in reversed(above):
        words = block.span.of(text)
        is_label = len(words) <= LONGEST_CAPTION and not ENDS_A_SENTENCE.search(words)
        is_a_headnote = words[0] + words[-1] in ("()", "[]") or GIVES_A_SCALE.match(words)
        if block.kind != PARAGRAPH or not (
            is_label or is_a_headnote or NUMBERED_CAPTION.match(words)
        ):
            break
        span = Span(block.span.start, (span or block.span).end)
    is_the_next_tables = below[1:] and below[1].kind == TABLE
    if not span and below and NUMBERED_CAPTION.match(below[0].span.of(text)):
        return None if is_the_next_tables else below[0].span
    return span
