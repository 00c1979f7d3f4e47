"""Checking what needs no reading: that code is in the source, and that citations point there."""

import re
from collections.abc import Iterator, Mapping, Sequence

from veracity_assets.jobs.ground.checks.objection import Objection
from veracity_assets.jobs.ground.checks.reading import Reading

CLEARLY_MORE = 1 / 3


def check_code(code: Sequence[str], source: str) -> Iterator[Objection]:
    """A block's lines must come in the source's order. White space may differ."""
    for block in code:
        at = 0
        for line in block.splitlines():
            pattern = r"\s+".join(map(re.escape, line.removeprefix("$ ").split()))
            if found := re.compile(rf"(?<![\w-]){pattern}(?![\w-]|\.\w)").search(source, at):
                at = found.end()
            else:
                is_a_link = line.startswith(("http://", "https://"))
                yield Objection("LINK_NOT_IN_SOURCE" if is_a_link else "CODE_NOT_IN_SOURCE", line)


def check_citations(
    claim: Reading, cited: Sequence[int], chunks: Mapping[int, Reading], paragraphs: int
) -> Iterator[Objection]:
    """A source without `chunks` may have been numbered by its paragraphs, in any order."""
    known = chunks.keys() or range(paragraphs + 1)
    if chunks and min(cited, default=1) == 0 and 0 not in chunks:
        cited = [number + 1 for number in cited]
    if lacking := [number for number in cited if number not in known]:
        yield from (Objection("CITATION_NOT_FOUND", f"[{number}]") for number in lacking)
    elif cited and chunks:
        has = {number: claim.terms & chunk.terms for number, chunk in chunks.items()}
        own = frozenset().union(*(has[number] for number in cited))
        best = max(has, key=lambda number: len(has[number]))
        more = has[best] - own
        has_a_figure = any(term[0].isdigit() for term in more) and len(has[best]) > len(own)
        if has_a_figure or len(has[best]) - len(own) >= CLEARLY_MORE * (len(claim.terms) or 1):
            yield Objection("CITATION_WRONG", f"it cites {list(cited)}, but is from [{best}]")
