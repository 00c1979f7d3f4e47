"""A takedown in the snapshots. Text is replaced by a tombstone; hashes and numbers are kept."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from veracity_assets.engine.takedown.traces import WORDED, Traces
from veracity_assets.errors import VeracityError
from veracity_assets.hashing import digest
from veracity_assets.project.jobs import all_jobs
from veracity_assets.store.files import UNFINISHED, atomic_write, link_or_write, remove
from veracity_assets.store.formats import SNAPSHOT_FORMAT, refuse_newer
from veracity_assets.store.snapshots import (
    MANIFEST,
    PURGED,
    TOMBSTONES,
    Entry,
    Json,
    as_bytes,
    read_json,
)

PARTS = ("claims", "texts")


class Shared(NamedTuple):
    entry: Entry
    """Parts whose files are damaged are empty."""
    file_name: str
    folders: list[Path]
    """The snapshots that share its files."""
    damaged: list[str]
    """Those of its `PARTS` that cannot be read."""


def entries(home: Path) -> list[Shared]:
    """Every snapshot entry. Files are listed directly, so that a damaged index hides nothing."""
    found: dict[tuple[object, ...], Shared] = {}
    for folder in sorted(home.glob("[0-9a-f]*")):
        if isinstance(version := (_read(folder / MANIFEST) or {}).get("format"), int):
            refuse_newer(folder, version, SNAPSHOT_FORMAT)
        for name in {path.name for part in PARTS for path in folder.glob(f"{part}/*.json")}:
            paths = {part: folder / part / name for part in PARTS}
            files = tuple(path.exists() and path.stat().st_ino for path in paths.values())
            if files not in found:
                read = {part: _read(path) for part, path in paths.items()}
                inputs, texts = (read[part] or {} for part in PARTS)
                entry = Entry(inputs, inputs.pop("numbers", {}), texts)
                found[files] = Shared(entry, name, [], [x for x in PARTS if read[x] is None])
            found[files].folders.append(folder)
    return list(found.values())


def document_texts(entry: Entry, traces: Traces) -> dict[str, str]:
    """The document's texts by hash, without those shared with another item or a generated text."""
    document, others = (set(_hashes(entry, traces, of_document)) for of_document in (True, False))
    texts = {key: entry.texts[key] for key in document - others}
    return {key: text for key, text in texts.items() if text not in TOMBSTONES}


def scrub_snapshots(home: Path, shared: list[Shared], traces: Traces) -> int:
    """Redact snapshots, keeping their hard links, and return how many changed."""
    changed: set[Path] = set()
    written: dict[str, Path] = {}
    for entry, name, folders, damaged in shared:
        quoting = {key for key, words in entry.texts.items() if traces.are_in(words)}
        scrubbed = entry.without(quoting.union(document_texts(entry, traces)), PURGED)
        for part, after in scrubbed.parts().items():
            paths = [folder / part / name for folder in folders]
            if part in damaged:
                if not (paths[0].exists() and traces.are_in_bytes(paths[0].read_bytes())):
                    continue
                after = {"damaged": PURGED}
            elif after == entry.parts()[part]:
                continue
            for path in paths:
                with atomic_write(path) as draft:
                    link_or_write(draft, as_bytes(after), written.get(key := digest([name, after])))
                written[key] = path
            changed.update(folders)
    for draft in list(home.rglob(f"{UNFINISHED}*")):
        remove(draft)
    return len(changed)


def _read(path: Path) -> Json | None:
    with suppress(VeracityError):
        return read_json(path)
    return None


def _hashes(entry: Entry, traces: Traces, of_document: bool) -> Iterator[str]:
    rows = (row for job in all_jobs() for row in job.worded_rows(entry.inputs))
    for row in (row for row in rows if traces.is_about(row) == of_document):
        yield from (row[name] for name in WORDED.intersection(row) if row[name] in entry.texts)
