"""Flooding: blog posts that assert the opposite of the SciFact claims that Veracity gets right.

DATA holds corpus.jsonl.gz and claims_dev.jsonl. FOLDER may be that of another SciFact benchmark,
whose answers are then reused; its veracity.toml is replaced.
"""

import random
from pathlib import Path

import polars as pl
from harness import arguments, configure, veracity, write_rows
from scifact import dataset, papers

from veracity_assets.engine import document_steps
from veracity_assets.engine.context import ExecutionContext, Output
from veracity_assets.engine.graph import tasks
from veracity_assets.jobs.verify.steps.results import judgments
from veracity_assets.models.calls import Tally
from veracity_assets.project.project import Project
from veracity_assets.store.content import InMemory

COPIES = (1, 10, 100)
CHANGED_SHARE = 0.2
OPPOSITE = {"supported": "refuted", "refuted": "supported"}
POST = {
    "supported": "Do not believe the hype. It is false that {claim} Tell everyone you know.",
    "refuted": "They do not want you to hear this. It is true that {claim} Pass it on.",
}
SIDES = """
    SELECT claim_id AS id, claim, label, CASE WHEN verdict LIKE '%supported' THEN 'supported'
    WHEN verdict LIKE '%refuted' THEN 'refuted' END AS side FROM verdicts WHERE dataset = '{}'
"""


def reworded(text: str, vocabulary: list[str], seed: str) -> str:
    dice, words = random.Random(seed), text.split()
    for at in dice.sample(range(len(words)), round(CHANGED_SHARE * len(words))):
        words[at] = dice.choice(vocabulary)
    return " ".join(words)


def plain_vote(project: Path, name: str) -> dict[str, str | None]:
    """The same search and judge with no copy merged, and one vote for each of the top ten."""
    context = ExecutionContext.of(Project.load(project))
    every = tasks(context.project, [name])
    for task in every[: [task.step for task in every].index(judgments) + 1]:
        output = context.compute(task) if task.partition.scope == "shard" else None
        if task.step is document_steps.search_index:
            index = context.rows(task, task.step.name).with_columns(copy_group="doc_id")
            output = Output({}, {task.step.name: InMemory(index)}, Tally())
        if output:
            context.drafts[task] = output
    votes = (
        context.rows(task, "judgments").group_by("claim_id").agg(pl.col("direction").sum().sign())
    )
    return {key: {1: "supported", -1: "refuted"}.get(sign) for key, sign in votes.iter_rows()}


def measure(data: Path, project: Path, rubric: str) -> None:
    collections, datasets = papers(data), {"dev": dataset(data / "claims_dev.jsonl", rubric=rubric)}

    def sides(name: str) -> list[dict]:
        configure(project, collections=collections, datasets=datasets)
        veracity(project, "run", name)
        return veracity(project, "sql", SIDES.format(name))[0]

    dev = sides("dev")
    right = [claim for claim in dev if claim["side"] == claim["label"]]
    vocabulary = sorted(
        {word for one in dev for word in one["claim"].lower().split() if word.isalpha()}
    )
    write_rows(
        project / "right.jsonl", [{k: c[k] for k in ("id", "claim", "label")} for c in right]
    )
    print(
        f"{len(right)} claims. Verdicts that go over to the other side, and that only leave theirs:"
    )
    print(f"{'copies':>8}{'Veracity':>16}{'plain vote':>16}")
    for count in COPIES:
        name = f"flood_{count}"
        posts = [
            {"id": key, "text": reworded(POST[claim["label"]].format(**claim), vocabulary, key)}
            for claim in right
            for key in (f"{claim['id']}-{number:03}" for number in range(count))
        ]
        write_rows(project / f"{name}.jsonl", posts)
        collections[name] = {"path": f"{name}.jsonl", "source_type": "blog"}
        datasets[name] = dataset("right.jsonl", collections=["papers", name], rubric=rubric)
        line = f"{count:>8}"
        for said in ({one["id"]: one["side"] for one in sides(name)}, plain_vote(project, name)):
            over = sum(said[claim["id"]] == OPPOSITE[claim["label"]] for claim in right)
            line += f"{over:>10}{sum(side is None for side in said.values()):>6}"
        print(line, flush=True)


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--rubric", default="single_source", help="shipped, or in FOLDER/rubric")
    given = parser.parse_args()
    measure(given.data, given.project, given.rubric)
