"""A `ground` dataset's snapshot: an entry for each text, with all that its verdicts rest on."""

from collections import defaultdict
from collections.abc import Iterable
from math import exp
from pathlib import Path

import polars as pl
from pydantic import BaseModel

from veracity_assets.jobs.ground.checking import OBJECTIONS
from veracity_assets.jobs.ground.decisions import UNIT_REVIEWS
from veracity_assets.jobs.ground.passages import UNIT_EVIDENCE
from veracity_assets.jobs.ground.scoring import SCORING_VERSION, Findings, score_units
from veracity_assets.jobs.ground.serving import serve
from veracity_assets.jobs.ground.settings import SupportHeader
from veracity_assets.jobs.ground.support import UNIT_JUDGMENTS
from veracity_assets.jobs.ground.thresholds import ThresholdSet
from veracity_assets.jobs.ground.units import UNITS
from veracity_assets.models.judge import Panel
from veracity_assets.models.local import LocalModel
from veracity_assets.project.prompts import Prompt
from veracity_assets.store.formats import SNAPSHOT_FORMAT
from veracity_assets.store.history import History
from veracity_assets.store.schema import Table
from veracity_assets.store.snapshots import Entry, Json, Mismatch, SnapshotFolder, differences

OF_FINDINGS = (UNITS, UNIT_JUDGMENTS, OBJECTIONS, UNIT_REVIEWS)
BY_HASH = ("text", "detail", "read_as")
"""Columns stored by hash, so that the numbers can be checked without the text."""
NOT_ON_RECORD = ("reviewer", "reviewed_at", "reason")
"""The review log has these. No verdict depends on them."""
INTERNAL = ("binding", "lack", "exemption", "refuses", "lead_in", "numbered_list", "source_item")
NUMBERS = (
    *("verdict", "auto_verdict", "primary_score", "entailment_forward", "contradiction"),
    *("reason_codes", "served"),
)


class Manifest(BaseModel, frozen=True, defer_build=True):
    format: int = SNAPSHOT_FORMAT
    job: str = "ground"
    scoring_version: str = SCORING_VERSION
    thresholds: ThresholdSet
    judges: dict[str, Json]
    embedder: Json
    prompt: dict[str, str]


def describe_run(
    thresholds: ThresholdSet, panel: Panel, embedder: LocalModel, prompt: Prompt[SupportHeader]
) -> Manifest:
    return Manifest(
        thresholds=thresholds,
        judges=panel.main_models,
        embedder=embedder.model_dump(mode="json"),
        prompt=prompt.on_record,
    )


def as_entries(
    findings: Findings, evidence: pl.DataFrame, scored: pl.DataFrame, thresholds: ThresholdSet
) -> dict[str, Entry]:
    frames = vars(findings) | {UNIT_EVIDENCE.name: evidence}
    entries = {
        text_id: Entry({"text_id": text_id} | {name: [] for name in frames}, numbers, {})
        for text_id, numbers in _numbers(scored, thresholds).items()
    }
    for name, frame in frames.items():
        for row in frame.drop(NOT_ON_RECORD, strict=False).iter_rows(named=True):
            entry = entries[row.pop("text_id")]
            entry.inputs[name].append(entry.by_hash(row, BY_HASH))
    return entries


def snapshot_texts(manifest: Manifest, entries: dict[str, Entry], history: History) -> pl.DataFrame:
    return history.take_snapshot(manifest.model_dump(mode="json"), entries)


def findings_of(entries: Iterable[Entry]) -> Findings:
    rows: dict[Table, list[Json]] = defaultdict(list)
    for inputs, _, _ in entries:
        for table in OF_FINDINGS:
            rows[table] += [row | {"text_id": inputs["text_id"]} for row in inputs[table.name]]
    return Findings(*(table.frame(rows[table]).drop("dataset") for table in OF_FINDINGS))


def units_of(entry: Entry) -> list[Json]:
    """Each unit with its words, numbers, objections, evidence and judgments."""

    stored: dict[tuple[str, str], list[Json]] = defaultdict(list)
    for table in (UNITS, OBJECTIONS, UNIT_EVIDENCE, UNIT_JUDGMENTS):
        for row in entry.inputs[table.name]:
            worded = entry.in_words(row, BY_HASH)
            stored[table.name, worded.pop("unit_id")].append(worded)

    return [
        {"text_id": entry.inputs["text_id"], "unit_id": unit_id}
        | {k: v for k, v in stored[UNITS.name, unit_id][0].items() if k not in INTERNAL}
        | numbers
        | {
            "objections": stored[OBJECTIONS.name, unit_id],
            "evidence": stored[UNIT_EVIDENCE.name, unit_id],
            "judgments": stored[UNIT_JUDGMENTS.name, unit_id],
        }
        for unit_id, numbers in entry.numbers.items()
    ]


class GroundSnapshot(SnapshotFolder):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.manifest = self.manifest_of("ground", Manifest)

    def reproduce(self) -> list[Mismatch]:
        if self.manifest.scoring_version != "1":
            self.require_scoring(SCORING_VERSION)
        (entries, found), thresholds = self.audit(), self.manifest.thresholds
        findings = findings_of(map(self._upgraded, entries.values()))
        numbers = _numbers(score_units(findings, thresholds), thresholds)
        for text_id, entry in entries.items():
            rows = [row for part in entry.inputs.values() if isinstance(part, list) for row in part]
            if not entry.has_the_words_of(rows, BY_HASH):
                found.append(Mismatch(text_id, "its words or its source's were altered or removed"))
            wrong = differences("numbers", entry.numbers, numbers[text_id])
            found += [Mismatch(text_id, problem) for problem in wrong]
        return found

    def _upgraded(self, entry: Entry) -> Entry:
        """Version 1 stored what the built-in judge's faithfulness was computed from."""
        if "scatter" not in entry.inputs:
            return entry
        weight = self.stated["thresholds"]["dials"]["scatter_weight"]
        scatter = {(x["unit_id"], x["sentence"]): x["scatter"] for x in entry.inputs["scatter"]}
        judgments = [dict(row) for row in entry.inputs[UNIT_JUDGMENTS.name]]
        for row in judgments:
            if row["faithfulness"] is None and row["entailment"] is not None:
                sure = min(max(row["entailment"], 1e-9), 1 - 1e-9)
                lift = weight * scatter[row["unit_id"], row["sentence"]]
                row["faithfulness"] = sure / (sure + (1 - sure) * exp(-lift))
        return entry._replace(inputs=entry.inputs | {UNIT_JUDGMENTS.name: judgments})


def _numbers(scored: pl.DataFrame, thresholds: ThresholdSet) -> dict[str, Json]:
    served = pl.col("unit_id").is_in(set(serve(scored, thresholds.serve)["unit_id"]))
    numbers: dict[str, Json] = defaultdict(dict)
    for row in scored.sort("text_id", "position").with_columns(served=served).iter_rows(named=True):
        numbers[row["text_id"]][row["unit_id"]] = {name: row[name] for name in NUMBERS}
    return numbers
