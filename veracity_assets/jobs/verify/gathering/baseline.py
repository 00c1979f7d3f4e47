"""The cold baseline: what a judge makes of a claim with no evidence at all."""

import polars as pl

from veracity_assets.jobs.verify.columns import CLAIM_ID, JUDGE
from veracity_assets.models.calls import Calls
from veracity_assets.models.judge import Panel
from veracity_assets.models.question import Question, Request
from veracity_assets.models.replies import Reply, Unit
from veracity_assets.project.prompts import NoHeader, Prompt
from veracity_assets.store.schema import DATASET, FLOAT, SHARE, Column, Table

BASELINES = Table(
    "baselines",
    "One row per claim and chat judge: its answer without evidence. No verdict uses it.",
    key=("claim_id", "judge"),
    public=True,
    columns=(
        DATASET,
        CLAIM_ID,
        JUDGE,
        Column(
            "p",
            FLOAT,
            "The probability that the claim is true. Null if the call failed.",
            True,
            SHARE,
        ),
    ),
)


class Baseline(Reply):
    probability: Unit


BASELINE = Question[Request, Baseline]("baseline", Baseline, tokens=(40, 20), counted_apart=True)


def ask_baseline(
    claims: pl.DataFrame, panel: Panel, prompt: Prompt[NoHeader], calls: Calls
) -> pl.DataFrame:
    asked = claims.filter(pl.col("extraction_failed").is_null())["claim_id", "claim", "as_of"]
    requests = [Request(row.pop("claim_id"), row) for row in asked.to_dicts()]
    return BASELINES.frame(
        {"claim_id": claim_id, "judge": name, "p": reply and reply.probability}
        for name, judge in panel.taking(BASELINE).items()
        for claim_id, reply in zip(
            asked["claim_id"], judge.answer(BASELINE, prompt, requests, calls), strict=True
        )
    )
