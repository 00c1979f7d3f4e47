"""From a view to HTML. Every value is escaped, and only a web address ever becomes a link."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from veracity_assets.store.snapshots import Json
from veracity_assets.web.pages.language import LANGUAGES, language

TEMPLATES, STATIC = (Path(__file__).with_name(name) for name in ("templates", "static"))
WEB_ADDRESS = re.compile(r"https?://[^\s<>]+", re.I)


class View(NamedTuple):
    template: str
    values: Json


def render(view: View, code: str, **around: object) -> str:
    """`around` is what `base.html` needs: the `links`, the `person` and so on."""
    return _environment(code).get_template(f"{view.template}.html").render(view.values | around)


@cache
def _environment(code: str) -> Environment:
    own = language(code)
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(_=own.say, count=own.count, lang=code, languages=LANGUAGES)
    environment.filters.update(
        {name: getattr(own, name) for name in ("word", "stored", "number", "chance", "day")},
        sentence=lambda text: text[:1].upper() + text[1:],
    )
    environment.tests["web_address"] = lambda url: bool(WEB_ADDRESS.fullmatch(url or ""))
    return environment
