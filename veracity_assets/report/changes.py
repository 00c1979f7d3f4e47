"""The settings that differ between two snapshots, of any job."""

from dataclasses import dataclass
from typing import Literal

from veracity_assets.store.snapshots import Json

Kind = Literal["dial", "ladder", "prompt", "judge", "writer", "search", "depth", "advisor"]
Settings = dict[tuple[Kind, str], str]


@dataclass(frozen=True)
class Change:
    kind: Kind
    name: str
    before: str | None
    after: str | None

    def __str__(self) -> str:
        return f"{self.kind} {self.name}: {self.before or 'none'} \u2192 {self.after or 'none'}"


def changes_between(old: Settings, new: Settings) -> list[Change]:
    return [Change(*k, old.get(k), new.get(k)) for k in old | new if old.get(k) != new.get(k)]


def of_models(judges: dict[str, Json], embedder: Json, prompt: dict[str, str]) -> Settings:
    """As the manifest of a job with one prompt has them."""

    def model(stated: Json) -> str:
        return ", ".join(f"{value}" for value in stated.values() if value)

    call = prompt["version"].partition("_v")[0]
    return {
        **{("judge", name): model(own) for name, own in judges.items()},
        ("search", "embedder"): model(embedder),
        ("prompt", call): f"{prompt['version']}@{prompt['sha256'][:8]}",
    }
