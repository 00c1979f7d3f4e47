"""Which of a statement's passages the NLI model reads. It does best with few."""

from collections.abc import Sequence

from veracity_assets.documents.subjects import PRONOUN
from veracity_assets.jobs.ground.checks.clauses import stems_of
from veracity_assets.jobs.ground.framing import own_stems
from veracity_assets.jobs.ground.passages import Row
from veracity_assets.jobs.ground.sources import Source

FEWEST_CHARS, BEST_CHARS = 600, 450


def premise(passages: Sequence[Row], source: Source) -> str:
    """In the source's order. A heading or a cell gets a full stop, to part it from the next."""
    texts = (source.plain(x) for x in sorted(passages, key=lambda x: x["start_char"]))
    return " ".join(text + "." * text[-1:].isalnum() for text in texts)


def fewest(row: Row, part: str | None = None) -> str:
    """The best passage for the statement or a part of it, and those that add to its words."""
    source, left = row["source"], own_stems(part or row["statement"])
    waiting = {at: stems_of(source.plain(x)) for at, x in enumerate(row["passages"])}
    chosen: list[Row] = []
    while waiting and len(chosen) < (2 if part else 3):
        at = max(waiting, key=lambda x: len(waiting[x] & left)) if chosen or part else 0
        found, more = waiting.pop(at), [*chosen, row["passages"][at]]
        if chosen and (found.isdisjoint(left) or _size(more, source) > FEWEST_CHARS):
            break
        chosen, left = more, left - found
    return _in_context(chosen, row)


def best(row: Row) -> str:
    """The best passages that fit, whether or not they share its words."""
    chosen: list[Row] = []
    for passage in row["passages"]:
        if not chosen or _size([*chosen, passage], row["source"]) <= BEST_CHARS:
            chosen.append(passage)
    return _in_context(chosen, row)


def _size(passages: Sequence[Row], source: Source) -> int:
    return sum(len(source.plain(passage)) for passage in passages)


def _in_context(chosen: list[Row], row: Row) -> str:
    """With the sentence that a pronoun in the best refers to. A reviewer's passages stay whole."""
    source = row["source"]
    if chosen[0]["found_by"] == "reviewer":
        return premise(row["passages"], source)
    at = source.sentences["start_char"].search_sorted(chosen[0]["start_char"])
    if at and PRONOUN.match(source.plain(chosen[0])):
        chosen = [*chosen, source.sentences.row(at - 1, named=True)]
    return premise([*{x["start_char"]: x for x in chosen}.values()], source)
