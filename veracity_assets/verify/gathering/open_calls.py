"""An upper bound on the calls that a rehearsal left open."""

import polars as pl

from veracity_assets.models.lineup import Panel
from veracity_assets.project.dials import GatheringDials

CALLS_PER_JUDGMENT = 2


def open_calls(
    searches: pl.DataFrame,
    directness: pl.DataFrame,
    direction: pl.DataFrame,
    panel: Panel,
    dials: GatheringDials,
) -> int:
    """Every missing answer, and every answer about the items that a missing search may bring."""
    failed = pl.col("status") == "failed"
    room = {1: dials.results_per_query, 2: dials.second_pass_items}
    items = sum(
        min(room[number], dials.max_pool_size)
        for number in searches.filter(failed)["retrieval_pass"]
    )
    missing = directness.filter(failed).height + direction.filter(failed).height
    return missing + items * len(panel.judges) * CALLS_PER_JUDGMENT
