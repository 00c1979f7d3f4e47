"""The keys of a `worksheet` dataset. Each key's text goes into the docs."""

from datetime import date
from typing import Annotated

from pydantic import Field, field_validator

from veracity_assets.project.settings import Dataset, Name


class WorksheetSettings(Dataset):
    rubric: Name = "checklist"
    gold: Annotated[str, Field(min_length=1)] | None = None
    """For `eval`: a table of the expected rows."""
    as_of: date | None = None
    """The date of pieces that have none."""

    @field_validator("collections")
    @classmethod
    def _none(cls, _: object) -> None:
        raise ValueError("a `worksheet` dataset searches none")
