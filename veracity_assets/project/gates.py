"""A dataset's thresholds, for `eval`, `diff` and a check. Each key's text goes into the docs."""

from typing import Annotated

from pydantic import Field, FiniteFloat

from veracity_assets.project.validation import Strict


class Gates(Strict):
    fail_under: dict[str, FiniteFloat] = Field(default_factory=dict)
    """The lowest allowed value of each metric of `eval`: `{ accuracy = 0.9 }`."""
    fail_over: dict[str, FiniteFloat] = Field(default_factory=dict)
    """The highest allowed value of each metric: `{ ece = 0.1 }`."""
    max_regressions: Annotated[int, Field(ge=0)] | None = None
    """The most labelled rows that may stop being right from one snapshot to the next."""

    @property
    def has_thresholds(self) -> bool:
        return bool(self.fail_under or self.fail_over)

    @property
    def are_set(self) -> bool:
        return self.has_thresholds or self.max_regressions is not None
