"""The source ladder: how much a kind of source is worth before anyone has read it."""

from pydantic import Field, field_validator

from veracity_assets.errors import suggest
from veracity_assets.project.dials import Share
from veracity_assets.project.validation import Strict

TYPE_RANKS = {
    "statute": 1.0,
    "case_law": 1.0,
    "peer_reviewed": 1.0,
    "guidance": 0.85,
    "dataset": 0.7,
    "news": 0.55,
    "encyclopedia": 0.55,
    "preprint": 0.55,
    "unknown": 0.55,
    "press_release": 0.3,
    "blog": 0.3,
    "forum": 0.3,
    "social": 0.3,
    "synthetic": 0.1,
}


def ladder_type(written: str) -> str:
    """The ladder's name for a type as a person wrote it, such as `Peer-reviewed`."""
    name = "_".join(written.casefold().replace("-", " ").split())
    if name not in TYPE_RANKS:
        raise ValueError(f"unknown source type '{written}'. {suggest(name, TYPE_RANKS)}")
    return name


class Ladder(Strict):
    """`rubric/sources.toml`. A type that the file leaves out keeps the package's rank."""

    type_rank: dict[str, Share] = Field(default_factory=TYPE_RANKS.copy)

    @field_validator("type_rank")
    @classmethod
    def _complete(cls, ranks: dict[str, float]) -> dict[str, float]:
        return TYPE_RANKS | {ladder_type(name): rank for name, rank in ranks.items()}
