"""The advisor reads uncertain and flagged claims, with no new search, and concurs or revises."""

import polars as pl

from veracity_assets.jobs.verify.columns import CLAIM_ID
from veracity_assets.jobs.verify.gathering.frozen import GATE_DIALS
from veracity_assets.jobs.verify.roles import Procedure
from veracity_assets.jobs.verify.scoring.evidence import Evidence
from veracity_assets.jobs.verify.second_look.briefing import briefings
from veracity_assets.jobs.verify.second_look.escalation import gate_cases
from veracity_assets.jobs.verify.trust.assessment import assess
from veracity_assets.jobs.verify.trust.cases import Signals
from veracity_assets.jobs.verify.trust.rating import RATINGS, Rating
from veracity_assets.models.calls import Calls
from veracity_assets.models.question import Question, Request
from veracity_assets.models.replies import Reply
from veracity_assets.project.prompts import NoHeader, Prompt
from veracity_assets.store.schema import DATASET, TEXT, TEXTS, Column, Table

ADVICE = Table(
    "advice",
    "One row per claim that the advisor, a chat judge, reviewed.",
    key=("claim_id",),
    public=True,
    columns=(
        DATASET,
        CLAIM_ID,
        Column(
            "shown_rating",
            TEXT,
            "The rating that it was shown, computed with Veracity's fixed dials.",
            among=RATINGS,
        ),
        Column(
            "outcome", TEXT, "Whether the advisor agreed.", among=("concurs", "revises", "failed")
        ),
        Column("rating", TEXT, "The advisor's rating.", True, among=RATINGS),
        Column("reason", TEXT, "The advisor's reason, in the claim's language.", nullable=True),
        Column("items", TEXTS, "The items that the advisor cited."),
    ),
)
CERTAIN = ("supported", "refuted")


class Advice(Reply):
    reason: str
    items: tuple[int, ...] = ()
    rating: Rating


ADVISE = Question[Request, Advice]("advisor", Advice, tokens=(2000, 120), counted_apart=True)


def advise(
    evidence: Evidence,
    signals: Signals,
    results: pl.DataFrame,
    procedure: Procedure,
    prompt: Prompt[NoHeader],
    calls: Calls,
) -> pl.DataFrame:
    assert procedure.advisor
    cases = gate_cases(evidence, signals)
    assessed = assess(cases, ADVICE.frame(), GATE_DIALS).claims.to_dicts()
    shown = briefings((case.id for case in cases), results, evidence.judgments)
    read = [
        (case, trust, briefing)
        for case, trust, briefing in zip(cases, assessed, shown, strict=True)
        if trust["rating"] and (trust["flags"] or (briefing.items and case.verdict not in CERTAIN))
    ]
    requests = [
        Request(
            case.id,
            {"claim": case.claim["claim"], "as_of": case.claim["as_of"], "rating": trust["rating"]}
            | {"flags": ", ".join(trust["flags"]) or None, **briefing.fields},
            case.claim["guidance"],
        )
        for case, trust, briefing in read
    ]
    replies = procedure.advisor.answer(ADVISE, prompt, requests, calls)
    rows = []
    for (case, trust, briefing), reply in zip(read, replies, strict=True):
        row = {"claim_id": case.id, "shown_rating": trust["rating"]}
        if reply:
            outcome = "concurs" if reply.rating == trust["rating"] else "revises"
            row |= dict(reply) | {"outcome": outcome, "items": briefing.cited(reply.items)}
        rows.append({"outcome": "failed", "items": []} | row)
    return ADVICE.frame(rows)
