"""Choosing the part of a section that the judges will see."""

from veracity_assets.documents.sentences import Span, line_spans, sentence_spans
from veracity_assets.search.terms import terms


def excerpt_span(text: str, query: str, limit: int) -> Span:
    """The run of whole sentences, within `limit` characters, that has most of the query's terms."""
    if len(text) <= limit:
        return Span(0, len(text))
    wanted = set(terms(query))
    is_tabular = "|\n|" in text
    sentences = line_spans(text, limit) if is_tabular else sentence_spans(text, longest=limit)
    runs = [
        Span(first.start, max(last.end for last in sentences if last.end - first.start <= limit))
        for first in sentences
    ]
    return max(runs, key=lambda run: len(wanted & set(terms(run.of(text)))))
