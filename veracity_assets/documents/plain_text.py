"""A sentence without its markup, as models and checks read it."""

import re
import unicodedata

from veracity_assets.documents.layouts.marks import raised

MARKER = r"(?:[-*+\u2022>]|\d{1,2}[.)]|#{1,6})[ \t]+"
LINE_MARKER = re.compile(rf"^[ \t]*(?:{MARKER})+", re.M)
EMPHASIS = re.compile(r"[*`]+|(?<!\w)_+|(?<!_)_+(?!\w)")
RAISED = re.compile(r"[\u207a\u207b]?[\u00b9\u00b2\u00b3\u2070\u2074-\u2079]+")
FOOTNOTE = re.compile(
    r"\[\^\w{1,9}\]|(?: ?\[\^?\d{1,3}(?:[,\u2013-] ?\d{1,3}){0,9}\]){1,20}(?=[.,;]|\s*$|\s+[A-Z])"
)
INVISIBLE = re.compile(r"[\u00ad\u200b-\u200f\u2060\ufeff]")
PLAIN_MARKS = str.maketrans("\u2018\u2019\u201c\u201d\u2212\u2011\u2044", "''\"\"--/")


def plain(sentence: str) -> str:
    """A sentence for models and checks to read: on one line, without markup or footnote marks."""
    spaced = re.sub(r"(?<=\d)(?=[\u00bc-\u00be])", " ", INVISIBLE.sub("", sentence))
    text = unicodedata.normalize("NFKC", RAISED.sub(_lowered, spaced)).translate(PLAIN_MARKS)
    return FOOTNOTE.sub("", " ".join(EMPHASIS.sub("", LINE_MARKER.sub("", text)).split()))


def _lowered(found: re.Match[str]) -> str:
    """Normalising alone would make ten to the sixth 106."""
    before = found.string[max(0, found.start() - 8) : found.start()]
    return raised(unicodedata.normalize("NFKC", found[0]), before)
