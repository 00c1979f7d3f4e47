"""`veracity.toml`: collections, datasets and judges."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from veracity_assets.errors import suggest
from veracity_assets.project.ladder import ladder_type
from veracity_assets.project.validation import Strict

CONSENSUS = "consensus"
CROSS_ENCODER = "cross-encoder/ms-marco-MiniLM-L6-v2"


def _name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_][A-Za-z0-9_-]{0,63}", name):
        raise ValueError(f"'{name}' is not a name: use up to 64 letters, digits, '_' and '-'")
    return name


Name = Annotated[str, AfterValidator(_name)]
Dtype = Literal["auto", "float32", "bfloat16"]


class Collection(Strict):
    path: Annotated[str, Field(min_length=1)]
    """A file, folder or glob; relative to `veracity.toml`, or absolute."""
    source_type: Annotated[str, AfterValidator(ladder_type)] = "unknown"
    """For documents that state none."""
    columns: dict[str, str] = Field(default_factory=dict)
    """Your own column names, such as `{ text = "body" }`."""
    where: str | None = None
    """A SQL filter on a table's rows."""


class Dataset(Strict):
    job: Literal["verify"] = "verify"
    """What to do with the input."""
    input: Annotated[str, Field(min_length=1)]
    """The file of claims."""
    collections: Annotated[tuple[str, ...], Field(min_length=1)]
    """The collections to search."""
    rubric: Name = "locked"
    """A file in `rubric/`, without `.toml`."""
    judges: Annotated[tuple[str, ...], Field(min_length=1)] = ("local",)
    """The panel. `local` needs no `[judges]` table."""
    dials: dict[str, Any] = Field(default_factory=dict)
    """Values that override the rubric's."""
    columns: dict[str, str] = Field(default_factory=dict)
    """Your own column names, such as `{ claim = "statement" }`."""
    labels: dict[str, str] = Field(default_factory=dict)
    """Your own label words, such as `{ "pants-fire" = "refuted" }`."""
    where: str | None = None
    """A SQL filter on the input's rows."""
    shards: Annotated[int, Field(ge=1, le=64)] = 1
    """Partitions to spread the claims over, by a hash of their ids."""

    @field_validator("collections", "judges")
    @classmethod
    def _no_repeats(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if len(set(names)) < len(names):
            raise ValueError("a name is given twice")
        return names


class LocalJudgeSettings(Strict):
    provider: Literal["local"] = "local"
    """Hugging Face models, run in this process."""
    model: str = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
    """The NLI model that gives direction and strength: a hub name or a folder."""
    directness_model: str = CROSS_ENCODER
    """The cross-encoder that gives directness and chooses sentences."""
    dtype: Dtype = "auto"
    """`auto` is bfloat16 on a CPU with instructions for it, and float32 elsewhere."""
    languages: Annotated[tuple[str, ...], Field(min_length=1)] = ("en",)
    """ISO 639-1 codes of what the models read. Other claims are `not_checkable`."""


class SearchSettings(Strict):
    embedding_model: str = "sentence-transformers/all-MiniLM-L6-v2"
    """A sentence-transformers model for dense retrieval."""
    reranker: str = CROSS_ENCODER
    """The cross-encoder that orders the results."""
    dtype: Dtype = "auto"
    """As for a judge."""


class PromptVersions(Strict):
    directness: Name = "directness_v1"
    """A file in `prompts/`, without `.md`."""
    direction: Name = "direction_v2"
    """Likewise."""

    @model_validator(mode="after")
    def _of_their_call(self) -> Self:
        for call, version in self:
            if not version.startswith(f"{call}_v"):
                raise ValueError(f"'{version}' is not a {call} prompt, whose names start {call}_v")
        return self


class SensorSettings(Strict):
    max_calls: Annotated[int, Field(ge=0)] = 1000
    """`rebuild_stale` leaves a dataset alone if its plan allows for more model calls."""


class Settings(Strict):
    collections: dict[Name, Collection] = Field(default_factory=dict)
    datasets: dict[Name, Dataset] = Field(default_factory=dict)
    judges: dict[Name, LocalJudgeSettings] = Field(default_factory=dict, validate_default=True)
    search: SearchSettings = Field(default_factory=SearchSettings)
    prompts: PromptVersions = Field(default_factory=PromptVersions)
    sensor: SensorSettings = Field(default_factory=SensorSettings)

    @field_validator("judges")
    @classmethod
    def _with_local(cls, judges: dict[str, LocalJudgeSettings]) -> dict[str, LocalJudgeSettings]:
        if CONSENSUS in judges:
            raise ValueError(f"'{CONSENSUS}' is the name of the judges' median; choose another")
        return {"local": LocalJudgeSettings()} | judges

    @model_validator(mode="after")
    def _references_exist(self) -> Self:
        for name, dataset in self.datasets.items():
            for key in ("collections", "judges"):
                defined = getattr(self, key)
                for used in getattr(dataset, key):
                    if used not in defined:
                        raise ValueError(
                            f"datasets.{name}.{key}: there is no [{key}.{used}]. "
                            + suggest(used, defined)
                        )
        return self
