"""Factcheck-Bench: many web sources a claim. The rubric, a majority vote, and what each part adds.

DATA holds benchmark.jsonl.gz. All its passages are one collection, typed by their domains alone.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
from factcheck_converter import convert
from harness import arguments, configure, read_rows, veracity

from veracity_assets.engine.context import ExecutionContext
from veracity_assets.engine.graph import tasks
from veracity_assets.engine.reports.figures import Figure, intervals, mean
from veracity_assets.engine.reports.published import Published
from veracity_assets.engine.views import queryable
from veracity_assets.jobs.verify.dials import Dials
from veracity_assets.jobs.verify.reports.evaluation.metrics import (
    answered,
    of_answers,
    of_confidence,
)
from veracity_assets.jobs.verify.reports.recorded import Recorded
from veracity_assets.jobs.verify.rubric_files import rubric_file
from veracity_assets.jobs.verify.steps.claims import extracted_claims
from veracity_assets.project.ladder import TYPE_RANKS
from veracity_assets.project.project import Project
from veracity_assets.search.terms import terms

RUBRICS = ("locked", "newsroom", "single_source")
SHOWN = ("macro_f1", "accuracy", "coverage", "selective_accuracy")
SHARED_TERMS = 0.8


def show(title: str, figures: dict[str, Figure]) -> None:
    bounds = intervals(figures)
    cells = (
        f"{n} {x.value:.3f} ({bounds[n][0]:.3f} to {bounds[n][1]:.3f})" for n, x in figures.items()
    )
    print(f"{title:32}", *cells, sep="  ", flush=True)


def macro_f1(verdicts: pl.DataFrame) -> Figure:
    return of_answers(answered(verdicts))["macro_f1"]


def gain(one: Figure, other: Figure) -> Figure:
    """On the same resamples, so that the interval is that of the difference."""
    width = one.parts.shape[1]
    parts = np.hstack([one.parts, other.parts])
    return Figure(parts, lambda sums: one.of_sums(sums[:, :width]) - other.of_sums(sums[:, width:]))


def majority_vote(recorded: Recorded, dials: Dials) -> pl.DataFrame:
    evidence = recorded.evidence(dials)
    sums = evidence.judgments.group_by("claim_id").agg(pl.col("direction").sum().sign())
    verdict = pl.col("direction").replace_strict({1: "supported", -1: "refuted"}, default="unclear")
    voted = evidence.claims.join(sums, on="claim_id", how="left", maintain_order="left")
    return voted.with_columns(verdict=verdict)


def without(part: str, recorded: Recorded, dials: Dials) -> pl.DataFrame:
    """Every item a cluster of its own, or every source of the `unknown` type's quality."""
    evidence = recorded.evidence(dials)
    changed = {
        "clusters": evidence.clusters.with_columns(cluster_id="item_id"),
        "judgments": evidence.judgments.with_columns(quality=TYPE_RANKS["unknown"]),
    }
    evidence = replace(evidence, **{part: changed[part]})
    return evidence.verdicts(evidence.leaf_scores(dials), dials)


def compare(project: Project, recorded: Recorded) -> None:
    for rubric in RUBRICS:
        dials = Dials(**rubric_file(project, rubric).stated())
        own, vote = recorded.assessed(dials), majority_vote(recorded, dials)
        for title, verdicts in {rubric: own, "  a vote on its judgments": vote}.items():
            show(title, {name: of_answers(answered(verdicts))[name] for name in SHOWN})
        show(
            "  its confidence", {"selective_brier": of_confidence(answered(own))["selective_brier"]}
        )
        others = {
            "the vote": vote,
            "no clustering": without("clusters", recorded, dials),
            "no ladder": without("judgments", recorded, dials),
        }
        for title, other in others.items():
            show(f"  gain over {title}", {"macro_f1": gain(macro_f1(own), macro_f1(other))})


def extraction(folder: Path) -> None:
    """A claim stands alone if a sentence that was taken has most of its terms."""
    project = Project.load(folder)
    context = ExecutionContext.of(project)
    (task,) = (task for task in tasks(project, ["answers"]) if task.step is extracted_claims)
    extracted = context.compute(task).tables[task.step.name].frame
    taken = dict(extracted.group_by("extracted_from").agg("claim").iter_rows())
    found, whole = [], []
    for claim in read_rows(folder / "claims.jsonl"):
        sentence, own = set(terms(claim["sentence"])), set(terms(claim["claim"]))
        sentences = [set(terms(text)) for text in taken.get(claim["answer"], ())]
        # The benchmark and Veracity may cut a sentence in different places.
        found.append(
            any(len(x & sentence) >= SHARED_TERMS * min(len(x), len(sentence)) for x in sentences)
        )
        whole.append(any(len(x & own) >= SHARED_TERMS * len(own) for x in sentences))
    show(
        f"{extracted.height} extracted",
        {"sentence_taken": mean(found), "stands_alone": mean(whole)},
    )


if __name__ == "__main__":
    given = arguments(__doc__).parse_args()
    convert(given.data / "benchmark.jsonl.gz", given.project)
    one_pass = {"second_pass_items": 0, "polarity_sample": 0}
    datasets = {
        "claims": {"input": "claims.jsonl", "collections": ["web"], "dials": one_pass},
        "answers": {"input": "answers.jsonl", "collections": ["web"], "extract": True},
    }
    configure(given.project, collections={"web": {"path": "passages.jsonl"}}, datasets=datasets)
    veracity(given.project, "run", "claims")
    loaded = Project.load(given.project)
    compare(loaded, Recorded(Published(queryable(loaded)), "claims"))
    extraction(given.project)
