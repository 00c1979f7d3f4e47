"""All visible text of an HTML page as Markdown blocks. It does not recurse: pages nest deeply."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from veracity_assets.documents.headings import BOLD
from veracity_assets.documents.layouts import marks
from veracity_assets.documents.layouts.cells import RichCell, data_table

BLOCKS = frozenset(
    """address article aside blockquote body caption center dd details dialog div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main menu nav ol option p
    pre section summary table tbody td tfoot th thead tr ul""".split()  # noqa: SIM905
)
UNSEEN = frozenset(
    """annotation annotation-xml audio datalist del desc head iframe noembed noframes rp rt s script
    strike style template title video""".split()  # noqa: SIM905
)
HIDDEN = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*hidden|text-decoration[\w-]*\s*:[^;]*line-through", re.I
)
RAISED = re.compile(r"vertical-align\s*:\s*super", re.I)
HEAVY = re.compile(r"font-weight\s*:\s*(?:(bold|[6-9]00)|\w)", re.I)
FONT_SIZE = re.compile(r"(?<![\w-])font(?:-size)?\s*:[^;]*?([\d.]+)\s*(em|%)?|font-size\s*:", re.I)
CSS_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.S)
FORMATTING_TAG = re.compile(
    r"<(/?)(?:b|big|code|em|font|i|s|small|strike|strong|tt|u)\b[^<>]*", re.I
)
CONTAINER_TAG = re.compile(r"<(/?)(?:div|span|ul|ol|dl|section|blockquote|center)\b", re.I)
PARAGRAPH_TAG = re.compile(r"<(?:p|li|dd|dt|/div)\b", re.I)
MOST_UNCLOSED, MOST_REOPENED = 20_000, 3_000_000
MATH = {
    "mfrac": ("(", ")/(", ")"),
    "msup": ("", "^(", ")"),
    "msub": ("", "_", " "),
    "msubsup": ("", "_", "^(", ")"),
    "msqrt": ("\u221a(", ")"),
    "mroot": ("(", ")^(1/", ")"),
    "munder": ("", "_(", ")"),
    "munderover": ("", "_(", ")^(", ")"),
    "mtd": ("", " "),
}
"""What is written before, between and after the parts of a MathML element."""
INVISIBLE = re.compile(r"[\u00ad\u034f\u200b\ufeff]|(?<!\w)\u200c")
OWN_MARK = re.compile(r"^(?:(?:\[\^[^\]]*\]|[\^\u2191](?= )|\[\w{1,3}\]) *)+")
"""What a note opens with: its mark again, or links back to the text."""
NUMERATOR = re.compile(r"\[\^(\d+)\](?=[/\u2044]\d)")
DEEPEST_LIST = 8
SMALLEST_PICTURE = 100
ICON = re.compile(r"(?<![a-z])(?:logo|icon|avatar|spacer|pixel)s?(?![a-z])", re.I)


@dataclass(eq=False, slots=True)
class Element:
    """A visible element, and the styles that it inherits."""

    node: LexborNode
    parent: "Element | None" = None
    depth: int = 0
    is_bold: bool = False
    is_link: bool = False
    is_preformatted: bool = False
    has_no_size: bool = False
    heading: int = 0
    lists: int = 0
    item: "Element | None" = None
    """The list item or note that it is in."""
    marker: str = ""
    """What opens that item, until it has been written."""
    number: int = 0
    """For a list, the number of its next item."""
    first_block: int = 0
    rows: list[list[RichCell]] = field(default_factory=list)
    caption: Sequence["Block"] = ()


class Words(NamedTuple):
    text: str
    element: Element
    node: LexborNode | None = None


class Block(NamedTuple):
    text: str
    element: Element
    words: Sequence[Words] = ()
    is_table: bool = False


class Page:
    def __init__(self, html: str, never_send: Sequence[str] = ()) -> None:
        _refuse_tag_soup(html)
        self.tree = LexborHTMLParser(html)
        self.blocks: list[Block] = []
        self.pictures: list[Element] = []
        self.elements: list[Element] = []
        """Each comes after its parent."""
        self._never_send = never_send
        self._styles = dict(_styled(self.tree))
        self._notes: dict[str, str] = {}
        """The mark of each note that has been linked to, by its id."""
        self._line: list[Words] = []
        self._raised: tuple[Element, int] | None = None
        if self.tree.body:
            self._walk(Element(self.tree.body))

    @property
    def text(self) -> str:
        return marks.joined(block.text for block in self.blocks)

    def _walk(self, body: Element) -> None:
        self.elements.append(body)
        stack = [(body, _children(body.node))]
        while stack:
            element, children = stack[-1]
            if (child := next(children, None)) is None:
                self._close(stack.pop()[0])
            elif isinstance(child, str):
                self._line.append(Words(child, element))
            elif child.is_text_node and not element.has_no_size:
                text = child.text_content or ""
                text = text if element.is_preformatted else re.sub(r"\s+", " ", text)
                self._line.append(Words(text, element, child))
            elif child.is_element_node and (inner := self._open(child, element)):
                stack.append((inner, _children(child)))

    def _open(self, node: LexborNode, parent: Element) -> Element | None:
        tag, given = node.tag or "", node.attributes
        style = f"{given.get('style') or ''};{self._styles.get(node.mem_id, '')}"
        is_hidden = tag in UNSEEN or "hidden" in given or HIDDEN.search(style)
        # Wikipedia hides a formula's MathML, and shows a picture of it.
        if is_hidden and "mwe-math-mathml" not in (given.get("class") or ""):
            if (
                tag in ("td", "th")
                and parent.rows
                and "hidden" not in given
                and "none" not in style
            ):
                parent.rows[0].append(_cell(node, []))  # the cells after it keep their columns
            return None
        if tag in BLOCKS:
            self._end_line(parent)
        weight, size = HEAVY.search(style), FONT_SIZE.search(style)
        element = Element(
            node,
            parent,
            parent.depth + 1,
            is_bold=bool(weight[1]) if weight else parent.is_bold or tag in ("b", "strong"),
            is_link=parent.is_link or (tag == "a" and "href" in given),
            is_preformatted=parent.is_preformatted or tag == "pre",
            has_no_size=_has_no_size(size, parent.has_no_size),
            heading=int(tag[1])
            if re.fullmatch(r"h[1-6]", tag)
            else parent.heading * (tag not in BLOCKS or tag == "div"),
            lists=0 if tag == "table" else parent.lists + (tag in ("ul", "ol", "menu")),
            item=None if tag == "table" else parent.item,
            number=_whole_number(given.get("start"), 1),
            first_block=len(self.blocks),
            rows=[[]] if tag == "tr" else [],
        )
        self.elements.append(element)
        note = self._notes.get(given.get("id") or given.get("name") or "#")
        if tag == "li":
            number = _whole_number(given.get("value"), parent.number)
            element.item, parent.number = element, number + 1
            element.marker = f"{number}." if parent.node.tag == "ol" else "-"
        if note and not any(words.text.strip() for words in self._line):
            owner = element if tag in BLOCKS else parent
            owner.item = element.item = owner.item if owner.item and owner.item.marker else owner
            owner.item.marker = note
        if tag in ("hr", "footer"):
            self.blocks.append(Block(marks.RULE, element))
        elif tag == "br":
            self._line.append(Words("\n", element))
        elif tag == "img" and _could_hold_words(node):
            self.pictures.append(element)
        elif not self._raised and tag not in BLOCKS and (tag == "sup" or RAISED.search(style)):
            self._raised = element, len(self._line)
        return element

    def _close(self, element: Element) -> None:
        tag, parent = element.node.tag, element.parent or element
        if self._raised and self._raised[0] is element:
            self._raise(*self._raised)
        if tag in BLOCKS:
            self._end_line(element)
        if tag in ("td", "th") and parent.rows:
            parent.rows[0].append(_cell(element.node, self.blocks[element.first_block :]))
        elif tag in ("tr", "thead", "tbody", "tfoot"):
            parent.rows += element.rows
        elif tag == "caption":
            parent.caption = self.blocks[element.first_block :]
        elif tag == "table":
            self._end_table(element)

    def _raise(self, element: Element, start: int) -> None:
        text = "".join(words.text for words in self._line[start:])
        before = "".join(words.text for words in self._line[max(0, start - 8) : start])
        around = element.parent.node if element.parent else element.node
        links = [x for x in (*element.node.css("a"), around) if "#" in (x.attrs.get("href") or "")]
        if links and text.strip():
            written = "".join(marks.note_mark(x.text()) for x in links if x.text().strip())
            for link in links:
                target = (link.attrs.get("href") or "").partition("#")[2]
                self._notes.setdefault(target, marks.note_mark(link.text()))
        else:
            written = marks.raised(text, before) if text.strip() else text
        self._line[start:] = [Words(written, element)]
        self._raised = None

    def _end_line(self, element: Element) -> None:
        line, self._line, self._raised = self._line, [], None
        text = INVISIBLE.sub("", "".join(words.text for words in line))
        if not (text := NUMERATOR.sub(r" \1", text)).strip():
            return
        if not element.is_preformatted:
            text = re.sub(r" ?\n ?", "\n", re.sub(" +", " ", text))
        seen = [words for words in line if words.text.strip()]
        first, text = seen[0].element, text.strip()
        is_bold = all(words.element.is_bold for words in seen if words.node)
        if first.heading:
            text = marks.heading(text, first.heading)
        elif (item := first.item) and item.marker.startswith("["):
            text, item.marker = f"{item.marker} {OWN_MARK.sub('', text, 1)}", ""
        elif item and item.marker:
            depth = min(max(0, item.lists - 1), DEEPEST_LIST)
            text, item.marker = marks.list_item(text, item.marker, depth), ""
        elif is_bold and first.is_bold and marks.could_be_heading(text):
            text = marks.heading(text, BOLD)
        self.blocks.append(Block(text, element, seen))

    def _end_table(self, table: Element) -> None:
        if text := data_table(table.rows, self._never_send):
            words = [words for block in self.blocks[table.first_block :] for words in block.words]
            caption = [
                x._replace(text=x.text.removeprefix("#" * BOLD + " ")) for x in table.caption
            ]
            self.blocks[table.first_block :] = [*caption, Block(text, table, words, is_table=True)]


def _children(node: LexborNode) -> Iterator[LexborNode | str]:
    if signs := MATH.get(node.tag or ""):
        parts = list(node.iter())
        yield signs[0]
        for at, part in enumerate(parts, 1):
            yield from (part, signs[at] if at < min(len(parts), len(signs) - 1) else "")
        yield signs[-1]
    elif node.tag == "table":  # a footer may be written before the body
        yield from sorted(node.iter(), key=lambda part: part.tag == "tfoot")
    else:
        yield from node.iter(include_text=node.tag not in ("math", "semantics", "mrow", "mstyle"))


def _cell(node: LexborNode, blocks: Sequence[Block]) -> RichCell:
    group = node.parent and node.parent.parent
    is_bold = bool(blocks) and all(x.element.is_bold for b in blocks for x in b.words if x.node)
    rows, columns = (_whole_number(node.attrs.get(name), 1) for name in ("rowspan", "colspan"))
    return RichCell(
        [block.text for block in blocks],
        rows or 9999,  # 0 stands for all the rest
        min(columns or 1, 1000),
        node.tag == "th" or (group is not None and group.tag == "thead") or is_bold,
    )


def _whole_number(written: str | None, default: int) -> int:
    found = re.match(r"\s*(\d{1,9})(?!\d*%)", written or "")
    return int(found[1]) if found else default


def _has_no_size(size: re.Match[str] | None, inherited: bool) -> bool:
    """Emails set a size of 0 on a wrapper, and a real one on the text inside it."""
    if not size:
        return inherited
    return bool(size[1] and not size[1].strip("0.")) or bool(size[2] and inherited)


def _styled(tree: LexborHTMLParser) -> Iterator[tuple[int, str]]:
    """The elements that a style sheet strikes or raises.

    What it hides is still read, because tabs and folded small print are hidden that way.
    """
    sheets = CSS_COMMENT.sub("", "".join(node.text() for node in tree.css("style")))
    for rule in sheets.split("}"):
        head, _, body = rule.rpartition("{")
        style = "text-decoration:line-through" if "line-through" in body else RAISED.search(body)
        with suppress(SelectolaxError):
            for node in tree.css(re.split("[{;]", head)[-1]) if style and head else ():
                yield node.mem_id, style if isinstance(style, str) else "vertical-align:super"


def _could_hold_words(picture: LexborNode) -> bool:
    given = picture.attributes
    styled = re.findall(r"(?<![\w-])(?:width|height)\s*:\s*(\d+)px", given.get("style") or "")
    sides = [given.get("width"), given.get("height"), *styled]
    is_small = any(_whole_number(side, SMALLEST_PICTURE) < SMALLEST_PICTURE for side in sides)
    names = f"{given.get('class')} {given.get('alt')} {(given.get('src') or '')[-80:]}"
    return not is_small and not ICON.search(names) and given.get("aria-hidden") != "true"


def _refuse_tag_soup(html: str) -> None:
    """Parsing takes time by the square of the depth, and reopens formatting in each paragraph."""
    containers = Counter(CONTAINER_TAG.findall(html))
    if containers[""] - containers["/"] > MOST_UNCLOSED:
        raise OverflowError(f"it has over {MOST_UNCLOSED:,} unclosed tags, which is the limit")
    tags = list(FORMATTING_TAG.finditer(html))
    unclosed = min(len({tag[0] for tag in tags}), sum(-1 if tag[1] else 1 for tag in tags))
    if unclosed * len(PARAGRAPH_TAG.findall(html)) > MOST_REOPENED:
        raise OverflowError(
            f"its unclosed tags would make over {MOST_REOPENED:,} elements, which is the limit"
        )
