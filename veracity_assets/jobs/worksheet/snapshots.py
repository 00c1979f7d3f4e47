"""A `worksheet` dataset's snapshot: an entry for each piece, with the facts behind its calls."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

import polars as pl
from pydantic import BaseModel

from veracity_assets.hashing import digest
from veracity_assets.jobs.worksheet.asking import CLAIM_FACTS, READINGS, Readers
from veracity_assets.jobs.worksheet.checklist import Rules, Wordings
from veracity_assets.jobs.worksheet.facts import FACTS
from veracity_assets.jobs.worksheet.reading import PIECES
from veracity_assets.jobs.worksheet.scoring import SCORING_VERSION, make_worksheets
from veracity_assets.store.formats import SNAPSHOT_FORMAT
from veracity_assets.store.history import History
from veracity_assets.store.snapshots import Entry, Json, Mismatch, SnapshotFolder, differences

BY_HASH = ("claim_label", *(f"{name}_quote" for name in FACTS))
"""Columns stored by hash, so that the calls can be checked without the text."""


class Manifest(BaseModel, frozen=True, defer_build=True):
    format: int = SNAPSHOT_FORMAT
    job: str = "worksheet"
    scoring_version: str = SCORING_VERSION
    rules: Rules
    wordings: str
    """A hash of the checklist's kinds, points and examples."""
    judges: dict[str, Json]
    embedder: Json
    prompt: dict[str, str]


def describe_run(rules: Rules, wordings: Wordings, readers: Readers) -> Manifest:
    return Manifest(
        rules=rules,
        wordings=digest(wordings.model_dump(mode="json"))[:16],
        judges=readers.panel.main_models,
        embedder=readers.embedder.model_dump(mode="json"),
        prompt=readers.prompt.on_record,
    )


def snapshot_pieces(
    manifest: Manifest,
    facts: pl.DataFrame,
    readings: pl.DataFrame,
    pieces: pl.DataFrame,
    history: History,
) -> pl.DataFrame:
    numbers = _numbers(*make_worksheets(facts, readings, pieces, manifest.rules))
    entries = {
        name: Entry(
            {"piece_id": name, "piece_ref": ref, "readings": [], "facts": []}, numbers[name], {}
        )
        for name, ref in pieces.select("piece_id", "piece_ref").sort("piece_id").iter_rows()
    }
    for part, frame in {"readings": readings, "facts": facts}.items():
        for row in frame.iter_rows(named=True):
            entry = entries[row.pop("piece_id")]
            entry.inputs[part].append(entry.by_hash(row, BY_HASH))
    return history.take_snapshot(manifest.model_dump(mode="json"), entries)


class WorksheetSnapshot(SnapshotFolder):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.manifest = self.manifest_of("worksheet", Manifest)

    def worksheets(self, rules: Rules | None = None) -> tuple[pl.DataFrame, ...]:
        """Its rows and its pieces, under its own rules or others."""
        entries = {name: self.entry(name) for name in self.index}
        return _computed(entries, rules or self.manifest.rules)

    def reproduce(self) -> list[Mismatch]:
        self.require_scoring(SCORING_VERSION)
        entries, found = self.audit()
        numbers = _numbers(*_computed(entries, self.manifest.rules))
        for name, entry in entries.items():
            if not entry.has_the_words_of(entry.inputs["facts"], BY_HASH):
                found.append(Mismatch(name, "its words were altered or removed"))
            found += [Mismatch(name, x) for x in differences("calls", entry.numbers, numbers[name])]
        return found


def _computed(entries: Mapping[str, Entry], rules: Rules) -> tuple[pl.DataFrame, ...]:
    facts, readings = (
        table.frame(
            entry.in_words(row, BY_HASH) | {"piece_id": name}
            for name, entry in entries.items()
            for row in entry.inputs[part]
        ).drop("dataset")
        for part, table in {"facts": CLAIM_FACTS, "readings": READINGS}.items()
    )
    return make_worksheets(facts, readings, PIECES.frame(x.inputs for x in entries.values()), rules)


def _numbers(rows: pl.DataFrame, sheets: pl.DataFrame) -> dict[str, Json]:
    calls: dict[str, Json] = defaultdict(dict)
    for row in rows.iter_rows(named=True):
        calls[row["piece_id"]][row["claim_code"]] = {x: row[x] for x in ("disclosure", "horizon")}
    return {
        name: {"needs_author_review": flag, "rows": calls[name]}
        for name, flag in sheets.select("piece_id", "needs_author_review").iter_rows()
    }
