"""The `[cluster]` table: the servers that several machines share."""

import os
from importlib.util import find_spec
from typing import Annotated, Self
from urllib.parse import parse_qs, urlsplit

from pydantic import Field, model_validator

from veracity_assets.errors import VeracityError
from veracity_assets.project.services import Variable
from veracity_assets.project.validation import Strict

EXTRAS = {
    "postgres_url_env": ("postgres", "dagster_postgres"),
    "warehouse": ("s3", "obstore"),
    "redis_url_env": ("celery", "dagster_celery"),
}
"""For each setting, the extra that it needs and a module that shows the extra is installed."""


class ClusterSettings(Strict):
    postgres_url_env: Variable | None = None
    """The environment variable that holds the URL of Postgres, for runs and the call cache."""
    warehouse: Annotated[str, Field(pattern=r"^s3://[^/]+")] | None = None
    """`s3://BUCKET/PREFIX`, for the tables, snapshots and history."""
    redis_url_env: Variable | None = None
    """The environment variable that holds the URL of Redis. If set, `run` uses the workers."""
    lost_after_seconds: Annotated[int, Field(ge=5)] = 60
    """A machine that does not respond for this long loses its locks, and its run is retried."""

    @property
    def is_shared(self) -> bool:
        return bool(self.postgres_url_env or self.warehouse)

    @model_validator(mode="after")
    def _can_work(self) -> Self:
        if self.redis_url_env and not (self.postgres_url_env and self.warehouse):
            raise ValueError(
                "workers share their results through `postgres_url_env` and `warehouse`"
            )
        for key, (extra, module) in EXTRAS.items():
            if getattr(self, key) and not find_spec(module):
                raise ValueError(
                    f"`{key}` takes Veracity's extra `{extra}`, which is not installed"
                )
        return self


def url_in(variable: str) -> str:
    """Read a URL from the environment. It may hold a password, so it is not in the settings."""
    if not (url := os.environ.get(variable)):
        raise VeracityError(f"veracity.toml: [cluster] names {variable}, which is not set.")
    return url


def redis_url(variable: str) -> str:
    """For `rediss://`, Celery must be told whether to check the server's certificate."""
    url = url_in(variable)
    try:
        parts = urlsplit(url)
    except ValueError:
        raise VeracityError(f"{variable}: not a Redis URL.") from None
    if parts.scheme != "rediss" or "ssl_cert_reqs" in parse_qs(parts.query):
        return url
    return parts._replace(query=f"{parts.query}&ssl_cert_reqs=required".lstrip("&")).geturl()
