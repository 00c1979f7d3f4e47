"""The order of a takedown. One that was stopped is finished by giving it again."""

import json
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from veracity_assets.errors import VeracityError, suggest
from veracity_assets.graph.bench import Bench
from veracity_assets.graph.publishing import publish
from veracity_assets.graph.takedown import databases, snapshots, tables
from veracity_assets.graph.takedown.traces import Traces
from veracity_assets.project.project import Project
from veracity_assets.project.validation import read_text
from veracity_assets.store.files import write_whole
from veracity_assets.store.logs import Takedown, append, purged
from veracity_assets.store.snapshots import PURGED, Json
from veracity_assets.store.warehouse import Warehouse


def purge(project: Project, collection: str, doc_id: str, who: str) -> Json:
    if project.settings.cluster.postgres_url_env or project.settings.cluster.warehouse:
        raise VeracityError(
            "Nothing was purged: `purge` cannot reach a cluster's servers and copies."
        )
    bench = Bench.of(project)
    warehouse = bench.warehouse
    if not warehouse.tables.exists():
        raise VeracityError(
            f"{warehouse.root} has no tables, which say what the document's words are. "
            "`veracity run --cache-only` builds them."
        )
    # Records may be left in the warehouse from before `[storage] records` was set.
    homes = [Warehouse(warehouse.root, records) for records in {warehouse.root, warehouse.records}]
    with warehouse.writing():
        bench.cache.close()
        stored = {home: snapshots.entries(home.snapshots) for home in homes}
        bare = Traces(collection, doc_id, ())
        versions = {*tables.stored_words(warehouse, bare)} - {PURGED}
        for entry, _, _ in (one for own in stored.values() for one in own):
            versions.update(snapshots.own_words(entry, bare).values())
        if doc_id not in (gone := purged(project, collection)):
            if not versions:
                raise VeracityError(_unknown(warehouse, collection, doc_id, gone))
            takedown = Takedown(at=datetime.now(UTC), reviewer=who, doc_id=doc_id)
            append(project.takedown_log(collection), takedown)

        traces = Traces(collection, doc_id, versions)
        copies = traces.spare(tables.inputs(warehouse, traces))
        databases.scrub_dagster(warehouse.dagster_home, traces)
        for log in (project.root / "reviews").glob("*.jsonl"):
            _scrub_log(log, traces)
        report = {
            "answers": sum(databases.scrub_cache(home.call_cache, traces) for home in homes),
            "snapshots": sum(
                snapshots.scrub_snapshots(x.snapshots, stored[x], traces) for x in homes
            ),
            "tables": tables.scrub_tables(warehouse, traces),
        }
        publish(bench)
        bench.cache.close()
    return {"collection": collection, "doc_id": doc_id, **report, "also_in": copies}


def _scrub_log(path: Path, traces: Traces) -> None:
    """The one change that is ever made to a line of a review log: a reason that quotes it."""
    lines = read_text(path).split("\n")
    for at, line in enumerate(lines):
        with suppress(ValueError, AttributeError):  # a run says what is wrong with such a line
            if traces.are_in((stated := json.loads(line)).get("reason")):
                lines[at] = json.dumps(stated | {"reason": PURGED}, ensure_ascii=False)
    if (scrubbed := "\n".join(lines)) != read_text(path):
        write_whole(path, scrubbed.encode())


def _unknown(warehouse: Warehouse, collection: str, doc_id: str, gone: Sequence[str]) -> str:
    known = list(gone)
    if record := warehouse.record("corpus", collection):
        known += warehouse.read("corpus", collection, record.hashes["corpus"])["doc_id"].to_list()
    return f"Nothing is stored of '{doc_id}' in '{collection}'. {suggest(doc_id, known)}"
