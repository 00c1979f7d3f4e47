"""What the changes page shows of two snapshots.

Their rows of `verdict_history` say which claims changed. Only the claims on the page that is shown
are read from the snapshots, for their dates and causes.
"""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from veracity_assets.engine.reports.grading import paired
from veracity_assets.engine.reports.ordering import natural_order
from veracity_assets.errors import VeracityError
from veracity_assets.jobs.verify.reports.causes import setting_changes
from veracity_assets.jobs.verify.reports.comparison import SMALLEST_MOVE, causes_by_claim
from veracity_assets.jobs.verify.reports.evaluation.metrics import answers_of
from veracity_assets.jobs.verify.reports.history_view import VERDICT_HISTORY
from veracity_assets.jobs.verify.snapshots.folder import Snapshot
from veracity_assets.jobs.verify.web import listing
from veracity_assets.store.snapshots import Json
from veracity_assets.web.results import Results

WORDS, NUMBERS = ("verdict", "claim", "rating", "action", "flags"), ("p", "confidence")


@dataclass(frozen=True)
class ChangedClaims:
    """A list whose rows are completed from the snapshots as it is sliced."""

    rows: pl.DataFrame
    before: Snapshot
    after: Snapshot

    def __len__(self) -> int:
        return self.rows.height

    def __getitem__(self, shown: slice) -> list[Json]:
        rows, sides = self.rows[shown].to_dicts(), (self.before, self.after)
        shared = [row["claim_id"] for row in rows if not (row["added"] or row["removed"])]
        old, new = ({key: side.claim(key) for key in shared} for side in sides)
        causes = causes_by_claim(old, new, self.before.manifest, self.after.manifest)
        for row in rows:
            key, only = row["claim_id"], self.before if row["removed"] else self.after
            now = new.get(key) or only.claim(key)
            row["as_of_before"] = old.get(key, now).inputs["as_of"]
            row["as_of_after"], row["causes"] = now.inputs["as_of"], causes.get(key, [])
        return rows


def compare(results: Results, before: Path, after: Path) -> Json:
    first, second = Snapshot(before), Snapshot(after)
    old, new = _published(results, first), _published(results, second)
    graded = paired(answers_of(old), answers_of(new))
    regraded = graded.filter(pl.col("was_right") != pl.col("is_right"))
    rows = (
        _changed(old, new)
        .join(regraded.select("is_right", claim_id="id"), "claim_id", "left", maintain_order="left")
        .join(
            results.kept(listing.claims).select("claim_id", claim_today="claim"),
            "claim_id",
            "left",
            maintain_order="left",
        )
    )
    return {
        "changes": [vars(change) for change in setting_changes(first.manifest, second.manifest)],
        "added": rows.filter("added")["claim_id"],
        "removed": rows.filter("removed")["claim_id"],
        "flips": rows["verdict_changed"].sum(),
        "changed": {name: rows[f"{name}_changed"].sum() for name in (*WORDS, *NUMBERS)},
        "labelled": graded.height,
        "got_right": regraded.filter("is_right")["id"],
        "got_wrong": regraded.filter("was_right")["id"],
        "moved": ChangedClaims(rows, first, second),
        # A snapshot does not say which claims were submitted, so any that has left may be private.
        "moved_for_readers": ChangedClaims(rows.drop_nulls("claim_today"), first, second),
    }


def _published(results: Results, snapshot: Snapshot) -> pl.DataFrame:
    """A snapshot's verdicts, less today's private submissions."""
    query = f"""
        SELECT claim_id, label, computed_verdict, {", ".join((*WORDS, *NUMBERS))}
        FROM {VERDICT_HISTORY.name} WHERE dataset = ? AND snapshot_id = ? AND age = ?
    """
    age = results.history.filter(snapshot_id=snapshot.id)["age"][0]
    rows = results.published.query(query, results.name, snapshot.id, age)
    if rows.is_empty() and snapshot.index:
        raise VeracityError(f"{snapshot.folder} is damaged. `veracity reproduce` says where.")
    return rows.remove(pl.col("claim_id").is_in(list(results.private)))


def _changed(old: pl.DataFrame, new: pl.DataFrame) -> pl.DataFrame:
    """The claims that differ, with each column before and after. The weightiest come first."""
    then, now = (
        side.select("claim_id", pl.col(*WORDS, *NUMBERS).name.suffix(suffix))
        for side, suffix in ((old, "_before"), (new, "_after"))
    )
    added, removed = pl.col("verdict_before").is_null(), pl.col("verdict_after").is_null()
    changed = {f"{x}_changed": _differs(x) & ~added & ~removed for x in (*WORDS, *NUMBERS)}
    first = ("verdict_changed", "added", "removed", *(f"{x}_changed" for x in WORDS[1:]))
    distance = (pl.col("p_after") - pl.col("p_before")).abs().round(9).fill_null(0)
    return (
        then.join(now, on="claim_id", how="full", coalesce=True)
        .with_columns(added=added, removed=removed, **changed)
        .filter(pl.any_horizontal("added", "removed", *changed))
        .sort(*(~pl.col(name) for name in first), -distance, *natural_order("claim_id"))
    )


def _differs(name: str) -> pl.Expr:
    before, after = pl.col(f"{name}_before"), pl.col(f"{name}_after")
    differs = before.ne_missing(after)
    return (
        ((after - before).abs() > SMALLEST_MOVE).fill_null(differs) if name in NUMBERS else differs
    )
