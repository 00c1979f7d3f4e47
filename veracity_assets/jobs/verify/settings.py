"""The keys of a `verify` dataset. Each key's text goes into the docs."""

from datetime import date
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from veracity_assets.errors import VeracityError, suggest
from veracity_assets.jobs.verify.dials import Depth
from veracity_assets.project.settings import Dataset, Name, Settings, TableDataset
from veracity_assets.project.validation import validate

OF_CLAIMS = (
    *("rubric", "dials", "advisor", "depth", "as_of", "baseline_snapshot", "exclude_domains"),
    "refresh",
)
"""The keys that another job's dataset may set for its claims."""


class VerifySettings(TableDataset):
    rubric: Name = "locked"
    writer: str | None = None
    """The judge that splits claims, writes queries and finds origins. By default, the first."""
    advisor: str | None = None
    """A chat judge that reviews uncertain and flagged claims."""
    depth: Depth = "standard"
    """How thoroughly each claim is checked."""
    triage: bool = False
    """Whether to classify claims by domain and date below `full` depth too."""
    extract: bool = False
    """If true, `input` holds articles, and the claims are extracted from them."""
    as_of: date | None = None
    """The date of claims that have none. Later documents are not retrieved."""
    baseline_snapshot: Annotated[str, Field(min_length=1)] | None = None
    """A snapshot. If a source that it used is gone, the flag `data_disappearance` is raised."""
    exclude_domains: tuple[str, ...] = ()
    """Documents at these domains and their subdomains are never retrieved."""
    refresh: Literal["all", "new_claims"] = "all"
    """With `new_claims`, adding documents does not repeat the search for existing claims."""

    @model_validator(mode="after")
    def _has_collections(self) -> Self:
        if not self.collections:
            raise ValueError(
                "`collections` must name the documents that claims are checked against"
            )
        return self

    @property
    def is_a_table(self) -> bool:
        return not self.extract

    @property
    def all_judges(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.writer, *self.judges, self.advisor)))

    def check_against(self, settings: Settings) -> None:
        super().check_against(settings)
        for key in ("writer", "advisor"):
            settings.require(key, "judges", *filter(None, [getattr(self, key)]))


class BuildsOnVerify(Dataset):
    """A dataset whose facts are the claims of a `verify` dataset, which is added for it."""

    verify: dict[str, Any] = Field(default_factory=dict)
    """Settings for the `verify` dataset that checks its claims: `{ depth = "quick" }`."""

    @field_validator("verify")
    @classmethod
    def _of_claims(cls, stated: dict[str, Any]) -> dict[str, Any]:
        for key in (key for key in stated if key not in OF_CLAIMS):
            raise ValueError(f"unknown key '{key}'. {suggest(key, OF_CLAIMS)}")
        return stated

    @field_validator("shards")
    @classmethod
    def _is_whole(cls, shards: int) -> int:
        if shards > 1:
            raise ValueError("a dataset of this job has one shard")
        return shards

    @model_validator(mode="after")
    def _has_valid_claims(self) -> Self:
        self.claims_dataset()
        return self

    def as_verify(self, kind: type[VerifySettings], stated: dict[str, Any]) -> VerifySettings:
        shared = {key: getattr(self, key) for key in ("collections", "judges", "prompts")}
        try:
            return validate(kind, shared | stated | self.verify, "")
        except VeracityError as error:
            raise ValueError(str(error)) from None
