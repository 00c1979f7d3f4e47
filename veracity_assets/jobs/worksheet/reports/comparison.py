"""The rows whose calls differ between two snapshots, or under other placement rules."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from veracity_assets.engine.reports.changes import (
    Settings,
    changes_between,
    dial_changes,
    of_models,
    overview,
)
from veracity_assets.engine.reports.ordering import natural_order
from veracity_assets.engine.reports.published import Published
from veracity_assets.jobs.worksheet.facts import FACTS
from veracity_assets.jobs.worksheet.review_log import DISMISSED, what_changed
from veracity_assets.jobs.worksheet.reviews import ADDED_ROW, IN_FORCE
from veracity_assets.jobs.worksheet.snapshots import WorksheetSnapshot
from veracity_assets.store.snapshots import Json

CALLS = ("disclosure", "horizon")


def rescore(published: Published, dataset: str, values: Mapping[str, object]) -> Json:
    snapshot = WorksheetSnapshot(published.folder(dataset))
    old = snapshot.manifest.rules
    new = old.override(values, "--set")
    then, now = ({rule.item: rule.note for rule in rules.by_kind.values()} for rules in (old, new))
    return {
        "dataset": dataset,
        "dials": dial_changes(values, then, now),
        **_moves(*(_by_claim(snapshot.worksheets(rules)[0]) for rules in (old, new))),
    }


def difference(before: WorksheetSnapshot, after: WorksheetSnapshot) -> Json:
    rows_then, rows, sheets = _with_dismissed(before), _with_dismissed(after), after.worksheets()[1]
    # A piece that went unanswered has lost its calls, and not its claims.
    lost = rows_then.join(sheets.filter(status="unanswered"), on="piece_id", how="semi")
    lost = lost.with_columns(**dict.fromkeys(CALLS, pl.lit("unanswered")))
    old, new = _by_claim(rows_then), _by_claim(rows) | _by_claim(lost)
    changes = changes_between(_settings(before), _settings(after))
    return overview(before.id, after.id, changes, old.keys(), new.keys()) | _moves(old, new)


def _with_dismissed(snapshot: WorksheetSnapshot) -> pl.DataFrame:
    """A dismissed row has `dismissed` for its calls, so that dismissing a gap counts as a flip."""
    (findings, _), key = snapshot.inputs, ("piece_id", "claim_code")
    every = pl.concat([findings.corrected_facts, findings.facts]).unique(key, keep="first")
    dismissals = findings.reviews.filter(subject=DISMISSED, status=IN_FORCE)
    dismissed = every.join(dismissals, on=key, how="semi")
    dismissed = dismissed.with_columns(**dict.fromkeys(CALLS, pl.lit(DISMISSED)))
    return pl.concat([snapshot.worksheets()[0], dismissed], how="diagonal")


def _by_claim(rows: pl.DataFrame) -> dict[str, Json]:
    """Rows by a stable name. An ordinary piece's codes shift on edits, so its labels are used."""
    code = pl.col("claim_code")
    name = pl.when(code.str.contains(f"^(?:C-|{ADDED_ROW})")).then("claim_label").otherwise(code)
    rows = rows.sort(*natural_order("piece_id"), "position")
    named = rows.with_columns(name=pl.col("piece_id") + ": " + name)
    repeat = pl.int_range(pl.len()).over("name")
    unique = pl.when(repeat > 0).then(pl.format("{} ({})", "name", repeat + 1)).otherwise("name")
    return {row["name"]: row for row in named.with_columns(name=unique).iter_rows(named=True)}


def _moves(old: dict[str, Json], new: dict[str, Json]) -> dict[str, Any]:
    shared = [(old[name], row) for name, row in new.items() if name in old]
    moved = [
        {name: now[name] for name in ("piece_id", "claim_code", "claim_label")}
        | {f"{name}_before": then[name] for name in CALLS}
        | {f"{name}_after": now[name] for name in CALLS}
        | {"causes": [f"{x}: {then[x]} \u2192 {now[x]}" for x in FACTS if then[x] != now[x]]}
        for then, now in shared
        if any(then[name] != now[name] for name in CALLS)
    ]
    return {"rows": len(shared), "flips": len(moved), "moved": moved}


def _settings(snapshot: WorksheetSnapshot) -> Settings:
    manifest, reviews = snapshot.manifest, snapshot.inputs[0].reviews.filter(status=IN_FORCE)
    return {
        **{
            ("correction", f"{x['review_id']} of {x['piece_id']} ({x['subject']})"): (
                f"{x['reviewer']} {what_changed(x['subject'], x['value'])}"
            )
            for x in reviews.iter_rows(named=True)
        },
        **{("dial", rule.item): rule.note for rule in manifest.rules.by_kind.values()},
        **of_models(manifest.judges, manifest.embedder, manifest.prompt),
        ("prompt", "checklist"): manifest.wordings,
    }
