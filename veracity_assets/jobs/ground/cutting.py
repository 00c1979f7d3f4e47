"""Splitting plain text or Markdown into sentences that cover every character."""

import re
from itertools import pairwise

from veracity_assets.documents.never_send import BAR
from veracity_assets.documents.plain_text import EMPHASIS, LINE_MARKER, MARKER, plain
from veracity_assets.documents.sentences import Span, sentence_spans

LONGEST_SENTENCE = 600
BLOCK_START = re.compile(rf"^(?=[ \t]*(?:{MARKER}|\|))|^#{{1,6}} .*\n", re.M)
ITEM_BEFORE_A_LABEL = re.compile(
    rf"^[ \t]*{MARKER}.*\n(?=(?:[*_]*[A-Z].*:|\*\*.*\*\*)[*_ \t\r]*$)", re.M
)
"""A line such as "Causes:" opens the next list, and is no part of the item above it."""
FENCED = re.compile(
    r"^[ \t]*(?P<fence>`{3,}|~{3,})[^`\n]*\n(?P<code>.*?)(?:^[ \t]*(?P=fence)[ \t\r]*$|\Z)",
    re.M | re.S,
)
REASONING = re.compile(r"\A\s*<(think(?:ing)?)>.*?</\1>\s*", re.S)
"""What a model wrote to itself before its answer."""
SHORTENED = re.compile(
    r"(?:(?<=\d [a-z]\. )|(?<=\d [a-z]{2}\. )|(?<=\d [a-z]{3}\. )|(?<=tbsp\. ))[a-z]"
)
"""The words after a unit's full stop, as in "2 tsp. of oil"."""
BLANKED = re.compile(rf"{BAR}(?:[{BAR}\s]*{BAR})?")


def sentences(text: str) -> list[Span]:
    """Sentence spans, trimmed of white space. List items and headings are separate sentences."""
    masked = text
    for markup in (LINE_MARKER, EMPHASIS):
        masked = markup.sub(lambda found: " " * len(found[0]), masked)
    edges = sorted({0, *(found.end() for found in BLOCK_START.finditer(text)), len(text)})
    spans = []
    for start, end in pairwise(edges):
        inner = sentence_spans(masked[start:end], LONGEST_SENTENCE)
        cuts = [_start_of_word(text, start + span.start) for span in inner[1:]]
        cuts = [at for at in cuts if not SHORTENED.match(text, at)]
        spans += [Span(*pair).trimmed(text) for pair in pairwise([start, *cuts, end])]
    return [span for span in spans if any(map(str.isalnum, plain(span.of(text))))]


def covering(text: str) -> list[Span]:
    """Spans that tile the text: each sentence, block or blanked section, with the space after."""
    blocks: list[Span] = []
    for span in sorted(
        Span(*x.span()) for y in (REASONING, FENCED, BLANKED) for x in y.finditer(text)
    ):
        if not blocks or span.start >= blocks[-1].end:
            blocks.append(span)
    bars = dict(blocks)
    ends = (found.end() for found in ITEM_BEFORE_A_LABEL.finditer(text))
    labels = (at for at in ends if not any(x.start < at < x.end for x in blocks))
    starts = []
    for start, end in pairwise(sorted({0, *bars, *bars.values(), *labels, len(text)})):
        inner = [0] if start in bars else [span.start for span in sentences(text[start:end])]
        starts += [start + at for at in inner]
    return [Span(*pair) for pair in pairwise([0, *starts[1:], len(text)])]


def _start_of_word(text: str, at: int) -> int:
    """Move a sentence's start back over any Markdown emphasis that opens it."""
    start = at
    while start and text[start - 1] in "*_`":
        start -= 1
    return start if text[start - 1].isspace() else at
