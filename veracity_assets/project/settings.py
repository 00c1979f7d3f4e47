"""`veracity.toml`: collections, datasets and judges. docs/settings.md explains each key."""

import re
from datetime import date
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Discriminator, Field, Tag, field_validator, model_validator

from veracity_assets.errors import suggest
from veracity_assets.project.cluster import ClusterSettings
from veracity_assets.project.dials import Depth
from veracity_assets.project.inheritance import with_inherited
from veracity_assets.project.ladder import SourceType
from veracity_assets.project.plugins import FunctionName
from veracity_assets.project.services import ChatJudgeSettings, WebCollection
from veracity_assets.project.serving import ServeSettings
from veracity_assets.project.validation import Strict

CONSENSUS = "consensus"
CROSS_ENCODER = "cross-encoder/ms-marco-MiniLM-L6-v2"


def _name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_][A-Za-z0-9_-]{0,63}", name):
        raise ValueError(f"'{name}' is not a name: use up to 64 letters, digits, '_' and '-'")
    return name


Name = Annotated[str, AfterValidator(_name)]
Job = Literal["verify", "ground", "worksheet"]
RUBRICS = {"verify": "locked", "ground": "grounding", "worksheet": "checklist"}
OWN_KEYS = {
    "verify": (
        *("collections", "labels", "where", "writer", "advisor", "depth", "triage", "extract"),
        *("as_of", "baseline_snapshot", "exclude_domains", "refresh"),
    ),
    "ground": ("collections", "labels", "where", "threshold_set"),
    "worksheet": ("as_of", "gold"),
}
Dtype = Literal["auto", "float32", "bfloat16"]


class Collection(Strict):
    path: Annotated[str, Field(min_length=1)]
    source_type: SourceType = "unknown"
    columns: dict[str, str] = Field(default_factory=dict)
    where: str | None = None


class PromptVersions(Strict):
    """A call that names none has the version in `veracity.lock`, or else the newest shipped."""

    extract: Name | None = None
    triage: Name | None = None
    decompose: Name | None = None
    queries: Name | None = None
    queries_side: Name | None = None
    quality: Name | None = None
    directness: Name | None = None
    direction: Name | None = None
    roots: Name | None = None
    roots_canon: Name | None = None
    baseline: Name | None = None
    wording: Name | None = None
    context: Name | None = None
    advisor: Name | None = None
    guidance: Name | None = None
    follow_up: Name | None = None
    support: Name | None = None
    worksheet: Name | None = None

    @model_validator(mode="after")
    def _of_their_call(self) -> Self:
        for call, version in self:
            if version and not version.startswith(f"{call}_v"):
                raise ValueError(f"'{version}' is not a {call} prompt, whose names start {call}_v")
        return self


