"""A takedown in the snapshots. Words give way to a tombstone, and every hash and number stays."""

from collections.abc import Iterator
from pathlib import Path

from veracity_assets.graph.takedown.traces import WORDED, Traces
from veracity_assets.hashing import digest
from veracity_assets.store.files import UNFINISHED, aside, link_or_write, remove
from veracity_assets.store.snapshots import PURGED, TOMBSTONES, Entry, SnapshotFolder, as_bytes

Shared = tuple[Entry, str, list[Path]]
"""An entry, its name, and the snapshots that share its files."""


def entries(home: Path) -> list[Shared]:
    found: dict[tuple[object, ...], Shared] = {}
    for folder in sorted(home.glob("[0-9a-f]*")):
        snapshot = SnapshotFolder(folder)
        for name in snapshot.index:
            files = tuple((folder / path).stat().st_ino for path in Entry({}, {}, {}).files(name))
            if files not in found:
                found[files] = snapshot.entry(name), name, []
            found[files][2].append(folder)
    return list(found.values())


def own_words(entry: Entry, traces: Traces) -> dict[str, str]:
    """By hash, less any that another item has too."""
    own, others = (set(_hashes(entry, traces, is_own)) for is_own in (True, False))
    return {key: entry.texts[key] for key in own - others if entry.texts[key] not in TOMBSTONES}


def scrub_snapshots(home: Path, shared: list[Shared], traces: Traces) -> int:
    """How many snapshots were changed. Those that shared a file still do."""
    changed: set[Path] = set()
    written: dict[str, Path] = {}
    for entry, name, folders in shared:
        quoting = {key for key, words in entry.texts.items() if traces.are_in(words)}
        before = entry.files(name)
        after = entry.without(quoting.union(own_words(entry, traces)), PURGED).files(name)
        for path in (path for path in after if after[path] != before[path]):
            content, key = as_bytes(after[path]), digest([path, after[path]])
            for folder in folders:
                with aside(folder / path) as draft:
                    link_or_write(draft, content, written.get(key))
                written[key] = folder / path
            changed.update(folders)
    for draft in list(home.rglob(f"{UNFINISHED}*")):
        remove(draft)
    return len(changed)


def _hashes(entry: Entry, traces: Traces, is_own: bool) -> Iterator[str]:
    rows = (row for part in ("items", "judgments") for row in entry.inputs.get(part, ()))
    for row in (row for row in rows if traces.is_about(row) == is_own):
        yield from (row[name] for name in WORDED.intersection(row) if row[name] in entry.texts)
