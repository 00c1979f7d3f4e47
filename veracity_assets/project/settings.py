"""`veracity.toml`: collections, datasets and judges. Each key's text goes into the docs."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Discriminator,
    Field,
    PrivateAttr,
    SerializeAsAny,
    Tag,
    field_validator,
    model_validator,
)

from veracity_assets.errors import VeracityError, suggest
from veracity_assets.project import jobs, providers, shipped
from veracity_assets.project.automation import Automated, SensorSettings
from veracity_assets.project.cluster import ClusterSettings
from veracity_assets.project.file_names import require_storable
from veracity_assets.project.gates import Gates
from veracity_assets.project.inheritance import with_inherited
from veracity_assets.project.ladder import SourceType
from veracity_assets.project.locations import VARIABLE, Location, check_query
from veracity_assets.project.plugins import FunctionName
from veracity_assets.project.services import JudgeSettings, WebCollection
from veracity_assets.project.serving import ServeSettings
from veracity_assets.project.validation import Strict

if TYPE_CHECKING:
    from veracity_assets.documents.sources.source import Source
    from veracity_assets.project.project import Project

CLAIMS_SUFFIX = "-claims"
CONSENSUS = "consensus"
EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
CROSS_ENCODER = "cross-encoder/ms-marco-MiniLM-L6-v2"


def _name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_][A-Za-z0-9_-]{0,63}", name):
        raise ValueError(f"'{name}' is not a name: use up to 64 letters, digits, '_' and '-'")
    return name


Name = Annotated[str, AfterValidator(_name)]


def _check_query(location: str, query: str | None) -> None:
    if not VARIABLE.match(location):  # one from the environment is checked when it is read
        check_query(location, query)


class Collection(Strict):
    path: Location
    """A file, folder or glob, relative to `veracity.toml`; or a bucket's or database's URL."""
    query: str | None = None
    """For a database, the SQL query that returns the documents."""
    source_type: SourceType = "unknown"
    """The type of documents that do not state one. If `unknown`, the URL's domain decides."""
    columns: dict[str, str] = Field(default_factory=dict)
    """Maps Veracity's column names to yours: `{ text = "body", author = "meta.author" }`."""
    where: str | None = None
    """A SQL filter on a table's rows, in your own column names."""

    @model_validator(mode="after")
    def _query_suits_path(self) -> Self:
        _check_query(self.path, self.query)
        return self


def _of_their_calls(versions: dict[str, str]) -> dict[str, str]:
    calls = shipped.newest_prompts() if versions else {}
    for call, version in versions.items():
        if call not in calls:
            raise ValueError(f"unknown key '{call}'. {suggest(call, calls)}")
        if not version.startswith(f"{call}_v"):
            raise ValueError(f"'{version}' is not a {call} prompt, whose names start {call}_v")
    return versions


PromptVersions = Annotated[dict[str, Name], AfterValidator(_of_their_calls)]
"""A call that names none has the version in `veracity.lock`, or else the newest shipped."""


