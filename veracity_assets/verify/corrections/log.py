"""A line of a `verify` dataset's review log."""

from typing import Literal, Self

from pydantic import field_validator, model_validator

from veracity_assets.errors import suggest
from veracity_assets.hashing import digest
from veracity_assets.project.dials import Share
from veracity_assets.store.logs import Line, Words
from veracity_assets.verify.scoring.bands import INCOMPLETE, VERDICTS

DIRECTIONS = {"for": 1, "against": -1, "neither": 0}
NUMBERS = ("direction", "strength", "directness", "quality")
SETTABLE = tuple(verdict for verdict in VERDICTS if verdict != INCOMPLETE)
NEEDS = {"judgment": ("leaf_id", "item_id"), "exclude": ("item_id",), "verdict": ("verdict",)}


class Correction(Line):
    action: Literal["judgment", "exclude", "verdict", "undo"]
    claim_id: str
    binding: str
    """A hash of the texts that it is about. It has no effect while they are others."""
    reason: Words
    leaf_id: str | None = None
    item_id: str | None = None
    judge: str | None = None
    """None for every judge."""
    direction: Literal[1, 0, -1] | None = None
    strength: Share | None = None
    directness: Share | None = None
    quality: Share | None = None
    verdict: str | None = None

    @field_validator("verdict")
    @classmethod
    def _is_a_verdict(cls, verdict: str | None) -> str | None:
        if verdict is not None and verdict not in SETTABLE:
            raise ValueError(f"it cannot be '{verdict}'. {suggest(verdict, SETTABLE)}")
        return verdict

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if lacking := [name for name in NEEDS.get(self.action, ()) if not getattr(self, name)]:
            raise ValueError(f"'{self.action}' needs its `{lacking[0]}`")
        if (self.action == "judgment") != bool(self.numbers):
            raise ValueError(f"a judgment, and nothing else, takes some of: {', '.join(NUMBERS)}")
        return self

    @property
    def numbers(self) -> dict[str, float]:
        return {name: value for name, value in self if name in NUMBERS and value is not None}


def binding(claim: str | None, *texts: str | None) -> str:
    """A judgment's texts are its leaf and excerpt, and an exclusion's its whole document."""
    return digest([claim, *texts])[:32]
