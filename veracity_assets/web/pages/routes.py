"""The pages that every job has, and any reader may see."""

from pathlib import Path

from fastapi import APIRouter, Request, Response

from veracity_assets.errors import NotFound
from veracity_assets.store.history import tags
from veracity_assets.store.snapshots import Json
from veracity_assets.store.warehouse import Warehouse
from veracity_assets.web.pages import searching
from veracity_assets.web.pages.rendering import Number, Pager, View
from veracity_assets.web.pages.responses import page
from veracity_assets.web.people import Person
from veracity_assets.web.results import Results
from veracity_assets.web.state import Dataset, Reader, State, as_reviewer

router = APIRouter()
router.include_router(searching.router)


@router.get("/")
def home(request: Request, state: State, _: Reader) -> Response:
    """A dataset of claims that was added for another is shown with that one."""
    every = state.latest.current().datasets
    added = {results.claims for results in every.values()} & every.keys()
    datasets = [results for name, results in every.items() if name not in added]
    return page(request, View("home", {"datasets": datasets, "added": added}))


@router.get("/api/v1")
def reference(request: Request, _: Reader) -> Response:
    return page(request, View("reference", {"api": request.app.openapi()}))


@router.get("/datasets/{dataset}")
def dataset(request: Request, results: Dataset, number: Number = 1) -> Response:
    return page(request, results.pages.index(results, request.query_params, Pager(number)), results)


@router.get("/datasets/{dataset}/changes")
def changes(
    request: Request,
    person: Reader,
    results: Dataset,
    before: str = "",
    after: str = "",
    number: Number = 1,
) -> Response:
    if results.pages.changes_are_private:
        as_reviewer(person)
    return page(request, changes_view(results, person, before, after, Pager(number)), results)


def changes_view(results: Results, person: Person, before: str, after: str, pager: Pager) -> View:
    """Each is the id or the tag of one of this dataset's snapshots. By default, the last two."""
    history, named = results.history, tags(Warehouse.of(results.project))
    ids = history["snapshot_id"].to_list()
    chosen = [named.get(x, x) for x in (before or ids[min(1, len(ids) - 1)], after or ids[0])]
    if not set(chosen) <= set(ids):
        raise NotFound(f"'{results.name}' has had no such snapshot.")
    report = results.kept(_difference, *chosen) if chosen[0] != chosen[1] else None
    moved = every = report["moved"] if report else []
    if report and not person.is_reviewer:
        moved = report.get("moved_for_readers", every)
    values = {
        "history": [
            row | {"tags": [tag for tag in named if named[tag] == row["snapshot_id"]]}
            for row in history.iter_rows(named=True)
        ],
        "chosen": dict(zip(("before", "after"), chosen, strict=True)),
        "report": report,
        "unnamed": len(every) - len(moved),
        "is_latest": chosen[1] == ids[0],
    }
    shown = {"rows": moved[pager.shown], "pager": pager.of(len(moved))}
    return View(f"{results.job}/changes", values | shown)


def _difference(results: Results, *ids: str) -> Json:
    paths = dict(results.history["snapshot_id", "path"].rows())
    return results.pages.compare(results, *(Path(paths[x]) for x in ids))
