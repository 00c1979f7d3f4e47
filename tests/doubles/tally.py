"""A toy job. For each word of its input, it counts another dataset's supported claims with it."""

from typing import ClassVar

import polars as pl

from veracity_assets.engine.job import Job
from veracity_assets.engine.step import HISTORY, ConfigInput, Rows, Step
from veracity_assets.jobs.verify.steps.results import verdicts
from veracity_assets.jobs.verify.verdicts import CLAIM_VERDICTS
from veracity_assets.project.settings import Dataset
from veracity_assets.store.formats import SNAPSHOT_FORMAT
from veracity_assets.store.history import SNAPSHOTS
from veracity_assets.store.schema import DATASET, INTEGER, TEXT, Column, Table
from veracity_assets.store.snapshots import Entry

TALLIES = Table(
    "tallies",
    "One row per word.",
    key=("word",),
    public=True,
    columns=(DATASET, Column("word", TEXT, "As given."), Column("n", INTEGER, "Its claims.")),
)
WORDS = ConfigInput(
    lambda project, at: project.path(project.dataset(at.owner).input).read_text().split(),
    lambda words: {"the words": " ".join(words)},
)


class TallySettings(Dataset):
    reads: ClassVar = {"of": "verify"}
    of: str


def count(words, verdicts):
    claims = verdicts.filter(pl.col("verdict") == "supported")["claim"]
    return TALLIES.frame({"word": word, "n": claims.str.contains(word).sum()} for word in words)


def snapshot(rows, history):
    entries = {word: Entry({"word": word, "n": n}, {}, {}) for word, n in rows["word", "n"].rows()}
    return history.take_snapshot({"format": SNAPSHOT_FORMAT, "job": "tally"}, entries)


tallies = Step(
    "tally", "dataset", (TALLIES,), count, (WORDS, Rows(verdicts, CLAIM_VERDICTS, of_dataset="of"))
)
snapshots = Step(
    "tally", "dataset", (SNAPSHOTS,), snapshot, (tallies.rows, HISTORY), alias="tally_snapshots"
)


class Tally(Job):
    name, settings, last_steps, results = "tally", TallySettings, (snapshots,), TALLIES

    def summarize(self, published, dataset):
        return {"words": len(published.table("tallies", dataset))}


JOB = Tally()
