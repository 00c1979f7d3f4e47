"""The names of a project's definitions in Dagster."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import dagster as dg

from veracity_assets.engine.assets import Asset


@dataclass(frozen=True)
class Naming:
    """`prefix` keeps the assets and jobs apart from a team's own."""

    prefix: str | None = None
    after: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    """By a step's name, the team's assets that write the files that it reads."""

    def key(self, asset: Asset) -> dg.AssetKey:
        return dg.AssetKey([*filter(None, [self.prefix]), asset.name])

    def name(self, name: str) -> str:
        return f"{self.prefix}_{name}" if self.prefix else name
