"""`tune`: fitting dials on all labels, with a cross-validated estimate of the result."""

from dataclasses import dataclass

import polars as pl

from veracity_assets.errors import VeracityError
from veracity_assets.jobs.verify.dials import Dials
from veracity_assets.jobs.verify.learning.folds import folds_of
from veracity_assets.jobs.verify.reports.evaluation.metrics import (
    answered,
    of_answers,
    of_confidence,
    selective,
)
from veracity_assets.jobs.verify.reports.evaluation.reliability import risk_coverage
from veracity_assets.jobs.verify.reports.evaluation.tables import SEEN_CLAIM
from veracity_assets.jobs.verify.reports.recorded import Recorded
from veracity_assets.jobs.verify.reports.tuning.search import Search
from veracity_assets.jobs.verify.scoring.bands import INCOMPLETE
from veracity_assets.progress import progress

FOLDS = 5
REPORTED = ("macro_f1", "accuracy", "coverage", "selective_brier", "ece")


@dataclass(frozen=True)
class Tuned:
    dials: Dials
    n: int
    trained_on: int
    """How many claims were left out because a judge was trained on them."""
    before: dict[str, float | None]
    cross_validated: dict[str, float | None]
    target_met: bool | None


def tune(recorded: Recorded, target_error: float | None) -> Tuned:
    verdicts = answered(recorded.table("verdicts"))
    if missing := verdicts.filter(verdict=INCOMPLETE).height:
        raise VeracityError(
            f"{missing:,} labelled claims are incomplete. Run the dataset again first."
        )
    learned = recorded.table("stages.exposure").filter(exposure=SEEN_CLAIM)
    usable = verdicts.join(learned, on="claim_id", how="anti", maintain_order="left")
    claims = recorded.table("claims").join(usable, on="claim_id", how="semi")
    folds = folds_of(claims, recorded.table("retrieval_results"), FOLDS)
    if len(set(folds.values())) < 2:
        raise VeracityError(
            "Tuning takes labelled claims about at least two unrelated sources"
            f"{', which no judge was trained on' * bool(learned.height)}; "
            f"there are {len(folds):,} claims."
        )
    search, held_out = Search(recorded), []
    with progress("Tuning", FOLDS + 1) as advance:
        for fold in sorted(set(folds.values())):
            others = [claim_id for claim_id, number in folds.items() if number != fold]
            rows = recorded.assessed(search.fit(others)).join(usable, on="claim_id", how="semi")
            held_out.append(rows.filter(~pl.col("claim_id").is_in(others)))
            advance(1)
        dials = search.fit(list(folds))
    unseen, is_met = answered(pl.concat(held_out)), None
    if target_error is not None:
        curve = risk_coverage(*selective(unseen))
        safe = [point["confidence"] for point in curve if point["risk"] <= target_error]
        dials, is_met = dials.model_copy(update={"safe_min": min(safe, default=1.0)}), bool(safe)
    left_out = verdicts.height - usable.height
    return Tuned(dials, usable.height, left_out, _figures(usable), _figures(unseen), is_met)


def _figures(rows: pl.DataFrame) -> dict[str, float | None]:
    figures = of_answers(rows) | of_confidence(rows)
    return {name: figures[name].value for name in REPORTED}
