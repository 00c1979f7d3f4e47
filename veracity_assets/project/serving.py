"""The `[serve]` table: where the pages are published, and who may use them."""

from typing import Annotated

from pydantic import Field

from veracity_assets.project.services import Address, Variable
from veracity_assets.project.validation import Strict

Called = Annotated[str, Field(pattern=r"\S", max_length=200)]


class ServeSettings(Strict):
    publisher: Called | None = None
    """The name over the pages, and ClaimReview's author."""
    url: Address | None = None
    """The public address, without a path. ClaimReview links to it."""
    hosts: tuple[Annotated[str, Field(pattern=r"^[A-Za-z0-9._-]+$")], ...] = ()
    """Other names that the server is reached by."""
    dagster_url: Address = "http://127.0.0.1:3000"
    """Where a claim's link to its lineage goes."""
    readers: dict[Called, Variable] = Field(default_factory=dict)
    """Each by name, with the environment variable that holds the token."""
    reviewers: dict[Called, Variable] = Field(default_factory=dict)
    """Likewise."""
    submit_to: tuple[str, ...] | None = None
    """The datasets that take submissions. By default, all."""
    publish_submissions: bool = False
    """Whether every reader and export gets them. By default, only their sender and reviewers do."""
    submissions_per_minute: Annotated[int, Field(ge=1)] = 30
    """For each token, repeats included."""
    max_request_bytes: Annotated[int, Field(ge=1000)] = 1_000_000
    """A larger body is refused."""
