"""From evidence and corrections to all that is said of each claim. A run, `rescore` and
`reproduce` all come through here, so they agree."""

from dataclasses import dataclass

import polars as pl

from veracity_assets.jobs.verify.corrections.applying import corrected, overruled
from veracity_assets.jobs.verify.corrections.standing import IN_FORCE
from veracity_assets.jobs.verify.dials import Dials
from veracity_assets.jobs.verify.scoring.bands import VERDICTS
from veracity_assets.jobs.verify.scoring.evidence import Evidence
from veracity_assets.jobs.verify.trust.assessment import Assessment, assess
from veracity_assets.jobs.verify.trust.cases import Signals, build_cases
from veracity_assets.project.ladder import Ladder
from veracity_assets.store.schema import BOOLEAN, FLOAT, SHARE, TEXT, Column

UNCORRECTED = (
    Column("corrected", BOOLEAN, "Whether a reviewer's correction is in force."),
    Column("computed_verdict", TEXT, "The verdict without corrections.", among=VERDICTS),
    Column("computed_p", FLOAT, "`p` without corrections.", True, SHARE),
    Column("computed_confidence", FLOAT, "`confidence` without corrections.", True, SHARE),
)
COMPUTED_AS = {f"computed_{name}": name for name in ("verdict", "p", "confidence")}


@dataclass(frozen=True)
class Findings:
    evidence: Evidence
    """As the judges gave it."""
    signals: Signals
    advice: pl.DataFrame
    corrections: pl.DataFrame
    ladder: Ladder

    def leaf_scores(self, dials: Dials) -> pl.DataFrame:
        return corrected(self.evidence, self.corrections).leaf_scores(dials)

    def conclude(
        self, leaf_scores: pl.DataFrame, dials: Dials, *, decisive: bool = True
    ) -> Assessment:
        """The advisor did not see what an editor corrected, so there its advice is set aside."""
        is_corrected = pl.col("claim_id").is_in(
            set(self.corrections.filter(status=IN_FORCE)["claim_id"])
        )
        evidence = corrected(self.evidence, self.corrections)
        whole = self._assessed(evidence, leaf_scores, self.advice.filter(~is_corrected), dials)
        claims = evidence.with_decisive(whole.claims, dials) if decisive else whole.claims
        claims = claims.with_columns(corrected=is_corrected, **COMPUTED_AS)
        if claims["corrected"].any():
            before = self.evidence.where(is_corrected)
            computed = self._assessed(before, before.leaf_scores(dials), self.advice, dials).claims
            claims = claims.update(
                computed.select("claim_id", **COMPUTED_AS), on="claim_id", include_nulls=True
            )
        return whole._replace(claims=overruled(claims, self.corrections))

    def _assessed(
        self, evidence: Evidence, leaf_scores: pl.DataFrame, advice: pl.DataFrame, dials: Dials
    ) -> Assessment:
        verdicts = evidence.verdicts(leaf_scores, dials)
        cases = build_cases(evidence, leaf_scores, verdicts, self.signals, self.ladder, dials)
        assessed = assess(cases, advice, dials)
        claims = verdicts.join(assessed.claims, on="claim_id", how="left", maintain_order="left")
        return assessed._replace(claims=claims)
