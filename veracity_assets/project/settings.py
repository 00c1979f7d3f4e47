"""`veracity.toml`: collections, datasets and judges. Each key's text goes into the docs."""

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
    """A file, folder or glob, relative to `veracity.toml` or absolute."""
    source_type: SourceType = "unknown"
    """For documents that state none. An `unknown` one is typed by its domain."""
    columns: dict[str, str] = Field(default_factory=dict)
    """Your own column names: `{ text = "body" }`."""
    where: str | None = None
    """A SQL filter on a table's rows, in your own column names."""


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
    """A dataset whose settings it has unless it gives its own. Tables merge key by key."""
    job: Job = "verify"
    """What it checks: claims, generated text or marketing pieces."""
    input: Annotated[str, Field(min_length=1)]
    """The file of claims or of generated texts, or the pieces."""
    collections: tuple[str, ...] = ()
    """Those to search, as one. In `ground`, those that `doc_id` is looked up in."""
    rubric: Name = Field(default_factory=lambda stated: RUBRICS[stated.get("job", "verify")])
    """A file in `rubric/`, less `.toml`. By job: `locked`, `grounding` or `checklist`."""
    threshold_set: Name | None = None
    """A set in that file. By default, the file's `default`."""
    gold: Annotated[str, Field(min_length=1)] | None = None
    """The file of gold rows."""
    judges: Annotated[tuple[str, ...], Field(min_length=1)] = ("local",)
    """The panel. Its consensus is the median."""
    writer: str | None = None
    """The judge that makes trees, queries and roots for all. By default, the first."""
    advisor: str | None = None
    """A chat judge that reviews uncertain and flagged claims."""
    depth: Depth = "standard"
    """How much is asked about each claim."""
    triage: bool = False
    """Triage claims below `full` depth too."""
    extract: bool = False
    """Whether `input` names articles, whose claims are to be found."""
    as_of: date | None = None
    """For claims or pieces that state no date."""
    baseline_snapshot: Annotated[str, Field(min_length=1)] | None = None
    """An id, tag or folder. Its sources that have left raise `data_disappearance`."""
    exclude_domains: tuple[str, ...] = ()
    """Documents at these domains and their subdomains are never retrieved."""
    refresh: Literal["all", "new_claims"] = "all"
    """With `new_claims`, a claim keeps its pool as documents are added."""
    sample: Annotated[int, Field(ge=1)] | None = None
    """Only this many claims, texts, pieces or articles, by a stable hash of their ids."""
    prompts: PromptVersions = Field(default_factory=PromptVersions)
    """Its own prompts: `{ direction = "direction_v3" }`."""
    dials: dict[str, Any] = Field(default_factory=dict)
    """Overrides of the rubric's dials, recorded in the snapshot."""
    columns: dict[str, str] = Field(default_factory=dict)
    """As for a collection."""
    labels: dict[str, str] = Field(default_factory=dict)
    """Your own label words: `{ "pants-fire" = "refuted" }`."""
    where: str | None = None
    """As for a collection."""
    shards: Annotated[int, Field(ge=1, le=64)] = 1
    """Up to 64 partitions, by `submitter`, `argument_id` or id. An edit rebuilds one."""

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
    """May be left out."""
    model: str = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
    """An NLI model with three labels, by its hub name or folder. It gives the direction."""
    function: FunctionName | None = None
    """Your own `module:function`, in that model's place."""
    directness_model: str = CROSS_ENCODER
    """A cross-encoder. It gives directness, and chooses the sentences that are read."""
    dtype: Dtype = "auto"
    """`auto` is `bfloat16` with AVX-512 BF16 or AMX. It is part of the cache key."""
    languages: Annotated[tuple[str, ...], Field(min_length=1)] = ("en",)
    """What the models read. A claim in another language is `not_checkable`."""
    vendor: str | None = None
    """Who made the model, for the panel's action. By default, told from its name."""


class SearchSettings(Strict):
    embedding_model: str = "sentence-transformers/all-MiniLM-L6-v2"
    """Makes the vectors of sections and queries."""
    reranker: str = CROSS_ENCODER
    """A cross-encoder, which reorders each search's best."""
    dtype: Dtype = "auto"
    """As for the built-in judge."""


class PrivacySettings(Strict):
    never_send: tuple[Annotated[str, Field(pattern=r"[^\W_]", max_length=100)], ...] = (
        "Distribution Record",
    )
    """Headings of sections that reach no model, cache, table or log, in any job."""
    send_uncut: bool = False
    """Whether a chat judge may be sent a marketing piece that has no headings to cut at."""


class StorageSettings(Strict):
    records: Annotated[str, Field(min_length=1)] | None = None
    """A folder for what cannot be rebuilt. The next run moves it there, once."""


class SensorSettings(Strict):
    max_calls: Annotated[int, Field(ge=0)] = 1000
    """The most model calls that `rebuild_stale` may start for one dataset."""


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
