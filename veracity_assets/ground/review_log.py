"""A line of a `ground` dataset's review log."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from veracity_assets.store.logs import Line, Words

Action = Literal["approve", "reject", "evidence", "theme"]
Offset = Annotated[int, Field(ge=0, le=10**9)]
NEEDS = {"approve": "reason", "reject": "reason", "evidence": "passages", "theme": "theme"}


class Decision(Line):
    action: Action
    binding: str
    """What it is about. It has no effect while no unit has this hash."""
    text_id: str
    unit_id: str
    text: str
    reason: Words | None = None
    passages: tuple[tuple[Offset, Offset], ...] | None = None
    """Offsets into the source."""
    theme: Words | None = None

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if not getattr(self, NEEDS[self.action]):
            raise ValueError(f"'{self.action}' needs its `{NEEDS[self.action]}`")
        return self
