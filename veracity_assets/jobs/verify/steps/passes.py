"""A gathering pass. An asset graph has no loops, so each pass is a group of assets of its own."""

from functools import partial
from typing import NamedTuple

import polars as pl

from veracity_assets.documents.registry import Registry
from veracity_assets.engine.document_steps import directory, search_index, sections
from veracity_assets.engine.step import CALLS, FOLDER, Derived, Input, Rows, Step
from veracity_assets.jobs.verify.dials import GatheringDials
from veracity_assets.jobs.verify.gathering.aliases import ALIASES, find_aliases
from veracity_assets.jobs.verify.gathering.direction import DIRECTION, ask_direction
from veracity_assets.jobs.verify.gathering.directness import DIRECTNESS, ask_directness
from veracity_assets.jobs.verify.gathering.quality import QUALITY, ask_quality
from veracity_assets.jobs.verify.gathering.results import (
    PASSES,
    RETRIEVAL_RESULTS,
    SEARCHES,
    find_items,
)
from veracity_assets.jobs.verify.gathering.roots import ROOTS, documents_by_item, find_roots
from veracity_assets.jobs.verify.steps import config as s
from veracity_assets.models.calls import Calls
from veracity_assets.search.library import Library
from veracity_assets.search.reach import Reach
from veracity_assets.search.web.pages import WEB_PAGES, WEB_SEARCHES, search_web
from veracity_assets.search.web.result_index import WebResultIndex
from veracity_assets.store.schema import Table

excluded = Derived(lambda reach: reach.exclude_domains, s.REACH)
library = Derived(Library, directory, sections.rows, search_index.rows, excluded, FOLDER)


class Pass(NamedTuple):
    """One pass's tables, or those of several together."""

    queries: Input
    pages: Input
    results: Input
    searches: Input
    quality: Input
    directness: Input
    direction: Input
    roots: Input
    aliases: Input


def gathering_pass(
    number: int,
    queries: Rows,
    leaves: Derived,
    before: Pass | None = None,
    needed: Derived | None = None,
) -> Pass:
    """`before` is the pass whose pools this one adds to."""
    name = PASSES[number - 1]

    def step(made: Derived, *tables: Table, called: str = "", version: str = "1") -> list[Rows]:
        named = [table.named(f"{name}_{table.name}") for table in tables]
        named[0] = tables[0].named(f"{name}_{called}") if called else named[0]
        gathered = Step(
            f"{name}_pass", "shard", tuple(named), made.function, made.inputs, version, needed
        )
        return [Rows(gathered, table) for table in named]

    def earlier(part: str, table: Table) -> Input:
        return getattr(before, part) if before else Derived(table.frame)

    pages, web_searches = step(
        Derived(partial(_search_web, number), queries, s.REACH, s.WEB_REGISTRY, s.GATHERING, CALLS),
        *(WEB_PAGES, WEB_SEARCHES),
    )
    where = library, Derived(WebResultIndex, pages, web_searches), s.SEARCHERS
    pools = leaves, queries, earlier("results", RETRIEVAL_RESULTS)
    results, searches = step(
        Derived(partial(find_items, number), *pools, *where, s.GATHERING, s.KEPT, CALLS),
        *(RETRIEVAL_RESULTS, SEARCHES),
        called="results",
        version="2",
    )
    documents = Derived(documents_by_item, directory, pages, results)
    topics = before.queries if before else queries

    def ask(call: str, who: Input = s.PANEL) -> tuple[Input, ...]:
        return who, s.PROMPTS[call], CALLS

    (quality,) = step(
        Derived(ask_quality, leaves, topics, results, documents, *ask("quality")), QUALITY
    )
    (directness,) = step(Derived(ask_directness, leaves, results, *ask("directness")), DIRECTNESS)
    (direction,) = step(
        Derived(ask_direction, leaves, results, directness, *ask("direction")), DIRECTION
    )
    (roots,) = step(Derived(find_roots, results, documents, s.KEPT, *ask("roots", s.WRITER)), ROOTS)
    (aliases,) = step(
        Derived(find_aliases, earlier("roots", ROOTS), roots, *ask("roots_canon", s.WRITER)),
        ALIASES,
    )
    return Pass(queries, pages, results, searches, quality, directness, direction, roots, aliases)


def _search_web(
    number: int,
    queries: pl.DataFrame,
    reach: Reach,
    registry: Registry,
    dials: GatheringDials,
    calls: Calls,
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The second pass looks further down, past what the pool holds already."""
    limit = dials.results_per_query + (dials.second_pass_items if number == 2 else 0)
    return search_web(sorted(set(queries["query"].drop_nulls())), reach, registry, limit, calls)
