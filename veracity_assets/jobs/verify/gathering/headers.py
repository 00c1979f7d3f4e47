"""The TOML headers of the prompts that the built-in judge reads."""

from typing import Annotated

from pydantic import Field, field_validator

from veracity_assets.project.ladder import SourceType
from veracity_assets.project.validation import Share, Strict


class LeafTemplate(Strict):
    template: str = "{{leaf}}"

    @field_validator("template", "negation", check_fields=False)
    @classmethod
    def _names_the_leaf(cls, template: str) -> str:
        if "{{leaf}}" not in template:
            raise ValueError("must contain {{leaf}}")
        return template

    def about(self, leaf: str) -> str:
        return self.template.replace("{{leaf}}", leaf)


class DirectnessHeader(LeafTemplate):
    """`template` is the query that the cross-encoder scores the excerpt against."""


class DirectionHeader(LeafTemplate):
    """`template` is the hypothesis that the NLI model tests."""

    sentences: Annotated[int, Field(ge=1, le=50)] = 2
    with_title: bool = True
    with_closing_sentence: list[SourceType] = Field(
        default_factory=lambda: ["peer_reviewed", "preprint"]
    )
    skip_below: Share = 0.65
    chat_skip_below: Share = 0.2
    negation: str = "It is false that: {{leaf}}"

    def negated(self, leaf: str) -> str:
        return self.negation.replace("{{leaf}}", leaf)
