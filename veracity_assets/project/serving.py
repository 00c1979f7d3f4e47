"""The `[serve]` table: where the pages are published, and who may use them."""

from typing import Annotated

from pydantic import Field

from veracity_assets.project.services import Address, Variable
from veracity_assets.project.validation import Strict

Called = Annotated[str, Field(pattern=r"\S", max_length=200)]


class ServeSettings(Strict):
    publisher: Called | None = None
    url: Address | None = None
    hosts: tuple[Annotated[str, Field(pattern=r"^[A-Za-z0-9._-]+$")], ...] = ()
    dagster_url: Address = "http://127.0.0.1:3000"
    readers: dict[Called, Variable] = Field(default_factory=dict)
    reviewers: dict[Called, Variable] = Field(default_factory=dict)
    """Each by name, with the environment variable that holds the token."""
    submit_to: tuple[str, ...] | None = None
    """None for every dataset."""
    submissions_per_minute: Annotated[int, Field(ge=1)] = 30
    max_request_bytes: Annotated[int, Field(ge=1000)] = 1_000_000
