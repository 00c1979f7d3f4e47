"""The questions behind the model flags, and behind the two ratings that only a reader can give."""

from collections.abc import Iterator, Sequence
from typing import Any

import polars as pl

from veracity_assets.jobs.verify.columns import CLAIM_ID
from veracity_assets.jobs.verify.gathering.frozen import GATE_DIALS
from veracity_assets.jobs.verify.roles import Procedure
from veracity_assets.jobs.verify.scoring.bands import INCOMPLETE
from veracity_assets.jobs.verify.scoring.evidence import Evidence
from veracity_assets.jobs.verify.second_look.briefing import Briefing, briefings
from veracity_assets.jobs.verify.second_look.escalation import only_escalated
from veracity_assets.models.calls import Calls
from veracity_assets.models.question import Question, Request
from veracity_assets.models.replies import Reply
from veracity_assets.project.prompts import NoHeader, Prompt
from veracity_assets.store.schema import BOOLEAN, DATASET, TEXT, TEXTS, Column, Table

EXAMINATIONS = Table(
    "examinations",
    "One row per claim and extra question put to a chat judge, at `full` depth or above.",
    key=("claim_id", "signal"),
    public=True,
    columns=(
        DATASET,
        CLAIM_ID,
        Column(
            "signal", TEXT, "What the judge looked for: a flag, `qualification` or `definition`."
        ),
        Column(
            "found", BOOLEAN, "Whether the judge found it. Null if the call failed.", nullable=True
        ),
        Column("reason", TEXT, "The judge's reason.", nullable=True),
        Column("items", TEXTS, "The items that the judge cited."),
    ),
)


class OfWording(Reply):
    reason: str = ""
    found: bool


class OfContext(Reply):
    reason: str = ""
    items: tuple[int, ...] = ()
    found: bool


class Wording(Reply):
    unverifiable_by_design: OfWording
    selective_skepticism: OfWording


class Context(Reply):
    framing: OfContext
    qualification: OfContext
    definition: OfContext


WORDING = Question[Request, Wording]("wording", Wording, tokens=(40, 80), counted_apart=True)
CONTEXT = Question[Request, Context]("context", Context, tokens=(2000, 150), counted_apart=True)


def examine(
    evidence: Evidence,
    results: pl.DataFrame,
    gate_flags: pl.DataFrame,
    procedure: Procedure,
    wording: Prompt[NoHeader],
    context: Prompt[NoHeader],
    calls: Calls,
) -> pl.DataFrame:
    assert procedure.examiner
    whole = evidence.verdicts(evidence.leaf_scores(GATE_DIALS), GATE_DIALS).filter(
        pl.col("verdict") != INCOMPLETE
    )
    claims = whole if procedure.is_deep else only_escalated(whole, gate_flags)
    ids, guidance = claims["claim_id"].to_list(), claims["guidance"].to_list()
    shown = briefings(ids, results, evidence.judgments)
    alone = [Request(key, {"claim": claim}) for key, claim in claims["claim_id", "claim"].rows()]
    briefed = [
        Request(request.owner, {**request.fields, **briefing.fields}, text)
        for request, briefing, text in zip(alone, shown, guidance, strict=True)
    ]
    replies: dict[type[Reply], Sequence[Reply | None]] = {
        Wording: procedure.examiner.answer(WORDING, wording, alone, calls),
        Context: procedure.examiner.answer(CONTEXT, context, briefed, calls),
    }
    return EXAMINATIONS.frame(
        {"claim_id": claim_id} | row
        for form, answers in replies.items()
        for claim_id, briefing, reply in zip(ids, shown, answers, strict=True)
        for row in _rows(form, reply, briefing)
    )


def _rows(form: type[Reply], reply: Reply | None, briefing: Briefing) -> Iterator[dict[str, Any]]:
    for signal in form.model_fields:
        answer = dict(getattr(reply, signal)) if reply else {}
        yield answer | {"signal": signal, "items": briefing.cited(answer.get("items", ()))}