class Dataset(Automated):
    """The keys that a dataset of any job has. A job's own are in a subclass."""

    reads: ClassVar[Mapping[str, str]] = {}
    """Each key that names another dataset whose tables this one reads, with that dataset's job."""

    extends: str | None = None
    """A dataset to inherit settings from. Nested tables are merged key by key."""
    job: str = jobs.DEFAULT
    """The kind of work: `verify`, `ground`, `worksheet`, `policy` or `actions`."""
    input: Location
    """The claims, texts, pieces, questions or people. Written like a collection's `path`."""
    query: str | None = None
    """For a database, the SQL query that returns the input."""
    collections: tuple[str, ...] = ()
    """The collections to search together, or in which to look up a text's `doc_id`."""
    rubric: Name = "default"
    """The name of a file in `rubric/`, without `.toml`. Each job has its own default."""
    judges: Annotated[tuple[str, ...], Field(min_length=1)] = ("local",)
    """The judges to ask. With several, their median is used."""
    sample: Annotated[int, Field(ge=1)] | None = None
    """Use only this many claims, texts, pieces or articles, chosen by a hash of their ids."""
    prompts: PromptVersions = Field(default_factory=dict)
    """Prompt versions for this dataset only: `{ direction = "direction_v3" }`."""
    dials: dict[str, Any] = Field(default_factory=dict)
    """Values that override the rubric's dials. The snapshot records them."""
    columns: dict[str, str] = Field(default_factory=dict)
    """Maps Veracity's column names to yours: `{ claim = "statement" }`."""
    shards: Annotated[int, Field(ge=1, le=64)] = 1
    """Split the rows into up to 64 parts, by `submitter`, `argument_id` or id."""
    gates: Gates = Field(default_factory=Gates)
    """Thresholds that `eval`, `diff` and an asset check enforce."""
    _claims: str | None = PrivateAttr(None)

    @field_validator("collections", "judges")
    @classmethod
    def _no_repeats(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if len(set(names)) < len(names):
            raise ValueError("a name is given twice")
        return names

    @model_validator(mode="after")
    def _query_suits_input(self) -> Self:
        _check_query(self.input, self.query)
        return self

    @property
    def all_judges(self) -> tuple[str, ...]:
        """The panel, and any judge that its job gives another role."""
        return self.judges

    @property
    def claims(self) -> str | None:
        """The name of the dataset that `claims_dataset` describes."""
        return self._claims

    @property
    def upstream(self) -> dict[str, str]:
        """The datasets that it reads, by the key in `reads` that names each."""
        return {key: name for key in self.reads if (name := getattr(self, key))}

    def claims_dataset(self) -> "Dataset | None":
        """For a job whose facts `verify` checks: the dataset to add to the project for that."""
        return None

    def check_against(self, settings: "Settings") -> None:
        """Raise `ValueError` if it names something that the other settings lack."""
        settings.require("collections", "collections", *self.collections)
        settings.require("judges", "judges", *self.judges)
        for key, name in self.upstream.items():
            settings.require(key, "datasets", name)
            if settings.datasets[name].job != self.reads[key]:
                raise ValueError(f"{key}: '{name}' is not a `{self.reads[key]}` dataset")


class TableDataset(Dataset):
    """One whose input is a table, which readers may add rows to."""

    labels: dict[str, str] = Field(default_factory=dict)
    """Maps your labels to Veracity's: `{ "pants-fire" = "refuted" }`."""
    where: str | None = None
    """A SQL filter on the input's rows, in your own column names."""

    @property
    def is_a_table(self) -> bool:
        return True

    def generated_rows(self, project: "Project") -> "Source | None":
        """Its rows, if another job makes them from `input`."""
        return None


def _of_its_job(values: Any) -> Any:
    if not isinstance(values, dict):
        return values
    try:
        job = jobs.find_job(str(values.get("job", jobs.DEFAULT)))
    except VeracityError as error:
        raise ValueError(f"job: {error}") from None
    for key in sorted(values.keys() - job.settings.model_fields.keys()):
        for other in (x for x in jobs.all_jobs() if key in x.settings.model_fields):
            raise ValueError(f"'{key}' is a key of the `{other.name}` job, not of `{job.name}`")
    return job.settings.model_validate(values)


def _runtime(name: str) -> str:
    if name not in ("auto", *providers.BACKENDS):
        raise ValueError(f"there is no runtime '{name}'. {suggest(name, providers.BACKENDS)}")
    return name


class BackendSettings(Strict):
    runtime: Annotated[str, AfterValidator(_runtime)] = "auto"
    """What runs the models: `onnx` or `torch`. `auto` is `torch` on a GPU, and `onnx` on a CPU."""
    device: Annotated[str, Field(pattern=r"^[a-z]+(:\d+)?$")] = "auto"
    """Such as `cpu`, `cuda:1` or `mps`. `auto` is a GPU, if PyTorch is installed and finds one."""
    dtype: Literal["auto", "int8", "float32", "bfloat16"] = "auto"
    """The weights' precision. `auto` is `int8` on `onnx`, and `bfloat16` on a GPU that has it."""


class SearchSettings(BackendSettings):
    embedding_model: str = EMBEDDER
    """The model that embeds sections and queries."""
    query_prefix: str | None = None
    """The text that the embedding model expects before a query. By default, it is detected."""
    passage_prefix: str | None = None
    """The text that it expects before a passage. By default, it is detected."""
    reranker: str = CROSS_ENCODER
    """A cross-encoder, which reorders the top results of each search."""


class PrivacySettings(Strict):
    never_send: tuple[Annotated[str, Field(pattern=r"[^\W_]", max_length=100)], ...] = (
        "Distribution Record",
    )
    """Sections under these headings never reach a model, cache, table or log, in any job."""
    send_uncut: bool = False
    """Whether a marketing piece with no headings, which cannot be cut, may go to a chat judge."""


class StorageSettings(Strict):
    records: Annotated[str, Field(min_length=1)] | None = None
    """A folder for the data that cannot be rebuilt. The next run moves that data there."""


def _kind_of_collection(values: Any) -> str:
    stated = values if isinstance(values, dict) else getattr(values, "__dict__", {})
    return "[web]" if stated.keys() & {"source", "function"} else "[files]"


def _of_its_provider(values: Any) -> Any:
    if not isinstance(values, dict):
        return values
    # One with an address is checked as a chat judge, which must state its provider.
    name = str(values.get("provider", "openai" if "base_url" in values else "local"))
    if name not in providers.JUDGES:
        raise ValueError(f"there is no provider '{name}'. {suggest(name, providers.JUDGES)}")
    return providers.judge_class(name).settings_model.model_validate(values)


AnyCollection = Annotated[
    Annotated[Collection, Tag("[files]")] | Annotated[WebCollection, Tag("[web]")],
    Discriminator(_kind_of_collection),
]
AnyJudge = Annotated[SerializeAsAny[JudgeSettings], BeforeValidator(_of_its_provider)]


class Settings(Strict):
    collections: dict[Name, AnyCollection] = Field(default_factory=dict)
    datasets: dict[Name, Annotated[Dataset, BeforeValidator(_of_its_job)]] = Field(
        default_factory=dict
    )
    judges: dict[Name, AnyJudge] = Field(default_factory=dict, validate_default=True)
    search: SearchSettings = Field(default_factory=SearchSettings)
    prompts: PromptVersions = Field(default_factory=dict)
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

    @field_validator("datasets")
    @classmethod
    def _with_claims_datasets(cls, stated: dict[str, Dataset]) -> dict[str, Dataset]:
        """Each goes before the dataset that reads it. A trial's extends its parent's."""
        added = {name: x for name, dataset in stated.items() if (x := dataset.claims_dataset())}
        datasets = {}
        for name, dataset in stated.items():
            if claims := added.get(name):
                dataset._claims = name + CLAIMS_SUFFIX
                parent = f"{dataset.extends}{CLAIMS_SUFFIX}" if dataset.extends in added else None
                claims = datasets[dataset._claims] = claims.model_copy(update={"extends": parent})
                if stated.get(dataset._claims, claims) != claims:
                    raise ValueError(f"'{dataset._claims}' is the name of the claims of '{name}'")
            datasets[name] = dataset
        return datasets

    @field_validator("judges")
    @classmethod
    def _with_local(cls, judges: dict[str, Any]) -> dict[str, Any]:
        if CONSENSUS in judges:
            raise ValueError(f"'{CONSENSUS}' is the name of the judges' median; choose another")
        return {"local": _of_its_provider({})} | judges

    @model_validator(mode="after")
    def _references_exist(self) -> Self:
        if self.storage.records and self.cluster.warehouse:
            raise ValueError("with a warehouse under [cluster], the records are there too")
        require_storable(self.datasets)
        require_storable(self.collections)
        added = {dataset.claims for dataset in self.datasets.values()}
        for name, dataset in sorted(self.datasets.items(), key=lambda item: item[0] in added):
            try:
                dataset.check_against(self)
            except ValueError as error:
                raise ValueError(f"datasets.{name}.{error}") from None
        return self

    def require(self, key: str, table: str, *names: str) -> None:
        for name in (name for name in names if name not in getattr(self, table)):
            hint = suggest(name, getattr(self, table))
            raise ValueError(f"{key}: there is no [{table}.{name}]. {hint}")
