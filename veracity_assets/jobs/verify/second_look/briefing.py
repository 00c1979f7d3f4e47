"""A claim's evidence as one request, with numbers by which a reply can cite it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import polars as pl

from veracity_assets.jobs.verify.columns import ITEM, by_claim

MOST_ITEMS = 15
SHOWN = ("title", "source_type", "published", "url", "excerpt")

Item = Mapping[str, Any]


class Briefing:
    def __init__(self, items: Iterable[Item]) -> None:
        """`items` are rows of `retrieval_results`. A document is shown once."""
        distinct: dict[str, Item] = {}
        for item in sorted(items, key=lambda item: (item["rank"], item["leaf_id"])):
            distinct.setdefault(item["item_id"], item)
        self.items = list(distinct.values())[:MOST_ITEMS]

    @property
    def fields(self) -> dict[str, str]:
        """Each item has a tag of its own, so that no excerpt can pose as another."""
        return {
            f"item_{number}": "\n".join(str(item[name]) for name in SHOWN if item[name])
            for number, item in enumerate(self.items, 1)
        }

    def cited(self, numbers: Sequence[int]) -> list[str]:
        """A number that matches nothing is dropped."""
        known = (number for number in dict.fromkeys(numbers) if 1 <= number <= len(self.items))
        return [self.items[number - 1]["item_id"] for number in known]


def briefings(
    claim_ids: Iterable[str], results: pl.DataFrame, judgments: pl.DataFrame
) -> list[Briefing]:
    """Of the items that some judge found on topic."""
    items = by_claim(results.join(judgments.filter(status="ok"), on=ITEM, how="semi"))
    return [Briefing(items[claim_id]) for claim_id in claim_ids]
