"""The keys of an `actions` dataset, and the `verify` dataset that checks its actions' claims."""

from collections.abc import Mapping
from typing import ClassVar

from veracity_assets.documents.sources.generated import GeneratedRows
from veracity_assets.jobs.actions.catalogue import read_catalogue
from veracity_assets.jobs.verify.settings import BuildsOnVerify, VerifySettings
from veracity_assets.project.project import Project
from veracity_assets.project.settings import Name


class ActionsSettings(BuildsOnVerify):
    reads: ClassVar[Mapping[str, str]] = {"policy": "policy", "claims": "verify"}

    rubric: Name = "pathways"
    policy: str
    """The `policy` dataset whose answers the plans are based on."""
    outcomes: str | None = None
    """For `eval`: a table of actions taken (`action_id`) and whether each `worked`."""

    def claims_dataset(self) -> VerifySettings | None:
        stated = {"input": f"rubric/{self.rubric}.toml", "catalogue": self.rubric}
        stated["rubric"] = "single_source"
        return self.as_verify(ActionClaims, stated) if self.collections else None


class ActionClaims(VerifySettings):
    catalogue: Name

    def generated_rows(self, project: Project) -> GeneratedRows:
        """Every action's claim, whoever the people are, so that no request tells of them."""
        actions = project.remembered(read_catalogue, self.catalogue).actions
        return GeneratedRows(self.input, ({"id": x.id, "claim": x.claim} for x in actions))
