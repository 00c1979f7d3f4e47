"""Building a collection's search index."""

import polars as pl

from veracity_assets.documents.document import DOC_ID
from veracity_assets.models.calls import Calls
from veracity_assets.models.local import LocalModel
from veracity_assets.project.ladder import SELF_PUBLISHED
from veracity_assets.search.copies import copy_groups
from veracity_assets.search.terms import terms
from veracity_assets.store.schema import COLLECTION, TEXT, Column, Table

SEARCH_INDEX = Table(
    "search_index",
    "One row per section: its terms for BM25, its vector, and its document's near-copies.",
    key=("section_id",),
    columns=(
        COLLECTION,
        DOC_ID,
        Column("section_id", TEXT, "The section."),
        Column("copy_group", TEXT, "The smallest doc_id among the near-copies of its document."),
        Column("terms", TEXT, "Stems of its title, heading and text, between spaces."),
        Column("vector", pl.Binary(), "A float16 unit vector; null if that failed.", nullable=True),
    ),
)


def with_context(title: str | None, heading: str | None, text: str) -> str:
    """A passage as the models read it: under its title and heading."""
    return "\n".join(dict.fromkeys(filter(None, [title, heading, text])))


def build_index(
    corpus: pl.DataFrame, sections: pl.DataFrame, embedder: LocalModel, calls: Calls
) -> pl.DataFrame:
    titled = sections.join(corpus.select("doc_id", "title"), on="doc_id", maintain_order="left")
    passages = [with_context(*row) for row in titled.select("title", "heading", "text").iter_rows()]
    vectors = calls.ask(embedder, [(passage,) for passage in passages], "Indexing sections")
    index = titled.with_columns(vector=pl.Series(vectors, dtype=pl.Binary))
    if None in vectors or not vectors:
        return index.with_columns(copy_group="doc_id", terms=pl.lit(""))  # it cannot be searched
    posts = set(corpus.filter(pl.col("source_type").is_in(SELF_PUBLISHED))["doc_id"])
    groups = copy_groups(dict(corpus.select("doc_id", "text").iter_rows()), posts)
    return index.with_columns(
        copy_group=pl.col("doc_id").replace_strict(groups),
        terms=pl.Series([" ".join(terms(passage)) for passage in passages], dtype=pl.String),
    )
