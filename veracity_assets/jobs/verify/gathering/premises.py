"""What the built-in judge's NLI model reads of an excerpt, in judging and in training alike."""

from collections.abc import Sequence
from textwrap import shorten
from typing import Any

from veracity_assets.documents.sections import with_header
from veracity_assets.documents.statements import statements
from veracity_assets.jobs.verify.gathering.headers import DirectionHeader
from veracity_assets.models.calls import Calls
from veracity_assets.models.local import LocalModel

TITLE_CHARS = 300
"""So that no title leaves the NLI model without room for the quote."""


def premise(title: str | None, quote: str, header: DirectionHeader) -> str:
    title = shorten(title or "", TITLE_CHARS, placeholder="")
    if not header.with_title or title in quote:
        return quote
    return f"{title}{'' if title[-1] in '.?!' else '.'} {quote}"


def sentences_of(excerpt: str) -> list[str]:
    return [statement.words for statement in statements(excerpt)]


def best_sentences(
    items: Sequence[dict[str, Any]],
    name: str,
    model: LocalModel,
    header: DirectionHeader,
    calls: Calls,
) -> dict[int, str]:
    """The NLI model is faster and more often right on a few sentences than on a whole excerpt."""
    count = header.sentences
    sentences = [sentences_of(with_header(item, "excerpt")) for item in items]
    pairs = [
        (item["leaf"], sentence)
        for item, shown in zip(items, sentences, strict=True)
        for sentence in (shown if len(shown) > count else ())
    ]
    replies = dict(zip(pairs, calls.ask(model, pairs, f"{name}: choosing sentences"), strict=True))
    quotes = {}
    for at, (item, shown) in enumerate(zip(items, sentences, strict=True)):
        if len(shown) > count:
            scores = [model.decode(r)[0] for s in shown if (r := replies[item["leaf"], s])]
            if len(scores) < len(shown):
                continue
            best = sorted(range(len(shown)), key=scores.__getitem__, reverse=True)[:count]
            if item["source_type"] in header.with_closing_sentence:
                best.append(len(shown) - 1)
            shown = [shown[position] for position in sorted(set(best))]
        quotes[at] = " ".join(shown)
    return quotes
