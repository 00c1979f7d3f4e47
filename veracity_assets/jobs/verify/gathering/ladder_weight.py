"""An item's ladder weight: type rank * source confidence * recency. No model rates these."""

import polars as pl

from veracity_assets.documents.document import VOID
from veracity_assets.project.ladder import Ladder
from veracity_assets.store.schema import FLOAT

DAYS_A_MONTH = 365.25 / 12


def ladder_factors(ladder: Ladder) -> dict[str, pl.Expr]:
    """Over rows of `provenance`. A signal with no data is 1."""
    kind, dials = pl.col("source_type"), ladder.source_confidence

    def by_type(values: dict[str, float]) -> pl.Expr:
        return kind.replace_strict(values, default=None, return_dtype=FLOAT)

    stability = pl.col("status").replace_strict(
        dict.fromkeys(VOID, 0.0) | ladder.stability, default=1.0, return_dtype=FLOAT
    )
    vouched = (pl.col("cited_by") / dials.well_cited).clip(0, 1)
    cross_reference = (dials.uncited + (1 - dials.uncited) * vouched).fill_null(1)
    alignment = dials.misaligned ** pl.col("misaligned").list.len()

    floor = by_type({name: fading.floor for name, fading in ladder.recency.items()})
    months = by_type({name: fading.months for name, fading in ladder.recency.items()})
    faded = (pl.col("age_days") / DAYS_A_MONTH / months).clip(0, 1)
    return {
        "type_rank": by_type(ladder.type_rank),
        "source_confidence": stability * cross_reference * alignment,
        "recency": (1 - (1 - floor) * faded).fill_null(1),
    }


def ladder_weight(ladder: Ladder) -> pl.Expr:
    type_rank, source_confidence, recency = ladder_factors(ladder).values()
    return type_rank * source_confidence * recency
