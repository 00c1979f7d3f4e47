"""The blocks of a page that belong to its article. trafilatura decides what is boilerplate.

It flattens tables and superscripts, so its text is not used. Each block is numbered in the page
that it is given, and the numbers that come back say which blocks it kept.
"""

import re
import warnings
from collections import Counter
from datetime import date
from typing import Any

from veracity_assets.documents.document import Document
from veracity_assets.documents.layouts.page import Block, Element, Page

NUMBER = re.compile(r"\u2e3b(\d+)\u2e3b")
LONG_BLOCK = 80
"""trafilatura is trusted on a block of this many characters. It often loses a shorter one."""
DEEPEST = 200
"""Its parser cuts off a page that nests deeper."""
FURNITURE = frozenset(("nav", "aside", "footer", "button", "select", "label", "dialog"))
FURNITURE_CLASS = re.compile(r"advert|breadcrumb|byline|newsletter|related|sharing", re.I)
CONTAINERS = frozenset(("body", "main", "article", "section", "div", "td"))
CAPTIONS = ("caption", "figcaption")
MARK = re.compile(r"\[\^[^\]]+\]")


def stated(html: str) -> Document:
    """The page's title, address, author and date."""
    dates = {"extensive_search": False, "original_date": True}
    found = _trafilatura().extract_metadata(html, date_config=dates)
    published = date.fromisoformat(found.date) if found.date else None
    return Document("", title=found.title, url=found.url, author=found.author, published=published)


def article(page: Page) -> tuple[list[Block], list[Element]]:
    """Its blocks and its pictures."""
    is_deep = any(element.depth > DEEPEST for element in page.elements)
    kept = set() if is_deep else _kept(page)
    if not kept:
        outside = _under(page, {x for x in page.elements if x.node.tag == "nav"})
        blocks = [block for block in page.blocks if block.element not in outside]
        return blocks, [picture for picture in page.pictures if picture not in outside]
    inside = _inside(page, kept)
    kept |= {at for at, x in enumerate(page.blocks) if x.element in inside and _could_be_lost(x)}
    pointed_to = {mark for at in kept for mark in MARK.findall(page.blocks[at].text)}
    blocks = [
        block
        for at, block in enumerate(page.blocks)
        if at in kept or block.text.partition(" ")[0] in pointed_to
    ]
    return blocks, [picture for picture in page.pictures if picture in inside]


def _kept(page: Page) -> set[int]:
    for at, block in enumerate(page.blocks):
        words = max(block.words, key=lambda x: len(x.text) if x.node else 0, default=None)
        if words and words.node:
            words.node.insert_after(f"\u2e3b{at}\u2e3b")
    found = _trafilatura().extract(page.tree.html, include_comments=False) or ""
    return {int(number) for number in NUMBER.findall(found) if int(number) < len(page.blocks)}


def _inside(page: Page, kept: set[int]) -> set[Element]:
    """The elements in the article whose nearest long blocks were mostly kept."""
    balance: Counter[Element] = Counter()
    held: Counter[Element] = Counter()
    for at, block in enumerate(page.blocks):
        held[block.element] += len(block.text) * (at in kept)
        if not _could_be_lost(block) or at in kept:
            is_long = len(block.text) >= LONG_BLOCK
            balance[block.element] += len(block.text) * is_long * (1 if at in kept else -1)
    for element in reversed(page.elements):
        if element.parent:
            balance[element.parent] += balance[element]
            held[element.parent] += held[element]
    most = 0.9 * held[page.elements[0]]
    holders = [x for x in page.elements if held[x] >= most and x.node.tag in CONTAINERS]
    root = next((x for x in reversed(holders) if x.node.tag == "article"), holders[-1])
    inside = {root}
    for element in page.elements:
        is_furniture = _is_furniture(element, has_kept_text=bool(held[element]))
        if element.parent in inside and balance[element] >= 0 and not is_furniture:
            inside.add(element)
    return inside


def _is_furniture(element: Element, *, has_kept_text: bool) -> bool:
    given = element.node.attrs
    is_named = not has_kept_text and FURNITURE_CLASS.search(given.get("class") or "")
    return element.node.tag in FURNITURE or given.get("role") == "navigation" or bool(is_named)


def _could_be_lost(block: Block) -> bool:
    """Whether it is a table or a short block, and not a menu of links."""
    linked = sum(len(words.text) for words in block.words if words.element.is_link)
    share = linked / max(1, sum(len(words.text) for words in block.words))
    if block.is_table:
        return share < 0.75
    return share < 0.6 and (len(block.text) < LONG_BLOCK or block.element.node.tag in CAPTIONS)


def _under(page: Page, tops: set[Element]) -> set[Element]:
    for element in page.elements:
        if element.parent in tops:
            tops.add(element)
    return tops


def _trafilatura() -> Any:
    with warnings.catch_warnings(action="ignore"):  # of a proxy library that it would fetch with
        import trafilatura
    return trafilatura
