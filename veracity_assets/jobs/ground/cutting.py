"""Splitting plain text or Markdown into sentences that cover every character."""

import re
import unicodedata
from itertools import pairwise

from veracity_assets.documents.layouts.marks import raised
from veracity_assets.documents.never_send import BAR
from veracity_assets.documents.sentences import Span, sentence_spans

LONGEST_SENTENCE = 600
MARKER = r"(?:[-*+\u2022>]|\d{1,2}[.)]|#{1,6})[ \t]+"
LINE_MARKER = re.compile(rf"^[ \t]*(?:{MARKER})+", re.M)
BLOCK_START = re.compile(rf"^(?=[ \t]*(?:{MARKER}|\|))|^#{{1,6}} .*\n", re.M)
ITEM_BEFORE_A_LABEL = re.compile(
    rf"^[ \t]*{MARKER}.*\n(?=(?:[*_]*[A-Z].*:|\*\*.*\*\*)[*_ \t\r]*$)", re.M
)
"""A line such as "Causes:" opens the next list, and is no part of the item above it."""
BLANKED = re.compile(rf"{BAR}(?:[{BAR}\s]*{BAR})?")
EMPHASIS = re.compile(r"[*`]+|(?<!\w)_+|(?<!_)_+(?!\w)")
RAISED = re.compile(r"[\u207a\u207b]?[\u00b9\u00b2\u00b3\u2070\u2074-\u2079]+")
FOOTNOTE = re.compile(
    r"\[\^\w{1,9}\]|(?: ?\[\^?\d{1,3}(?:[,\u2013-] ?\d{1,3}){0,9}\])+(?=[.,;]|\s*$|\s+[A-Z])"
)
INVISIBLE = re.compile(r"[\u00ad\u200b-\u200f\u2060\ufeff]")
PLAIN_MARKS = str.maketrans("\u2018\u2019\u201c\u201d\u2212\u2011\u2044", "''\"\"--/")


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
        spans += [Span(*pair).trimmed(text) for pair in pairwise([start, *cuts, end])]
    return [span for span in spans if any(map(str.isalnum, plain(span.of(text))))]


def covering(text: str) -> list[Span]:
    """Spans that tile the text: each sentence or blanked section, with the space after it."""
    bars = {found.start(): found.end() for found in BLANKED.finditer(text)}
    labels = (found.end() for found in ITEM_BEFORE_A_LABEL.finditer(text))
    starts = []
    for start, end in pairwise(sorted({0, *bars, *bars.values(), *labels, len(text)})):
        inner = [0] if start in bars else [span.start for span in sentences(text[start:end])]
        starts += [start + at for at in inner]
    return [Span(*pair) for pair in pairwise([0, *starts[1:], len(text)])]


def plain(sentence: str) -> str:
    """A sentence for models and checks to read: on one line, without markup or footnote marks."""
    spaced = re.sub(r"(?<=\d)(?=[\u00bc-\u00be])", " ", INVISIBLE.sub("", sentence))
    text = unicodedata.normalize("NFKC", RAISED.sub(_lowered, spaced)).translate(PLAIN_MARKS)
    return FOOTNOTE.sub("", " ".join(EMPHASIS.sub("", LINE_MARKER.sub("", text)).split()))


def _lowered(found: re.Match[str]) -> str:
    """Normalising alone would make ten to the sixth 106."""
    before = found.string[max(0, found.start() - 8) : found.start()]
    return raised(unicodedata.normalize("NFKC", found[0]), before)


def _start_of_word(text: str, at: int) -> int:
    """Move a sentence's start back over any Markdown emphasis that opens it."""
    start = at
    while start and text[start - 1] in "*_`":
        start -= 1
    return start if text[start - 1].isspace() else at
