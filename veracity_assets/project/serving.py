"""The `[serve]` table: where the pages are published, and who may use them."""

from typing import Annotated

from pydantic import Field

from veracity_assets.project.services import Address, Variable
from veracity_assets.project.validation import Strict

Called = Annotated[str, Field(pattern=r"\S", max_length=200)]


class ServeSettings(Strict):
    publisher: Called | None = None
    """The name at the top of the pages, and the author in ClaimReview markup."""
    url: Address | None = None
    """The server's public address, without a path. ClaimReview markup links to it."""
    hosts: tuple[Annotated[str, Field(pattern=r"^[A-Za-z0-9._-]+$")], ...] = ()
    """Other host names that the server answers to."""
    dagster_url: Address = "http://127.0.0.1:3000"
    """The address of `veracity ui`, for links to lineage and for submitting a cluster's runs."""
    readers: dict[Called, Variable] = Field(default_factory=dict)
    """Each reader's name, with the environment variable that holds their token."""
    reviewers: dict[Called, Variable] = Field(default_factory=dict)
    """Each reviewer's name, with the environment variable that holds their token."""
    submit_to: tuple[str, ...] | None = None
    """The datasets that accept submissions. By default, all."""
    publish_submissions: bool = False
    """If true, all readers and exports see submissions. Otherwise only senders and reviewers do."""
    submissions_per_minute: Annotated[int, Field(ge=1)] = 30
    """The most submissions from one token in a minute, including repeats."""
    max_request_bytes: Annotated[int, Field(ge=1000)] = 1_000_000
    """The largest request body that is accepted."""
