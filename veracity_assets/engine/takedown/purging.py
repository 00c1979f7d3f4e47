"""The steps of a purge, in order. Running an interrupted purge again completes it."""

import json
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from veracity_assets.documents.collection import CollectionFiles
from veracity_assets.documents.file_formats import file_readers, read_file, with_plugins
from veracity_assets.documents.takedowns import Takedown, Takedowns, sketches_of
from veracity_assets.engine.context import ExecutionContext
from veracity_assets.engine.publishing import publish_ledger, read_publication, upgrade
from veracity_assets.engine.takedown import databases, snapshots, tables
from veracity_assets.engine.takedown.traces import Traces
from veracity_assets.engine.views import refresh_views
from veracity_assets.errors import VeracityError, suggest
from veracity_assets.project.jobs import all_jobs
from veracity_assets.project.project import Project
from veracity_assets.project.settings import Collection
from veracity_assets.project.validation import read_text
from veracity_assets.store.files import write_whole
from veracity_assets.store.logs import append, editing_logs
from veracity_assets.store.snapshots import PURGED, Json
from veracity_assets.store.warehouse import Warehouse


def purge(project: Project, collection: str, doc_id: str, who: str) -> Json:
    if project.settings.cluster.postgres_url_env or project.settings.cluster.warehouse:
        raise VeracityError(
            "Nothing was purged: `purge` cannot reach a cluster's servers and copies."
        )
    context = ExecutionContext.of(project)
    warehouse = context.warehouse
    if not warehouse.tables.exists():
        raise VeracityError(
            f"{warehouse.root} has no tables, which say what the document's words are. "
            "`veracity run --cache-only` builds them."
        )
    # Records may be left in the warehouse from before `[storage] records` was set.
    homes = [Warehouse(warehouse.root, records) for records in {warehouse.root, warehouse.records}]
    with warehouse.writing(), warehouse.publishing, editing_logs(project):
        upgrade(project, warehouse)
        context.cache.close()
        stored = {home: snapshots.entries(home.snapshots) for home in homes}
        shared = [entry for entries in stored.values() for entry in entries]
        bare = Traces(collection, doc_id, ())
        versions = {*tables.stored_words(warehouse, bare), *_as_saved(project, collection, doc_id)}
        for job in all_jobs():
            versions.update(job.document_versions(warehouse, shared, bare))
        _record(project, warehouse, bare, versions - {PURGED}, who)

        traces = Traces(collection, doc_id, versions - {PURGED})
        copies = traces.spare(tables.inputs(warehouse, traces))
        databases.scrub_dagster(warehouse.dagster_home, traces)
        for log in project.reviews.glob("*.jsonl"):
            _scrub_log(log, traces)
        report = {
            "answers": sum(databases.scrub_cache(home.call_cache, traces) for home in homes),
            "snapshots": sum(
                snapshots.scrub_snapshots(x.snapshots, stored[x], traces) for x in homes
            ),
            "tables": tables.scrub_tables(warehouse, read_publication(project, warehouse), traces),
            "damaged": sorted({str(x) for entry in shared if entry.damaged for x in entry.folders}),
        }
        publish_ledger(context)
        refresh_views(project, warehouse)
        context.cache.close()
    return {"collection": collection, "doc_id": doc_id, **report, "also_in": copies}


def _as_saved(project: Project, collection: str, doc_id: str) -> list[str]:
    """The text of its file, which may have been edited since the last run."""
    if isinstance(settings := project.settings.collections.get(collection), Collection):
        with suppress(VeracityError, KeyError):
            files = CollectionFiles.of(project, settings)
            readers = with_plugins(file_readers(files.never_send), files.readers)
            return [read_file(files.paths[doc_id], readers).text]
    return []


def _record(
    project: Project, warehouse: Warehouse, bare: Traces, versions: set[str], who: str
) -> None:
    """Append to the takedown log, unless that already covers these versions of the document."""
    takedowns, sketches = Takedowns.of(project, bare.collection), sketches_of(versions)
    is_listed = bare.doc_id in takedowns.doc_ids
    if not is_listed and not versions:
        raise VeracityError(_unknown(warehouse, bare.collection, bare.doc_id, takedowns.doc_ids))
    if not is_listed or set(sketches) - {x for line in takedowns.lines for x in line.sketches}:
        takedown = Takedown(
            at=datetime.now(UTC),
            reviewer=who,
            doc_id=bare.doc_id,
            sketches=sketches,
            copies=tuple(tables.copies(warehouse, bare, sketches)),
        )
        append(project.takedown_log(bare.collection), takedown)


def _scrub_log(path: Path, traces: Traces) -> None:
    """Redact reasons that quote the document. Nothing else ever edits a review log's lines."""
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
    return (
        f"Nothing is stored under '{doc_id}' in '{collection}'. {suggest(doc_id, known)} "
        "If its file is gone, put it back and purge again, which finds it by its words."
    )
