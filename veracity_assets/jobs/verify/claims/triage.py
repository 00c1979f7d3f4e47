"""A claim's circumstances: those that its row states, and those that the examiner can tell."""

import re
from contextlib import suppress
from datetime import date
from typing import Any, Literal

import polars as pl

from veracity_assets.jobs.verify.claims.reading import CIRCUMSTANCES, CLAIM
from veracity_assets.jobs.verify.columns import CLAIM_ID
from veracity_assets.jobs.verify.roles import Procedure
from veracity_assets.models.calls import Calls
from veracity_assets.models.question import Question, Request
from veracity_assets.models.replies import Reply
from veracity_assets.project.ladder import plain_name
from veracity_assets.project.prompts import NoHeader, Prompt
from veracity_assets.store.schema import BOOLEAN, DATASET, TEXT, Column, Table

TRIAGE = Table(
    "triage",
    "One row per claim: its circumstances, and the guidance that they add to its prompts.",
    key=("claim_id",),
    columns=(
        DATASET,
        CLAIM_ID,
        CLAIM,
        *CIRCUMSTANCES,
        Column("field", TEXT, "The field of study that triage put it in.", nullable=True),
        Column("complex", BOOLEAN, "Whether triage found it so. Null if not asked.", True),
        Column("about_motive", BOOLEAN, "Whether it says why someone acted."),
        Column("recent", BOOLEAN, "Whether its event was under 72 hours old."),
        Column("guidance", TEXT, "What its prompts gain.", nullable=True),
        Column("triage_failed", BOOLEAN, "Whether the answer is missing."),
    ),
)

RECENT_DAYS = 3
SECTION = re.compile(r"^## +(.+)$", re.M)
MOTIVE = re.compile(
    r"\b(?:deliberate(?:ly)?|intentional(?:ly)?|on purpose|in order to|so as to|motives?|"
    r"motivated|want(?:s|ed) to|intend(?:s|ed)|staged|orchestrated|plot(?:ted)?|pretext|"
    r"false flag|cover[- ]up|to (?:hide|conceal|distract|punish|silence|protect|avoid)|"
    r"because (?:he|she|they)|in (?:retaliation|revenge))\b",
    re.I,
)

Row = dict[str, Any]


class Triage(Reply):
    domain: Literal[
        "other", "elections", "finance", "history", "law", "medicine", "propaganda", "science",
        "technology",
    ]  # fmt: skip
    field: str = ""
    event_date: str = ""
    complex: bool
    about_motive: bool


ASK_TRIAGE = Question[Request, Triage]("triage", Triage, tokens=(40, 40))


def triage_claims(
    claims: pl.DataFrame,
    procedure: Procedure,
    prompt: Prompt[NoHeader],
    guidance: Prompt[NoHeader],
    calls: Calls,
) -> pl.DataFrame:
    rows = claims.select(*TRIAGE.names[1:3], *(c.name for c in CIRCUMSTANCES)).to_dicts()
    replies: dict[str, Triage | None] = {}
    if procedure.examiner and (procedure.triage or procedure.is_deep):
        asked = claims.filter(pl.col("extraction_failed").is_null())
        shown = asked["claim_id", "claim", "as_of"].to_dicts()
        requests = [Request(row.pop("claim_id"), row) for row in shown]
        answers = procedure.examiner.answer(ASK_TRIAGE, prompt, requests, calls)
        replies = dict(zip(asked["claim_id"], answers, strict=True))
    sections = _sections(guidance.body) if procedure.examiner else {}
    for row in rows:
        # A supplied domain is too coarse to compare with a document's subject.
        row["subject"] = row["subject"] or row["domain"]
        reply = replies.get(row["claim_id"])
        row["about_motive"] = bool(MOTIVE.search(row["claim"]))
        row |= _supplied(row, reply) if reply else {}
        row["triage_failed"] = not reply and row["claim_id"] in replies
        row["recent"] = _is_recent(row)
        is_guided = procedure.depth == "forensic" or row.get("complex")
        wanted = [plain_name(row["domain"] or "")] * bool(is_guided) + ["recent"] * row["recent"]
        row["guidance"] = "\n\n".join(filter(None, map(sections.get, wanted))) or None
    return TRIAGE.frame(rows)


def in_their_circumstances(leaves: pl.DataFrame, triage: pl.DataFrame) -> pl.DataFrame:
    """The leaves of these claims, each with its guidance. One without its triage has failed."""
    guided = triage.select("claim_id", "guidance", "triage_failed")
    return leaves.join(guided, on="claim_id", maintain_order="left").with_columns(
        failed=pl.col("failed") | pl.col("triage_failed")
    )


def checked_on(claim: Row) -> date | None:
    """The claim's own today. The clock is never read, so that a verdict stays what it was."""
    sent = claim["submitted_at"]
    return claim["as_of"] or (date.fromisoformat(sent[:10]) if sent else None)


def _supplied(row: Row, reply: Triage) -> Row:
    """What the row states wins."""
    event_date = row["event_date"]
    with suppress(ValueError):
        event_date = event_date or date.fromisoformat(reply.event_date)
    return {
        "domain": row["domain"] or (None if reply.domain == "other" else reply.domain),
        "event_date": event_date,
        "field": reply.field.strip()[:100] or None,
        "complex": reply.complex,
        "about_motive": reply.about_motive,
    }


def _is_recent(row: Row) -> bool:
    today, event = checked_on(row), row["event_date"]
    return bool(today and event and (today - event).days < RECENT_DAYS)


def _sections(guidance: str) -> dict[str, str]:
    """Each `## name, other name` heading's text, under each of its names."""
    _, *parts = SECTION.split(guidance)
    return {
        plain_name(name): text.strip()
        for names, text in zip(parts[::2], parts[1::2], strict=True)
        for name in names.split(",")
    }
