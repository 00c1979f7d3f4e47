"""The source ladder: the prior weight of each type of source."""

from datetime import date
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, ValidationInfo, field_validator

from veracity_assets.errors import suggest
from veracity_assets.project.validation import Share, Strict

RUNGS = {
    1.0: ("statute", "case_law", "peer_reviewed"),
    0.85: ("guidance",),
    0.7: ("dataset",),
    0.55: ("news", "encyclopedia", "preprint", "unknown"),
    0.3: ("press_release", "blog", "forum", "social"),
    0.1: ("synthetic",),
}
TYPE_RANKS = {name: rank for rank, names in RUNGS.items() for name in names}
SELF_PUBLISHED = {*RUNGS[0.3], *RUNGS[0.1]}
LOWEST_TIER = 4
TIERS = (
    dict.fromkeys(TYPE_RANKS, LOWEST_TIER)
    | dict.fromkeys(RUNGS[1.0], 1)
    | dict.fromkeys(("guidance", "dataset"), 2)
    | dict.fromkeys(("news", "encyclopedia", "preprint"), 3)
)
FIELD_RELIABILITY = {
    **{"mathematics": 0.99, "physics": 0.95, "chemistry": 0.95, "climate": 0.9},
    **{"engineering": 0.9, "genomics": 0.85, "clinical_trials": 0.8, "microeconomics": 0.75},
    **{"epidemiology": 0.7, "macroeconomics": 0.6, "political_science": 0.6, "psychology": 0.55},
}


def plain_name(written: str) -> str:
    """`Peer-reviewed` and `peer reviewed` are both `peer_reviewed`."""
    return "_".join(written.casefold().replace("-", " ").split())


def ladder_type(written: str) -> str:
    if (name := plain_name(written)) not in TYPE_RANKS:
        raise ValueError(f"unknown source type '{written}'. {suggest(name, TYPE_RANKS)}")
    return name


SourceType = Annotated[str, AfterValidator(ladder_type)]
Tier = Annotated[int, Field(ge=1, le=LOWEST_TIER)]
Count = Annotated[int, Field(ge=1)]


class Decay(Strict):
    """Recency falls linearly from 1 to `floor` over `months`, and stays there."""

    floor: Share
    months: Annotated[float, Field(gt=0)]


DECAY = {
    "guidance": Decay(floor=0.7, months=18),
    "dataset": Decay(floor=0.4, months=24),
    **dict.fromkeys(RUNGS[0.55], Decay(floor=0.6, months=6)),
    **dict.fromkeys(RUNGS[0.3], Decay(floor=0.4, months=12)),
}
STABILITY: dict[Literal["amended", "superseded"], float] = {"amended": 0.7, "superseded": 0.4}


class SourceConfidence(Strict):
    uncited: Share = 0.8
    well_cited: Count = 3
    misaligned: Share = 0.5


class ReliabilityRule(Strict):
    """A row of the reliability table."""

    institution: Annotated[str, Field(pattern=r"\w")]
    subject: str | None = None
    since: date | None = None
    tier: Tier


class Patterns(Strict):
    """Thresholds for the flags and for the `outdated` rating."""

    outlets: Count = 3
    coordinated_days: Count = 3
    recent_preprint_days: Count = 90
    clean_record: Count = 3
    outdated_days: Count = 90


class Ladder(Strict):
    """The weights in `rubric/sources.toml`. What the file leaves out keeps the package's value."""

    type_rank: dict[SourceType, Share] = TYPE_RANKS
    tier: dict[SourceType, Tier] = TIERS
    recency: dict[SourceType, Decay] = DECAY
    stability: dict[Literal["amended", "superseded"], Share] = STABILITY
    source_confidence: SourceConfidence = Field(default_factory=SourceConfidence)
    field_reliability: dict[Annotated[str, AfterValidator(plain_name)], Share] = FIELD_RELIABILITY
    patterns: Patterns = Field(default_factory=Patterns)
    reliability: tuple[ReliabilityRule, ...] = ()

    @field_validator("type_rank", "tier", "recency", "stability", "field_reliability")
    @classmethod
    def _complete(cls, stated: dict[str, Any], field: ValidationInfo) -> dict[str, Any]:
        return dict(cls.model_fields[str(field.field_name)].default) | stated


class SourcesFile(Ladder):
    """All of `rubric/sources.toml`: the ladder, plus the two keys that classify documents."""

    domains: dict[str, SourceType] = Field(default_factory=dict)
    retractions: str | None = None

    @property
    def ladder(self) -> Ladder:
        return Ladder(**{name: getattr(self, name) for name in Ladder.model_fields})
