"""A project: `veracity.toml`, and the rubrics and prompts beside it or in the package."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from veracity_assets.errors import VeracityError, suggest
from veracity_assets.project.checklist import Checklist, Rules
from veracity_assets.project.dials import QUICK, Dials
from veracity_assets.project.ladder import SourcesFile
from veracity_assets.project.prompts import HEADERS, NoHeader, Prompt, read_prompt
from veracity_assets.project.rubric import Rubric, RubricFile
from veracity_assets.project.settings import Dataset, Settings
from veracity_assets.project.thresholds import ThresholdSet
from veracity_assets.project.validation import read_toml

SETTINGS_FILE = "veracity.toml"
SHIPPED = Path(__file__).parents[1] / "shipped"

Value = TypeVar("Value")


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
def _shipped_domains() -> dict[str, str]:
    return read_toml(SourcesFile, SHIPPED / "rubric" / "sources.toml").domains


class Project:
    def __init__(self, root: Path, settings: Settings) -> None:
        self.root = root
        self.settings = settings
        self._remembered: dict[tuple[object, str], Any] = {}
        dials = {"verify": self.rubric, "ground": self.thresholds, "worksheet": self.rules}
        for name, dataset in settings.datasets.items():
            dials[dataset.job](name)

    @classmethod
    def load(cls, folder: Path | None = None) -> "Project":
        root = find_root(folder)
        return cls(root, read_toml(Settings, root / SETTINGS_FILE))

    @property
    def warehouse(self) -> Path:
        return self.root / "warehouse"

    @property
    def never_send(self) -> tuple[str, ...]:
        return self.settings.privacy.never_send

    def review_log(self, dataset: str) -> Path:
        return self.root / "reviews" / f"{dataset}.jsonl"

    def path(self, written: str) -> Path:
        return self.root / Path(written).expanduser()

    def dataset(self, name: str) -> Dataset:
        if name not in self.settings.datasets:
            raise VeracityError(
                f"{self.root / SETTINGS_FILE}: there is no dataset '{name}'. "
                + suggest(name, self.settings.datasets)
            )
        return self.settings.datasets[name]

    def select(self, names: Sequence[str] | None) -> list[str]:
        """The datasets named, or all of them."""
        if not self.settings.datasets:
            raise VeracityError(f"{self.root / SETTINGS_FILE}: there is no [datasets.NAME] table.")
        for name in names or ():
            self.dataset(name)
        return list(dict.fromkeys(names or self.settings.datasets))

    def remembered(self, read: Callable[["Project", str], Value], name: str) -> Value:
        """`read(self, name)`, done once for as long as this object lives."""
        if (read, name) not in self._remembered:
            self._remembered[read, name] = read(self, name)
        return cast(Value, self._remembered[read, name])

    def rubric(self, dataset: str) -> Rubric:
        return self.remembered(Project._read_rubric, dataset)

    def thresholds(self, dataset: str) -> ThresholdSet:
        return self.remembered(Project._read_thresholds, dataset)

    def checklist(self, dataset: str) -> Checklist:
        return self.remembered(Project._read_checklist, dataset)

    def rules(self, dataset: str) -> Rules:
        source = f"{self.root / SETTINGS_FILE}: datasets.{dataset}.dials"
        return self.checklist(dataset).rules.override(self.dataset(dataset).dials, source)

    def grounding_file(self, dataset: str) -> Path:
        return self._file("rubric", f"{self.dataset(dataset).rubric}.toml")

    def rubric_file(self, name: str) -> RubricFile:
        return read_toml(RubricFile, self._file("rubric", f"{name}.toml"))

    def sources(self) -> SourcesFile:
        return self.remembered(Project._read_sources, "sources.toml")

    def prompt(self, call: str) -> Prompt[Any]:
        version = getattr(self.settings.prompts, call)
        return read_prompt(self._file("prompts", f"{version}.md"), HEADERS.get(call, NoHeader))

    def _read_rubric(self, name: str) -> Rubric:
        """`locked.toml`, then the dataset's profile, its depth, and its own `dials`."""
        dataset = self.dataset(name)
        locked, profile = self.rubric_file("locked"), self.rubric_file(dataset.rubric)
        preset = QUICK if dataset.depth == "quick" else {}
        dials = Dials.model_validate(locked.stated() | profile.stated() | preset)
        rubric = Rubric(name=dataset.rubric, version=profile.version, dials=dials)
        return rubric.override(dataset.dials, f"{self.root / SETTINGS_FILE}: datasets.{name}.dials")

    def _read_thresholds(self, name: str) -> ThresholdSet:
        dataset = self.dataset(name)
        stated = ThresholdSet.read(self.grounding_file(name), dataset.threshold_set)
        return stated.override(dataset.dials, f"{self.root / SETTINGS_FILE}: datasets.{name}.dials")

    def _read_checklist(self, name: str) -> Checklist:
        return read_toml(Checklist, self._file("rubric", f"{self.dataset(name).rubric}.toml"))

    def _read_sources(self, name: str) -> SourcesFile:
        """The project's domains extend the package's."""
        own = read_toml(SourcesFile, self._file("rubric", name))
        return own.model_copy(update={"domains": _shipped_domains() | own.domains})

    def _file(self, folder: str, name: str) -> Path:
        homes = [self.root / folder, SHIPPED / folder]
        for home in homes:
            if (home / name).is_file():
                return home / name
        others = {path.name for home in homes for path in home.glob("*.*")}
        raise VeracityError(f"{homes[0] / name}: no such file. {suggest(name, others)}")
