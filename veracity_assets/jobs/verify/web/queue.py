"""The claims that wait for an editor, and the corrections of them."""

from collections.abc import Hashable, Sequence
from types import MappingProxyType
from typing import Annotated, Literal

import polars as pl
from fastapi import HTTPException
from pydantic import BaseModel, ConfigDict, Field

from veracity_assets.errors import VeracityError
from veracity_assets.jobs.verify.claims.tree import Node
from veracity_assets.jobs.verify.corrections.applying import corrected
from veracity_assets.jobs.verify.corrections.log import (
    DIRECTIONS,
    NEEDS,
    NUMBERS,
    SETTABLE,
    Correction,
    Standing,
    binding,
)
from veracity_assets.jobs.verify.corrections.standing import CORRECTIONS, LAPSED, as_row
from veracity_assets.jobs.verify.reports import review as of_claims
from veracity_assets.jobs.verify.snapshots.records import ClaimRecord, evidence_of, part_of
from veracity_assets.jobs.verify.trust.action import REVIEW
from veracity_assets.jobs.verify.web import reading
from veracity_assets.project.validation import Share
from veracity_assets.store.logs import Words, read_log, reviews_of
from veracity_assets.store.snapshots import Json
from veracity_assets.web import reviews
from veracity_assets.web.job import Description, Overrule, ReviewForm, ReviewQueue
from veracity_assets.web.results import Results
from veracity_assets.web.search import with_searched_words

TAKES = NEEDS | {
    "judgment": (*NEEDS["judgment"], "judge", *NUMBERS),
    "undo": ("item_id", "review_id"),
}
DECISIONS = {
    "verdict": "Verdict set to \u201c{word}\u201d.",
    "exclude": "{name} excluded.",
    "direction": "Side of {name} set to \u201c{word}\u201d.",
    "judgment": "Judgment of {name} changed.",
    "undo": "Correction undone.",
}
SIDES = {direction: side for side, direction in DIRECTIONS.items()}
IDENTIFYING = ("action", "leaf_id", "item_id", "judge", "verdict", "reviewer", "reviewed_at")


class ClaimCorrection(BaseModel):
    """An editor's correction of a claim of a `verify` dataset."""

    model_config = ConfigDict(extra="forbid")

    action: Literal["verdict", "exclude", "judgment", "undo"]
    claim_id: Words
    reason: Words
    verdict: Annotated[str | None, Field(examples=[*SETTABLE])] = None
    item_id: Words | None = None
    leaf_id: Words | None = None
    judge: Words | None = None
    direction: Literal[1, 0, -1] | None = None
    strength: Share | None = None
    directness: Share | None = None
    quality: Share | None = None
    review_id: Annotated[Words | None, Field(description="For `undo`: only this one.")] = None
    overrule: Overrule = False


class ClaimQueue(ReviewQueue):
    request, line = ClaimCorrection, Correction
    filters = MappingProxyType({"concern": "Why", "verdict": "Verdict", "flags": "Flag"})

    def waiting(self, results: Results, failed: bool) -> pl.DataFrame:
        rows, keys = results.kept(_claims), _logged(results).keys
        settled = [
            row["claim_id"]
            for row in rows.filter(pl.col("claim_id").is_in(list(keys))).iter_rows(named=True)
            if _is_settled(row, _logged(results).of(row["claim_id"]))
        ]
        return rows.remove(pl.col("claim_id").is_in(settled))

    def card(self, results: Results, row: Json) -> Json:
        undoable = {"undoable": _undoable(row, _logged(results).of(row["claim_id"]))}
        if row["claim"] is None:
            gone = {"evidence": [], "settable": (), "seen": "", "corrections": row["lapsed"]}
            return undoable | gone
        record = reading.record(results, row["claim_id"])
        return undoable | {
            "evidence": _evidence(results, record, row),
            "settable": SETTABLE,
            "seen": binding(row["claim"]),
            "corrections": record.rows("corrections"),
        }

    def read_form(self, results: Results, form: ReviewForm) -> Json:
        if form.seen and form.seen != binding(
            reading.record(results, form.subject).inputs["claim"]
        ):
            raise HTTPException(
                409, "The claim was edited after this page was shown. Read it again."
            )
        stated: Json = {"action": form.choice, "item_id": form.item_id}
        if form.choice in DIRECTIONS:
            stated |= {"action": "judgment", "leaf_id": form.leaf_id}
            stated["direction"] = DIRECTIONS[form.choice]
        elif form.choice.startswith("undo:"):
            stated = {"action": "undo", "review_id": form.choice.removeprefix("undo:")}
        elif form.choice in SETTABLE:
            stated = {"action": "verdict", "verdict": form.choice}
        return stated | {"claim_id": form.subject, "reason": form.words}

    def line_for(self, results: Results, stated: Json) -> Correction:
        claim_id, action = stated.pop("claim_id"), stated["action"]
        if stray := stated.keys() - {"action", "reason", "reviewer", "overrules", *TAKES[action]}:
            raise VeracityError(f"`{min(stray)}` does not go with the action '{action}'.")
        if action in ("exclude", "judgment") and "item_id" not in stated:
            raise VeracityError(f"'{action}' needs its `item_id`.")
        log = reviews_of(results.project, results.name, Correction)
        return of_claims.propose(results.published, results.name, claim_id, stated, log)

    def describe(self, results: Results, line: Correction) -> Description:
        kind = line.action if line.direction is None else "direction"
        word = line.verdict or ("" if line.direction is None else SIDES[line.direction])
        described = Description(
            line.claim_id, DECISIONS[kind], word, line.item_id or "", line.reason
        )
        if not results.kept(reading.snapshot).has(line.claim_id):
            return described
        claim = reading.record(results, line.claim_id).inputs["claim"]
        return described._replace(subject=claim, page=("claims", line.claim_id))

    def reversal(
        self, results: Results, line: Correction, log: Sequence[Correction]
    ) -> Json | None:
        if line not in _logged(results).standing.of(line.claim_id, line.claim_key):
            return None
        return {"action": "undo", "claim_id": line.claim_id, "review_id": line.line_id}


