"""The claims that wait for an editor, and an editor's words made into a correction."""

from collections.abc import Sequence
from datetime import UTC, datetime

import polars as pl

from veracity_assets.errors import VeracityError, suggest
from veracity_assets.project.validation import validate
from veracity_assets.report.published import Published
from veracity_assets.report.verdicts.explanation import record_of
from veracity_assets.store.snapshots import Json
from veracity_assets.verify.corrections.log import Correction, binding
from veracity_assets.verify.corrections.standing import CORRECTIONS, LAPSED, as_row, standing
from veracity_assets.verify.snapshots.records import ClaimRecord
from veracity_assets.verify.trust.action import REVIEW


def waiting(published: Published, dataset: str, log: Sequence[Correction]) -> pl.DataFrame:
    """Claims with a lapsed correction, then those that need review, the least confident first."""
    verdicts = published.table("verdicts", dataset)
    known = set(verdicts["claim_id"])
    orphans = CORRECTIONS.frame(
        as_row(one, number, LAPSED)
        for claim_id, own in standing(log).items()
        for number, one in enumerate(own if claim_id not in known else (), 1)
    ).drop("dataset")
    lapsed = pl.concat([published.table("corrections", dataset).filter(status=LAPSED), orphans])
    by_claim = lapsed.group_by("claim_id").agg(lapsed=pl.struct(pl.exclude("claim_id")))
    has_lapsed = pl.col("lapsed").is_not_null()
    return (
        pl.concat([verdicts, orphans.select("claim_id").unique()], how="diagonal")
        .drop("lapsed", strict=False)
        .join(by_claim, on="claim_id", how="left")
        .filter(has_lapsed | (pl.col("action") == REVIEW))
        .sort(~has_lapsed, "confidence", "claim_id")
        .select(
            *("claim_id", "claim", "verdict", "p", "confidence", "flags"),
            why=pl.when(has_lapsed).then(pl.lit("A correction lapsed.")).otherwise("action_reason"),
            lapsed=pl.col("lapsed").fill_null([]),
        )
    )


def propose(
    published: Published, dataset: str, claim_id: str, stated: Json, log: Sequence[Correction]
) -> Correction:
    """`stated` has the action and what it takes. An item may go by its document's id alone."""
    stated = stated | {"claim_id": claim_id, "at": datetime.now(UTC), "binding": ""}
    if stated["action"] == "undo":
        made = standing(log).get(claim_id, [])
        if not made:
            raise VeracityError(f"'{dataset}' has no correction of '{claim_id}' to undo.")
        if wanted := stated.get("item_id"):
            stated["item_id"] = _item_id(
                wanted, [x.item_id for x in made if x.item_id], "corrected item"
            )
        return validate(Correction, stated, "review")

    record, texts = record_of(published.latest(dataset), dataset, claim_id), []
    if stated["action"] != "verdict":
        stated["item_id"] = _item_id(
            stated["item_id"], [x["item_id"] for x in record.rows("items")], "item"
        )
        items = [x for x in record.rows("items") if x["item_id"] == stated["item_id"]]
        if stated["action"] == "exclude":
            texts = [published.document(dataset, items[0]["collection"], items[0]["doc_id"])]
        else:
            item = _judged(record, items, stated)
            stated["leaf_id"] = item["leaf_id"]
            leaves = published.table("leaves", dataset, claim_id=claim_id, leaf_id=item["leaf_id"])
            texts = [leaves["leaf"][0], item["excerpt"]]
    return validate(
        Correction, stated | {"binding": binding(record.inputs["claim"], *texts)}, "review"
    )


def _item_id(wanted: str, known: Sequence[str], noun: str) -> str:
    by_document = {name for name in known if name.partition("/")[2] == wanted}
    if wanted not in known and len(by_document) != 1:
        raise VeracityError(
            f"The claim has no {noun} '{wanted}'. {suggest(wanted, sorted(set(known)))}"
        )
    return wanted if wanted in known else by_document.pop()


def _judged(record: ClaimRecord, items: Sequence[Json], stated: Json) -> Json:
    """The item under the one leaf that is meant, if its judgment can be changed."""
    meant = [item for item in items if stated.get("leaf_id") in (None, item["leaf_id"])]
    if len(meant) != 1:
        leaves = ", ".join(item["leaf_id"] for item in items)
        raise VeracityError(
            f"Name one of the leaves of '{stated['item_id']}' with --leaf or `leaf_id`: {leaves}."
        )
    place = {name: meant[0][name] for name in ("leaf_id", "item_id")}
    statuses = {
        x["judge"]: x["status"] for x in record.rows("judgments") if x.items() >= place.items()
    }
    if (judge := stated.get("judge")) and judge not in statuses:
        raise VeracityError(f"'{judge}' did not judge it. {suggest(judge, statuses)}")
    for name, status in statuses.items():
        if judge in (None, name) and status in ("failed", "retracted"):
            raise VeracityError(
                f"{name}'s judgment of it is `{status}`, and has no numbers to change."
            )
    return meant[0]
