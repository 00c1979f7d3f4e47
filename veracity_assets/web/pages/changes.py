"""The difference between two snapshots."""

from pathlib import Path

from veracity_assets.errors import NotFound
from veracity_assets.store.snapshots import Json
from veracity_assets.store.tags import tags
from veracity_assets.store.warehouse import Warehouse
from veracity_assets.web.pages.paging import Pager
from veracity_assets.web.pages.rendering import View
from veracity_assets.web.results import Results


def changes_view(results: Results, before: str, after: str, pager: Pager) -> View:
    """Each is the id or the tag of one of this dataset's snapshots. By default, the last two."""
    history, named = results.history, tags(Warehouse.of(results.project))
    ids = history["snapshot_id"].to_list()
    chosen = [named.get(x, x) for x in (before or ids[min(1, len(ids) - 1)], after or ids[0])]
    if not set(chosen) <= set(ids):
        raise NotFound(f"'{results.name}' has had no such snapshot.")
    report = results.kept(_difference, *chosen) if chosen[0] != chosen[1] else None
    moved = report["moved"] if report else []
    values = {
        "history": [
            row | {"tags": [tag for tag in named if named[tag] == row["snapshot_id"]]}
            for row in history.iter_rows(named=True)
        ],
        "chosen": dict(zip(("before", "after"), chosen, strict=True)),
        "report": report,
    }
    return View("changes", values | {"rows": moved[pager.shown], "pager": pager.of(len(moved))})


def _difference(results: Results, *ids: str) -> Json:
    paths = dict(results.history["snapshot_id", "path"].rows())
    job = results.project.job(results.name)
    report = job.difference(*(job.open_snapshot(Path(paths[x])) for x in ids))
    return results.pages.public_moves(results, report)