class _Logged:
    """The log's standing corrections, by the id of their claim."""

    def __init__(self, results: Results, version: Hashable) -> None:
        log = reviews.log_of(results).lines
        self.standing, self.keys = Standing(log), {x.claim_id: x.claim_key for x in log}

    def of(self, claim_id: str) -> list[Correction]:
        return self.standing.of(claim_id, self.keys.get(claim_id))


def _logged(results: Results) -> _Logged:
    return results.kept(_Logged, reviews.log_version(results))


def _claims(results: Results) -> pl.DataFrame:
    log = read_log(results.project.review_log(results.name), Correction)
    rows = of_claims.waiting(results.published, results.name, log)
    return with_searched_words(rows, "claim", "claim_id")


def _evidence(results: Results, record: ClaimRecord, row: Json) -> list[Json]:
    """For each part of the claim, the two items read most surely for it, and the two against.

    Where the verdict rests on one source, that source comes first.
    """
    items = {(item["leaf_id"], item["item_id"]): item for item in record.rows("items")}
    given = evidence_of([record], results.kept(reading.snapshot).manifest.judges)
    judgments = corrected(given, part_of([record], CORRECTIONS)).judgments
    decisive = row["decisive_cluster"] if row["concern"] == "one_decisive_source" else None
    leaves = list(Node.model_validate(record.inputs["tree"]).leaves())
    parts = {leaf.id: leaf.text if len(leaves) > 1 else None for leaf in leaves}
    surest: dict[tuple[str, int], dict[str, Json]] = {
        (str(leaf_id), side): {} for leaf_id in parts for side in (1, -1)
    }
    sided = judgments.filter(pl.col("direction") != 0)
    sureness = pl.col("strength") * pl.col("directness") * pl.col("quality")
    for judgment in sided.sort(-sureness, "item_id").iter_rows(named=True):
        item = items[judgment["leaf_id"], judgment["item_id"]]
        shown = judgment | {
            "title": item["title"] or item["doc_id"],
            "part": parts[item["leaf_id"]],
            "is_decisive": bool(decisive) and item["cluster_id"] == decisive,
        }
        surest[item["leaf_id"], judgment["direction"]].setdefault(item["item_id"], shown)
    return [
        shown
        for side in surest.values()
        for shown in sorted(side.values(), key=lambda x: not x["is_decisive"])[:2]
    ]


def _undoable(row: Json, made: list[Correction]) -> list[Correction]:
    """The claim's corrections that are not in force, and that nobody has undone since the run."""
    fields = (*IDENTIFYING, *NUMBERS)
    lapsed = {tuple(one[name] for name in fields) for one in row["lapsed"]}
    return [x for x in made if tuple(map(as_row(x, 0, LAPSED).get, fields)) in lapsed]


def _is_settled(row: Json, made: list[Correction]) -> bool:
    """By a verdict set on today's words, or by undoing the corrections that it waited for."""
    if row["claim"] is None:
        return not made
    verdicts = [x for x in made if x.action == "verdict" and x.is_about(row["claim"])]
    if undoable := _undoable(row, made):
        return len(verdicts) == 1 and all(x.action == "verdict" for x in undoable)
    return len(verdicts) == 1 or row["action"] != REVIEW
