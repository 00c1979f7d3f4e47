"""A project: `veracity.toml`, and the rubrics and prompts beside it or in the package."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast, overload

from veracity_assets.errors import VeracityError, suggest
from veracity_assets.project import shipped
from veracity_assets.project.jobs import MODULES, find_job, folder_of
from veracity_assets.project.ladder import SourcesFile
from veracity_assets.project.lock import LOCK_FILE, Lock
from veracity_assets.project.prompts import NoHeader, Prompt, read_prompt
from veracity_assets.project.settings import Dataset, Settings
from veracity_assets.project.validation import parse_toml, read_text, read_toml, validate

if TYPE_CHECKING:
    from veracity_assets.engine.job import Job

SETTINGS_FILE = "veracity.toml"

Value = TypeVar("Value")
JobSettings = TypeVar("JobSettings", bound=Dataset)


def nearest_root() -> Path | None:
    """The nearest folder, from here upwards, that holds `veracity.toml`."""
    folders = [Path.cwd(), *Path.cwd().parents]
    return next((folder for folder in folders if (folder / SETTINGS_FILE).is_file()), None)


def find_root(given: Path | None = None) -> Path:
    root = (given or nearest_root() or Path.cwd()).expanduser().resolve()
    if (root / SETTINGS_FILE).is_file():
        return root
    raise VeracityError(
        f"No {SETTINGS_FILE} in {root}{'' if given else ' or above it'}. "
        "Make a project with `veracity init DIR`, or name one with --project."
    )


@cache
def _domains_in(shipped_file: Path) -> dict[str, str]:
    return read_toml(SourcesFile, shipped_file).domains


class Project:
    def __init__(self, root: Path, settings: Settings, lock: Lock | None = None) -> None:
        self.root = root
        self.settings = settings
        self.lock = lock or Lock.read(root)
        self.warehouse, self.submissions = root / "warehouse", root / "submissions"
        self.reviews = root / "reviews"
        self.refreshing: Collection[str] = ()
        """Datasets to be planned as if `run --refresh` had been given."""
        self._remembered: dict[tuple[object, str], Any] = {}
        for name in settings.datasets:
            self.job(name).check(self, name)

    @classmethod
    def load(cls, folder: Path | None = None, *, upgraded: bool = False) -> "Project":
        """With `upgraded`, the lock file is ignored."""
        root = find_root(folder)
        return cls(root, read_toml(Settings, root / SETTINGS_FILE), Lock() if upgraded else None)

    @classmethod
    def for_one_check(cls, folder: Path) -> "Project":
        """Without its datasets, which `check` and `ground` do not use and are slow to load.

        A cluster's project keeps them, since it may have to repeat a purge in them first.
        """
        path = find_root(folder) / SETTINGS_FILE
        stated = parse_toml(read_text(path), path)
        unused: dict[str, object] = {} if "cluster" in stated else {"datasets": {}}
        return cls(path.parent, validate(Settings, stated | unused, path))

    @property
    def records(self) -> Path:
        stated = self.settings.storage.records
        return self.path(stated).resolve() if stated else self.warehouse

    @property
    def never_send(self) -> tuple[str, ...]:
        return self.settings.privacy.never_send

    def lineage(self, dataset: str, *alike: str) -> list[str]:
        """The dataset and its `extends` ancestors, while job, input, query and `alike` agree."""
        settings = self.dataset(dataset)
        parent = self.dataset(settings.extends or dataset)
        shared = "job", "input", "query", *alike
        is_alike = all(getattr(settings, key) == getattr(parent, key, None) for key in shared)
        ancestors = self.lineage(settings.extends, *alike) if settings.extends and is_alike else []
        return [dataset, *ancestors]

    def review_log(self, dataset: str) -> Path:
        return self.reviews / f"{dataset}.jsonl"

    def submission_log(self, dataset: str) -> Path:
        return self.submissions / f"{dataset}.jsonl"

    def takedown_log(self, collection: str) -> Path:
        return self.root / "reviews" / "takedowns" / f"{collection}.jsonl"

    def path(self, written: str) -> Path:
        return self.root / Path(written).expanduser()

    @overload
    def dataset(self, name: str) -> Dataset: ...
    @overload
    def dataset(self, name: str, kind: type[JobSettings]) -> JobSettings: ...
    def dataset(self, name: str, kind: type[Dataset] = Dataset) -> Dataset:
        """A dataset's settings. `kind` only narrows the type for the type checker."""
        if name not in self.settings.datasets:
            raise VeracityError(
                f"{self.root / SETTINGS_FILE}: there is no dataset '{name}'. "
                + suggest(name, self.settings.datasets)
            )
        return self.settings.datasets[name]

    def job(self, dataset: str) -> "Job":
        return find_job(self.dataset(dataset).job)

    def with_upstream(self, datasets: Iterable[str]) -> list[str]:
        """These datasets and those whose tables they read, in dependency order."""
        names = []
        for name in datasets:
            names += [*self.with_upstream(self.dataset(name).upstream.values()), name]
        return list(dict.fromkeys(names))

    def dials_source(self, dataset: str) -> str:
        """Where the user wrote its `dials`, for a message."""
        return f"{self.root / SETTINGS_FILE}: datasets.{dataset}.dials"

    def select(self, names: Sequence[str] | None) -> list[str]:
        """The named datasets and their upstream datasets, or all if none is named."""
        if not self.settings.datasets:
            raise VeracityError(f"{self.root / SETTINGS_FILE}: there is no [datasets.NAME] table.")
        return self.with_upstream(names or self.settings.datasets)

    def remembered(self, read: Callable[["Project", str], Value], name: str) -> Value:
        """`read(self, name)`, cached for the life of this object."""
        if (read, name) not in self._remembered:
            self._remembered[read, name] = read(self, name)
        return cast(Value, self._remembered[read, name])

    def sources(self) -> SourcesFile:
        return self.remembered(Project._read_sources, "sources")

    def prompt(self, call: str, dataset: str | None = None) -> Prompt[Any]:
        of_dataset = self.dataset(dataset).prompts if dataset else {}
        versions = self.lock.prompts | self.settings.prompts | of_dataset
        name = f"{versions.get(call) or shipped.newest_prompts()[call]}.md"
        owners = (find_job(x) for x in MODULES if any(folder_of(x).glob(f"prompts/{call}_v*.md")))
        headers = (job.prompt_headers[call] for job in owners if call in job.prompt_headers)
        path = self._local_or_shipped("prompts", shipped.file("prompts", name))
        return read_prompt(path, next(headers, NoHeader))

    def _read_sources(self, name: str) -> SourcesFile:
        """The project's domains extend the package's."""
        stated = read_toml(SourcesFile, self.rubric_path(name))
        domains = _domains_in(self._shipped(name)) | stated.domains
        return stated.model_copy(update={"domains": domains})

    def rubric_path(self, name: str) -> Path:
        local = self.root / "rubric" / f"{name}.toml"
        return local if local.is_file() else self._local_or_shipped("rubric", self._shipped(name))

    def _shipped(self, rubric: str) -> Path:
        if (stamp := self.lock.rubrics.get(rubric)) and not shipped.rubric(rubric, stamp).exists():
            raise VeracityError(
                f"{self.root / LOCK_FILE}: this Veracity has no version {stamp} of the rubric "
                f"'{rubric}'. Upgrade Veracity, or take its own with `veracity lock --upgrade`."
            )
        return shipped.rubric(rubric, stamp)

    def _local_or_shipped(self, folder: str, of_package: Path) -> Path:
        paths = [self.root / folder / of_package.name, of_package]
        if found := next(filter(Path.is_file, paths), None):
            return found
        others = {*shipped.files(folder), *(other.name for other in paths[0].parent.glob("*.*"))}
        raise VeracityError(f"{paths[0]}: no such file. {suggest(of_package.name, others)}")
