"""The keys of a `ground` dataset, and the header of its prompt."""

from typing import Annotated, Literal

from pydantic import Field

from veracity_assets.project.services import WebCollection
from veracity_assets.project.settings import Name, Settings, TableDataset
from veracity_assets.project.validation import Strict

Serving = Literal["pruned", "whole"]


class GroundSettings(TableDataset):
    rubric: Name = "grounding"
    threshold_set: Name | None = None
    """A set of thresholds in the rubric. By default, the one that its `default` names."""
    serve: Serving = "pruned"
    """`whole` serves only texts that pass entirely. `pruned` also serves parts of the others."""

    def check_against(self, settings: Settings) -> None:
        super().check_against(settings)
        for name in self.collections:
            if isinstance(settings.collections[name], WebCollection):
                raise ValueError(f"collections: '{name}' has no ids to look up")


class SupportHeader(Strict):
    passages: Annotated[int, Field(ge=1, le=50)] = 8
    passage_chars: Annotated[int, Field(ge=100, le=20_000)] = 1200
    chat_source_chars: Annotated[int, Field(ge=0)] = 12_000
