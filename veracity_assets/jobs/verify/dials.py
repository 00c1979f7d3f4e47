"""The dials, in groups by what an edit to them invalidates.

The defaults are rubric 1.2.0's locked values; `rubric/locked.toml` gives the reason for each.
"""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field

from veracity_assets.project.validation import Share, Strict

Factor = Annotated[float, Field(ge=0, le=1e6)]
Shift = Annotated[float, Field(ge=-100, le=100)]


def _rising(cuts: tuple[float, ...]) -> tuple[float, ...]:
    if list(cuts) != sorted(cuts):
        raise ValueError("the four cut points must rise")
    return cuts


Cuts = Annotated[tuple[Share, Share, Share, Share], AfterValidator(_rising)]


class ScoringDials(Strict):
    """Turn judgments into verdicts."""

    prior: Annotated[float, Field(gt=0, lt=1)] = 0.5
    scale: Factor = 2.0
    quality_exp: Factor = 1.0
    directness_exp: Factor = 1.0
    independence_discount: Share = 0.5
    basis_weights: tuple[Share, Share, Share] = (1.0, 0.7, 0.4)
    contested_pull: Factor = 1.0
    mixed_directness_min: Share = 0.5
    side_mass_min: Factor = 0.5
    mass_min: Factor = 1.0
    mass_counts: Literal["all", "addressing"] = "all"
    verdict_thresholds: Cuts = (0.15, 0.35, 0.65, 0.85)
    and_leak: Share = 0.0
    or_leak: Share = 0.0
    strictness: Share = 0.5

    def in_effect(self) -> Self:
        """These dials with `strictness` folded into the three that it moves."""
        discount = self.independence_discount + 0.4 * (0.5 - self.strictness)
        return self.model_copy(
            update={
                "independence_discount": min(1.0, max(0.0, discount)),
                "mass_min": self.mass_min * (0.5 + self.strictness),
                "quality_exp": self.quality_exp * (0.5 + self.strictness),
                "strictness": 0.5,
            }
        )


class ClusteringDials(Strict):
    """Decide which items count as one source."""

    cluster_roots: Literal["primary", "all"] = "primary"


class MappingDials(Strict):
    """Turn the judges' raw answers into judgments."""

    quality_from: Literal["model", "ladder", "lower"] = "model"
    directness_midpoint: float = 0.0
    directness_spread: Annotated[float, Field(gt=0)] = 1.5
    logit_scale: Annotated[float, Field(ge=0, le=100)] = 1.0
    support_bias: Shift = 0.0
    refute_bias: Shift = 0.0
    relevance_weight: Shift = 0.0
    rank_penalty: Shift = 0.0
    support_min: Share = 0.5
    refute_min: Share = 0.5


class TrustDials(Strict):
    """Turn a verdict and its sources into a confidence and an action."""

    ceiling_two_tier_1: Share = 0.95
    ceiling_tier_1_and_2: Share = 0.9
    ceiling_one_tier_1: Share = 0.85
    ceiling_tier_2: Share = 0.8
    ceiling_two_tier_3: Share = 0.65
    ceiling_one_tier_3: Share = 0.55
    ceiling_tier_4: Share = 0.5
    ceiling_no_source: Share = 0.25
    ceiling_recent_fact: Share = 0.75
    ceiling_recent_motive: Share = 0.65
    ceiling_self_reference: Share = 0.75
    safe_min: Share = 0.8
    spread_max: Share = 0.3
    provisional_below: Share = 0.7


class GatheringDials(Strict):
    """Decide what evidence is fetched. Only these can cause a model call."""

    max_pool_size: Annotated[int, Field(ge=1, le=1000)] = 25
    queries_per_side: Annotated[int, Field(ge=0, le=10)] = 2
    results_per_query: Annotated[int, Field(ge=1, le=1000)] = 10
    excerpt_chars: Annotated[int, Field(ge=100)] = 2000
    polarity_sample: Share = 0.2
    second_pass_items: Annotated[int, Field(ge=0, le=1000)] = 10
    escalate: bool = True


class Dials(ScoringDials, ClusteringDials, MappingDials, TrustDials, GatheringDials):
    """Every dial. A dataset's `dials` table names them without their groups."""


Depth = Literal["quick", "standard", "full", "forensic"]
QUICK = {
    **{"max_pool_size": 5, "results_per_query": 5, "queries_per_side": 1},
    **{"second_pass_items": 0, "polarity_sample": 0.0},
}
"""The dials of the `quick` depth. The other depths keep the rubric's, and add calls."""
