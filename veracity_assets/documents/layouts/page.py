"""All visible text of an HTML page, including its small print."""

import re
from collections.abc import Iterator
from typing import Any

import lxml.html

from veracity_assets.documents.headings import BOLD
from veracity_assets.documents.layouts import marks

BLOCKS = frozenset(
    """address article aside blockquote body caption center dd details div dl dt figcaption figure
    footer form h1 h2 h3 h4 h5 h6 header hr li main nav ol p pre section summary table tbody td
    tfoot th thead tr ul""".split()  # noqa: SIM905
)
UNSEEN = "//head | //script | //style | //template | //*[@hidden] | //comment()"
HIDDEN = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*hidden|font-size\s*:\s*0\w*\s*(;|$)", re.I
)


def page_text(page: str) -> str:
    parser = lxml.html.HTMLParser(encoding="utf-8")
    root = lxml.html.document_fromstring(page.encode(), parser)
    hidden = [node for node in root.xpath("//body//*[@style]") if HIDDEN.search(node.get("style"))]
    for element in [*root.xpath(UNSEEN), *hidden]:
        if element.getparent() is not None:
            element.drop_tree()
    return marks.joined(_blocks(root))


def _blocks(element: Any) -> Iterator[str]:
    if element.tag in ("hr", "footer"):
        yield marks.RULE
    if re.fullmatch(r"h[1-6]", element.tag):
        yield marks.heading(words, int(element.tag[1])) if (words := _words(element)) else ""
    elif element.tag == "tr" and _is_data(element):
        yield marks.CELL_GAP.join(_words(cell).replace("\n", " ") for cell in element)
    elif _is_bold(element) and marks.could_be_heading(_words(element)):
        yield marks.heading(_words(element), BOLD)
    else:
        text = _mark_of(element) + _flowed(element.text, element)
        for child in element:
            if child.tag in BLOCKS or _has_blocks(child):
                yield text
                yield from _blocks(child)
                text = ""
            else:
                text += _inline(child)
            text += _flowed(child.tail, element)
        yield text


def _is_data(row: Any) -> bool:
    """Whether a row holds data. Emails also use tables for layout, with paragraphs in cells."""
    return len(row) > 1 and all(sum(x.tag in BLOCKS for x in cell.iter()) <= 2 for cell in row)


def _is_bold(element: Any) -> bool:
    bold = "".join(node.text_content() for node in element if node.tag in ("b", "strong")).strip()
    return element.tag != "li" and bool(bold) and bold == element.text_content().strip()


def _has_blocks(element: Any) -> bool:
    return any(child.tag in BLOCKS for child in element.iterdescendants())


def _mark_of(element: Any) -> str:
    """The footnote mark for a list item that is the target of a link, or else an empty string."""
    if element.tag != "li" or not element.get("id"):
        return ""
    links = element.xpath("//a[@href = $target]", target=f"#{element.get('id')}")
    return f"{marks.raised(links[0].text_content())} " if links else ""


def _words(element: Any) -> str:
    return _inline(element).strip()


def _inline(element: Any) -> str:
    if element.tag == "br":
        return "\n"
    parts = (_inline(child) + _flowed(child.tail, element) for child in element)
    text = _flowed(element.text, element) + "".join(parts)
    return marks.raised(text) if element.tag == "sup" else text


def _flowed(text: str | None, parent: Any) -> str:
    return (text or "") if parent.tag == "pre" else re.sub(r"\s+", " ", text or "")