class Dataset(Strict):
    extends: str | None = None
    job: Job = "verify"
    input: Annotated[str, Field(min_length=1)]
    collections: tuple[str, ...] = ()
    rubric: Name = Field(default_factory=lambda stated: RUBRICS[stated.get("job", "verify")])
    threshold_set: Name | None = None
    gold: Annotated[str, Field(min_length=1)] | None = None
    judges: Annotated[tuple[str, ...], Field(min_length=1)] = ("local",)
    writer: str | None = None
    advisor: str | None = None
    depth: Depth = "standard"
    triage: bool = False
    extract: bool = False
    as_of: date | None = None
    baseline_snapshot: Annotated[str, Field(min_length=1)] | None = None
    exclude_domains: tuple[str, ...] = ()
    refresh: Literal["all", "new_claims"] = "all"
    sample: Annotated[int, Field(ge=1)] | None = None
    prompts: PromptVersions = Field(default_factory=PromptVersions)
    dials: dict[str, Any] = Field(default_factory=dict)
    columns: dict[str, str] = Field(default_factory=dict)
    labels: dict[str, str] = Field(default_factory=dict)
    where: str | None = None
    shards: Annotated[int, Field(ge=1, le=64)] = 1

    @field_validator("collections", "judges")
    @classmethod
    def _no_repeats(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if len(set(names)) < len(names):
            raise ValueError("a name is given twice")
        return names

    @model_validator(mode="after")
    def _fits_its_job(self) -> Self:
        for job, keys in OWN_KEYS.items():
            if foreign := self.model_fields_set.intersection(keys) - set(OWN_KEYS[self.job]):
                raise ValueError(
                    f"'{min(foreign)}' is a key of the `{job}` job, not of `{self.job}`"
                )
        if self.job == "verify" and not self.collections:
            raise ValueError(
                "`collections` must name the documents that claims are checked against"
            )
        return self


class LocalJudgeSettings(Strict):
    provider: Literal["local"] = "local"
    model: str = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
    function: FunctionName | None = None
    directness_model: str = CROSS_ENCODER
    dtype: Dtype = "auto"
    languages: Annotated[tuple[str, ...], Field(min_length=1)] = ("en",)
    vendor: str | None = None


class SearchSettings(Strict):
    embedding_model: str = "sentence-transformers/all-MiniLM-L6-v2"
    reranker: str = CROSS_ENCODER
    dtype: Dtype = "auto"


class PrivacySettings(Strict):
    never_send: tuple[Annotated[str, Field(pattern=r"[^\W_]", max_length=100)], ...] = (
        "Distribution Record",
    )
    send_uncut: bool = False


class StorageSettings(Strict):
    records: Annotated[str, Field(min_length=1)] | None = None


class SensorSettings(Strict):
    max_calls: Annotated[int, Field(ge=0)] = 1000


def _kind_of_collection(values: Any) -> str:
    stated = values if isinstance(values, dict) else getattr(values, "__dict__", {})
    return "[web]" if stated.keys() & {"source", "function"} else "[files]"


def _kind_of_judge(values: Any) -> str:
    stated = values if isinstance(values, dict) else getattr(values, "__dict__", {})
    is_local = stated.get("provider", None if "base_url" in stated else "local") == "local"
    return "[local]" if is_local else "[chat]"


AnyCollection = Annotated[
    Annotated[Collection, Tag("[files]")] | Annotated[WebCollection, Tag("[web]")],
    Discriminator(_kind_of_collection),
]
AnyJudge = Annotated[
    Annotated[LocalJudgeSettings, Tag("[local]")] | Annotated[ChatJudgeSettings, Tag("[chat]")],
    Discriminator(_kind_of_judge),
]


class Settings(Strict):
    collections: dict[Name, AnyCollection] = Field(default_factory=dict)
    datasets: dict[Name, Dataset] = Field(default_factory=dict)
    judges: dict[Name, AnyJudge] = Field(default_factory=dict, validate_default=True)
    search: SearchSettings = Field(default_factory=SearchSettings)
    prompts: PromptVersions = Field(default_factory=PromptVersions)
    privacy: PrivacySettings = Field(default_factory=PrivacySettings)
    storage: StorageSettings = Field(default_factory=StorageSettings)
    sensor: SensorSettings = Field(default_factory=SensorSettings)
    serve: ServeSettings = Field(default_factory=ServeSettings)
    cluster: ClusterSettings = Field(default_factory=ClusterSettings)
    readers: dict[Annotated[str, Field(pattern=r"^\.?[a-z0-9]+$")], FunctionName] = Field(
        default_factory=dict
    )

    @field_validator("datasets", mode="before")
    @classmethod
    def _extended(cls, datasets: Any) -> Any:
        return with_inherited(datasets) if isinstance(datasets, dict) else datasets

    @field_validator("judges")
    @classmethod
    def _with_local(cls, judges: dict[str, Any]) -> dict[str, Any]:
        if CONSENSUS in judges:
            raise ValueError(f"'{CONSENSUS}' is the name of the judges' median; choose another")
        return {"local": LocalJudgeSettings()} | judges

    @model_validator(mode="after")
    def _references_exist(self) -> Self:
        if self.storage.records and self.cluster.warehouse:
            raise ValueError("with a warehouse under [cluster], the records are there too")
        for name, dataset in self.datasets.items():
            references = [("collections", "collections", used) for used in dataset.collections]
            references += [("judges", "judges", used) for used in dataset.judges]
            roles = {"writer": dataset.writer, "advisor": dataset.advisor}
            references += [(role, "judges", used) for role, used in roles.items() if used]
            for key, table, used in references:
                if used not in (defined := getattr(self, table)):
                    raise ValueError(
                        f"datasets.{name}.{key}: there is no [{table}.{used}]. "
                        + suggest(used, defined)
                    )
            web = [c for c in dataset.collections if isinstance(self.collections[c], WebCollection)]
            if web and dataset.job == "ground":
                raise ValueError(f"datasets.{name}.collections: '{web[0]}' has no ids to look up")
            if dataset.advisor and not isinstance(self.judges[dataset.advisor], ChatJudgeSettings):
                raise ValueError(f"datasets.{name}.advisor: it takes a chat judge to give reasons")
        return self
