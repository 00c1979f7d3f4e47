"""Finding a model's quotation in the text that it was taken from."""

from rapidfuzz import fuzz

from veracity_assets.documents.sentences import Span

MIN_SIMILARITY = 92
"""The minimum fuzzy-match score. Models change quotation marks and line breaks as they copy."""


def locate(quotation: str, text: str) -> Span | None:
    if not (wanted := quotation.replace("&lt;", "<").strip()):
        return None
    if (start := text.find(wanted)) >= 0:
        return Span(start, start + len(wanted))
    near = fuzz.partial_ratio_alignment(wanted, text, score_cutoff=MIN_SIMILARITY)
    if near is None or len(wanted) > 1.1 * len(text):
        return None
    return Span(near.dest_start, near.dest_end).trimmed(text)
