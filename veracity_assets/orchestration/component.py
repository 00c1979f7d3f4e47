"""A project as a Dagster Component, for `dg`."""

import dagster as dg
from pydantic import Field

from veracity_assets.orchestration.definitions import build_definitions
from veracity_assets.orchestration.naming import Naming
from veracity_assets.project.project import Project


class VeracityComponent(dg.Component, dg.Model, dg.Resolvable):
    """A Veracity project's assets, checks, jobs and sensors."""

    project: str = Field(description="The folder that has `veracity.toml`, relative to this file.")
    prefix: str | None = Field(default=None, description="Goes before each asset's key.")
    after: dict[str, list[str]] = Field(
        default={},
        description="For an asset that reads files, the assets that write them.",
    )

    def build_defs(self, context: dg.ComponentLoadContext) -> dg.Definitions:
        after = {name: [key.split("/") for key in keys] for name, keys in self.after.items()}
        project = Project.load(context.path / self.project)
        return build_definitions(project, Naming(self.prefix, after))
