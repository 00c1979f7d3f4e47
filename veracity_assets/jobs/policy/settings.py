"""The keys of a `policy` dataset, and the `verify` dataset that checks its effects."""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any, ClassVar

from veracity_assets.documents.sources.generated import GeneratedRows
from veracity_assets.jobs.policy.reading import read_questions
from veracity_assets.jobs.verify.claims.effect import CHANGES
from veracity_assets.jobs.verify.settings import BuildsOnVerify, VerifySettings
from veracity_assets.project.project import Project
from veracity_assets.project.settings import Dataset, Name

ONE_POOL = {"second_pass_items": 0, "escalate": False}
"""Either would give one of an effect's three claims a pool of its own."""


class PolicySettings(BuildsOnVerify):
    reads: ClassVar[Mapping[str, str]] = {"claims": "verify"}

    rubric: Name = "policy"
    writer: str | None = None
    """The judge that reads study designs and drafts questions. By default, the first judge."""
    gold: str | None = None
    """For `eval`: a table of `question_id`, `option_id`, `outcome_id` and `finding`."""

    @property
    def all_judges(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.writer, *self.judges)))

    def claims_dataset(self) -> VerifySettings:
        stated = {"input": self.input, "query": self.query, "writer": self.writer}
        read = Dataset(input=self.input, query=self.query, columns=self.columns, sample=self.sample)
        claims = self.as_verify(EffectClaims, stated | {"rubric": "effects", "questions": read})
        return claims.model_copy(update={"dials": claims.dials | ONE_POOL})


class EffectClaims(VerifySettings):
    questions: Dataset
    """The settings that decide which questions are read."""

    def generated_rows(self, project: Project) -> GeneratedRows:
        return GeneratedRows(self.input, self._claims_of(project))

    def _claims_of(self, project: Project) -> Iterator[dict[str, Any]]:
        """The question's own words are in none of them, so a loaded one cannot sway a judge."""
        for question in read_questions(project, self.questions):
            for option, outcome, change in product(question.options, question.outcomes, CHANGES):
                effect = question.effect(option, outcome, change)
                leaf = {"id": "a", "text": effect.statement, "effect": effect.model_dump()}
                name = question.claim_id(option.id, outcome.id, change)
                yield {"id": name, "claim": effect.statement, "tree": leaf}
