"""A dataset's pages as files: what a reader sees, less what needs a server."""

import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from veracity_assets.engine.reports.published import Published
from veracity_assets.progress import progress
from veracity_assets.project.project import Project
from veracity_assets.web.pages.language import LANGUAGES, language
from veracity_assets.web.pages.links import StaticLinks
from veracity_assets.web.pages.rendering import STATIC, Pager, View, render
from veracity_assets.web.results import Results

ROWS_A_PAGE = 1000
A_REVIEWER = "A reviewer"


def write_site(
    project: Project, published: Published, dataset: str, folder: Path, *, excerpts: bool
) -> None:
    results = Results(project, published, dataset)
    around: dict[str, object] = {"results": results, "publisher": project.settings.serve.publisher}
    nobody = dict.fromkeys(("person", "has_tokens", "run"))
    shutil.copytree(STATIC, folder)
    views = {**_lists(results), **results.pages.static_views(results)}
    with progress("Writing pages", len(views)) as advance:
        for stem, make in views.items():
            view = make()
            for code in LANGUAGES:
                links = StaticLinks(code, stem)
                unnamed = without_reviewers(view.values, language(code).say(A_REVIEWER))
                html = render(
                    view._replace(values=unnamed),
                    code,
                    links=links,
                    excerpts=excerpts,
                    **around,
                    **nobody,
                )
                (folder / links.file(stem)).write_bytes(html.encode())
            for name, content in view.files.items():
                (folder / f"{stem}-{name}").write_bytes(content())
            advance(1)


def without_reviewers(value: Any, stand_in: str = A_REVIEWER) -> Any:
    """A reviewer's name is often a login name, and a static site is public."""
    if type(value) is list:
        return [without_reviewers(item, stand_in) for item in value]
    if type(value) is dict:
        inner = {key: without_reviewers(item, stand_in) for key, item in value.items()}
        unnamed = {"reviewer": stand_in, "reviewers": [stand_in], "reviewed_by": [stand_in]}
        return inner | {key: name for key, name in unnamed.items() if value.get(key)}
    return value


def _lists(results: Results) -> dict[str, Callable[[], View]]:
    def listed(number: int) -> View:
        return results.pages.index(results, {}, Pager(number, ROWS_A_PAGE))

    numbers = range(1, listed(1).values["pager"].last + 1)
    return {"index" if n == 1 else f"page-{n}": partial(listed, n) for n in numbers}
