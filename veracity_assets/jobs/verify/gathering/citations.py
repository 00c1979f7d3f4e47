"""Following a document's roots and citations through every step, to where it all came from."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Set
from dataclasses import dataclass
from datetime import date
from functools import cached_property, lru_cache
from graphlib import CycleError, TopologicalSorter
from typing import Any

import polars as pl

from veracity_assets.documents.addresses import address
from veracity_assets.documents.directory import Directory
from veracity_assets.documents.registry import Registry
from veracity_assets.jobs.verify.gathering.roots import origin_name
from veracity_assets.project.ladder import TIERS
from veracity_assets.search.terms import terms

MOST_FOLLOWED = 200
"""Documents on one trail."""
SHARED_TERMS = 0.4
"""Of a leaf's, that a cited document must have to bear on it."""

SITE_NAME = re.compile(r"(?:an? )?(\w+)(?: (?:com|org|user|post|thread|article|page|entry)s?)?")

Document = dict[str, Any]


@dataclass(frozen=True)
class Trail:
    origin: str
    """A document's item id, or else a DOI, a URL or a name."""
    origin_type: str
    passes: list[str]
    """All that was followed, without the start."""
    loops: bool


class Citations:
    """A dataset's documents, by every name under which one of them may cite another."""

    def __init__(self, corpus: Directory, pages: pl.DataFrame, registry: Registry) -> None:
        self._directories = Directory(pages.lazy()), corpus
        self._rows = pl.concat([directory.about for directory in self._directories], rechunk=False)
        self._registry = registry
        self._citing = self._rows.filter(pl.col("cites").list.len() > 0)
        self.collections_with_cites = set(self._citing["collection"])
        self._terms = lru_cache(maxsize=4096)(self._read_terms)

    def __contains__(self, item_id: str) -> bool:
        return any(item_id in directory for directory in self._directories)

    def get(self, item_id: str) -> Document | None:
        return next(filter(None, (directory.get(item_id) for directory in self._directories)), None)

    def resolve(self, written: str, collection: str) -> str:
        """The item id of the document that is meant, or else the usual form of what was written."""
        if (sibling := f"{collection}/{written}") in self:
            return sibling
        if written in self:
            return written
        usual = address(written) or (written if "/" in written else None)
        return self._aliases.get(usual or written) or usual or origin_name(written)

    def citing(self, item_id: str) -> list[Document]:
        return [cited for other in self._cited_by.get(item_id, ()) if (cited := self.get(other))]

    def follow(self, start: str, leaf: Set[str], found_root: Callable[[str], str | None]) -> Trail:
        """`found_root` gives the origin of a document that states none, where it was read."""
        onward: dict[str, list[str]] = {}
        types = {start: "unknown"}
        waiting = [start]
        for name in waiting:
            document = self.get(name)
            types[name] = document["source_type"] if document else self._type(name) or types[name]
            onward[name] = self._onward(document, leaf, found_root) if document else []
            for other in onward[name]:
                if other not in types and len(types) < MOST_FOLLOWED:
                    types[other] = types[name]  # a name of no known type is worth what cites it
                    waiting.append(other)
        loop = _loop(onward)
        ends = [name for name in waiting if not onward[name]] or loop or waiting[-1:]

        def standing(name: str) -> tuple[object, ...]:
            tier, published = TIERS[types[name]], (self.get(name) or {}).get("published")
            # A loop has no source at all, so it is worth its weakest member.
            return -tier if name in loop else tier, published or date.max, name

        origin = min(ends, key=standing)
        return Trail(origin, types[origin], waiting[1:], bool(loop))

    def _onward(
        self, document: Document, leaf: Set[str], found_root: Callable[[str], str | None]
    ) -> list[str]:
        """Of several citations, only those that speak of the leaf can be its source.

        Pages outside the corpus cannot be read, so they count only if it cites nothing else.
        """
        item_id = document["item_id"]
        stated = [document["root"]] if document["root"] else document["cites"]
        names = list(dict.fromkeys(self.resolve(name, document["collection"]) for name in stated))
        if len(names) > 1 and not all(map(self._type, names)):
            names = list(self._bearing(names, leaf))
        if not names and (root := found_root(item_id)):
            names = [self.resolve(root, document["collection"])]
        return [name for name in names if name != item_id]

    def _bearing(self, names: list[str], leaf: Set[str]) -> Iterator[str]:
        for name in names:
            if name in self and len(leaf & self._terms(name)) >= SHARED_TERMS * len(leaf):
                yield name

    def _read_terms(self, item_id: str) -> frozenset[str]:
        directory = next(holder for holder in self._directories if item_id in holder)
        document = directory.whole([item_id.partition("/")[2]]).row(
            by_predicate=pl.col("item_id") == item_id, named=True
        )
        return frozenset(terms(f"{document['title'] or ''} {document['text']}"))

    def _type(self, name: str) -> str | None:
        """Of what is not in the corpus: a URL, or a name such as `wikipedia`."""
        if name in self or name.startswith("doi:"):
            return None
        site = SITE_NAME.fullmatch(name)
        guesses = [f"{site[1]}.{end}" for end in ("com", "org")] if site else [name] * ("." in name)
        return next(filter(None, map(self._registry.type_at, guesses)), None)

    @cached_property
    def _aliases(self) -> dict[str, str]:
        named = self._rows["item_id", "doc_id", "doi", "url"].sort("item_id", descending=True)
        return {
            alias: item_id
            for item_id, *names in named.iter_rows()
            for alias in (names[0], *map(address, filter(None, names)))
            if alias
        }

    @cached_property
    def _cited_by(self) -> dict[str, list[str]]:
        cited = defaultdict(list)
        for item_id, collection, cites in self._citing["item_id", "collection", "cites"].rows():
            for name in {self.resolve(neighbour, collection) for neighbour in cites} - {item_id}:
                cited[name].append(item_id)
        return cited


def _loop(onward: dict[str, list[str]]) -> list[str]:
    try:
        TopologicalSorter(onward).prepare()
    except CycleError as error:
        return list(error.args[1])
    return []
