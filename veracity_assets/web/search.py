"""Searching what a dataset lists. Case, accents and punctuation make no difference."""

import re

import polars as pl

MOST_TERMS = 12
TERM = re.compile(r'["“«]([^"”»]*)["”»]|(\S+)')
SEARCHED = pl.Schema(
    {
        "id": pl.String,
        "text": pl.String,
        "status": pl.String,
        "as_of": pl.Date,
        "section": pl.String,
    }
)
"""A row that a search can find. `section` is where its own page is, or null if it has none."""


def searched_rows(rows: pl.DataFrame, **columns: str | pl.Expr) -> pl.DataFrame:
    """`rows` as `SEARCHED`. A column that is not given is null."""
    return rows.select(**dict.fromkeys(SEARCHED, pl.lit(None)) | columns).cast(SEARCHED)


def searchable(texts: pl.Series) -> pl.Series:
    bare = texts.str.normalize("NFKD").str.replace_all(r"\p{Mn}", "").str.to_lowercase()
    return bare.str.replace_all(r"[\p{P}\s]+", " ").str.strip_chars()


def with_searched_words(rows: pl.DataFrame, *columns: str) -> pl.DataFrame:
    """Add `searched_words`: these columns, joined and `searchable`."""
    joined = rows.select(pl.concat_str(columns, separator=" ", ignore_nulls=True)).to_series()
    return rows.with_columns(searched_words=searchable(joined))


def matching(query: str) -> list[pl.Expr]:
    """The tests of a `searchable` column `words`. An empty query has none.

    Each word must occur. Words in quotation marks, or joined by a hyphen, must occur together.
    """
    if not query.strip():
        return []
    typed = pl.Series([phrase or word for phrase, word in TERM.findall(query)])
    terms = [term for term in searchable(typed) if term][:MOST_TERMS]
    words = pl.col("words")
    return [words.str.contains(term, literal=True) for term in terms] or [words.is_null()]
