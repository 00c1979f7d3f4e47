"""When Dagster builds a dataset unasked. Each key's text goes into the docs."""

import re
from typing import Annotated
from zoneinfo import available_timezones

from pydantic import Field, field_validator

from veracity_assets.errors import suggest
from veracity_assets.project.validation import Strict

CRON_FIELDS = range(60), range(24), range(1, 32), range(1, 13), range(8)


class Automated(Strict):
    """The keys of a dataset that say when it is built."""

    schedule: Annotated[str, Field(min_length=1)] | None = None
    """When to run, as a cron expression such as `"0 2 * * *"`, or `"@daily"`."""
    timezone: str = "UTC"
    """The schedule's time zone, such as `Europe/Paris`."""
    on_new_input: bool = False
    """Whether to start a run when the input or one of the collections changes."""
    fresh_within_hours: Annotated[float, Field(ge=0.25, le=100_000)] | None = None
    """Dagster reports the dataset as not fresh once it has been out of date for this long."""

    @field_validator("schedule")
    @classmethod
    def _is_cron(cls, schedule: str) -> str:
        fields = schedule.split()
        is_cron = len(fields) == len(CRON_FIELDS) and all(
            int(number) in allowed
            for field, allowed in zip(fields, CRON_FIELDS, strict=True)
            for number in re.findall(r"(?<![/#\d])\d{1,9}", field)
        )
        if not (is_cron or re.fullmatch(r"@(?:hourly|daily|weekly|monthly|yearly)", schedule)):
            raise ValueError(f"'{schedule}' is no cron expression, such as '0 2 * * *' or '@daily'")
        return schedule

    @field_validator("timezone")
    @classmethod
    def _is_a_timezone(cls, name: str) -> str:
        if name != "UTC" and name not in (known := available_timezones()):
            raise ValueError(f"'{name}' is no time zone. {suggest(name, known)}")
        return name


class SensorSettings(Strict):
    max_calls: Annotated[int, Field(ge=0)] = 1000
    """The most model calls in a run that a schedule or a sensor starts."""
    max_cost: Annotated[float, Field(ge=0)] | None = None
    """The most US dollars that such a run may spend."""
