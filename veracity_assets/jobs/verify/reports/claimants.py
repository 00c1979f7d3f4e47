"""Who made a claim and when, from the input's own columns."""

from contextlib import suppress
from datetime import date
from typing import NamedTuple

from veracity_assets.engine.reports.published import Published
from veracity_assets.jobs.verify.verdicts import CLAIM_VERDICTS
from veracity_assets.store.snapshots import Json


class Attribution(NamedTuple):
    claimant: str | None = None
    claimant_type: str | None = None
    claim_date: str | None = None

    @classmethod
    def of(cls, row: Json) -> "Attribution":
        """A claim without a `claimant` was made by its `speaker`."""
        names = ((row.get(column) or "").strip() for column in ("claimant", "speaker"))
        return cls(next(filter(None, names), None), row.get("claimant_type"), row.get("claim_date"))

    @property
    def day(self) -> date | None:
        """Only where `claim_date` starts with an ISO date. Any other is not guessed at."""
        with suppress(ValueError):
            return date.fromisoformat((self.claim_date or "")[:10])
        return None


def attributions(published: Published, dataset: str) -> dict[str, Attribution]:
    """By claim id. Empty where no input has these columns."""
    columns = "|".join(("claim_id", "speaker", *Attribution._fields))
    query = f"SELECT COLUMNS('^({columns})$') FROM {CLAIM_VERDICTS.name} WHERE dataset = ?"
    rows = published.query(query, dataset)
    stated = rows.iter_rows(named=True) if rows.width > 1 else ()
    return {row["claim_id"]: Attribution.of(row) for row in stated}
