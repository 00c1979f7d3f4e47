"""From a view to HTML. Every value is escaped, and only a web address ever becomes a link."""

import math
import re
from collections.abc import Callable, Hashable, Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, NamedTuple

from fastapi import Query
from jinja2 import ChoiceLoader, Environment, FileSystemLoader, PrefixLoader, StrictUndefined

from veracity_assets.engine.job import NOTHING, Job
from veracity_assets.project.jobs import all_jobs
from veracity_assets.store.snapshots import Json
from veracity_assets.web.pages.language import LANGUAGES, language

TEMPLATES, STATIC = (Path(__file__).with_name(name) for name in ("templates", "static"))
WEB_ADDRESS = re.compile(r"https?://[^\s<>]+", re.I)
FILTERS = ("word", "stored", "refusal", "cause", "number", "chance", "day")
Number = Annotated[int, Query(alias="page", ge=1, le=10**7)]


class View(NamedTuple):
    template: str
    values: Json
    files: Mapping[str, Callable[[], bytes]] = NOTHING
    """By name, what the page links to with `links.file_of`. A static site writes these too."""


class Fragments:
    """Parts of a page that are rendered once for each key: `{% call once(KEY...) %}`."""

    def __init__(self) -> None:
        self._html: dict[tuple[Hashable, ...], str] = {}

    def __call__(self, *key: Hashable, caller: Callable[[], str]) -> str:
        if key not in self._html:
            self._html[key] = caller()
        return self._html[key]


def render(view: View, code: str, **around: object) -> str:
    """`around` is what `base.html` needs: the `links`, the `person` and so on."""
    template = _environment(code, *all_jobs()).get_template(f"{view.template}.html")
    return template.render(view.values | around)


@cache
def _environment(code: str, *jobs: Job) -> Environment:
    of_jobs = {
        job.name: FileSystemLoader([job.folder / "web/templates", TEMPLATES / "job"])
        for job in jobs
    }
    catalogue = language(code)
    environment = Environment(
        loader=ChoiceLoader([PrefixLoader(of_jobs), FileSystemLoader(TEMPLATES)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(
        _=catalogue.say, count=catalogue.count, lang=code, languages=LANGUAGES
    )
    environment.filters.update(
        {name: getattr(catalogue, name) for name in FILTERS},
        sentence=lambda text: text[:1].upper() + text[1:],
        named=lambda ids, names: [names[x] for x in ids],
    )
    environment.tests["web_address"] = lambda url: bool(WEB_ADDRESS.fullmatch(url or ""))
    return environment


class Pager(NamedTuple):
    """Which page of a long list is shown."""

    number: int
    size: int = 50
    total: int = 0

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size

    @property
    def last(self) -> int:
        return max(1, math.ceil(self.total / self.size))

    @property
    def shown(self) -> slice:
        return slice(self.offset, self.offset + self.size)

    def of(self, total: int) -> "Pager":
        return self._replace(total=total)
