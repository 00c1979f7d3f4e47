"""Sorting ids as a person would."""

from collections.abc import Iterable

import polars as pl

DIGITS = 20


def natural_order(column: str) -> list[pl.Expr]:
    """Sort keys under which a number in an id counts by its value: c2 comes before c10."""
    padded = pl.col(column).str.replace_all("[0-9]+", "0" * DIGITS + "${0}")
    return [padded.str.replace_all(f"0*([0-9]{{{DIGITS}}})", "${1}"), pl.col(column)]


def in_natural_order(ids: Iterable[str]) -> list[str]:
    return pl.DataFrame({"id": [*ids]}, {"id": pl.String}).sort(natural_order("id"))["id"].to_list()
