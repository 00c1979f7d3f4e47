"""A snapshot written out whole, with all that it takes to check it without Veracity."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from veracity_assets.errors import VeracityError
from veracity_assets.project.shipped import SHIPPED
from veracity_assets.store.snapshots import (
    INDEX,
    MANIFEST,
    WITHHELD,
    Entry,
    SnapshotFolder,
    as_bytes,
)

KEPT_WORDS = {"items": "title", "corrections": "reason", "units": "text"}
"""Without excerpts: what cites a source, and what is the project's own."""
DIALS = {"verify": "rubric", "ground": "thresholds", "worksheet": "rules"}


def write_audit(snapshot: SnapshotFolder, folder: Path, *, excerpts: bool) -> None:
    entries, mismatches = snapshot.audit()
    if mismatches:
        raise VeracityError(f"{snapshot.folder} is damaged: {mismatches[0].problem}.")
    stated, own = snapshot.stated, SHIPPED / "audit"
    prompts = stated["prompts"].values() if "prompts" in stated else [stated["prompt"]]
    files = {f"prompts/{Path(one['version']).name}.md": one["text"].encode() for one in prompts}
    files["dials.json"] = as_bytes(stated[DIALS[snapshot.job]], indent=1)
    files["README.md"] = b"\n".join((own / f"{x}.md").read_bytes() for x in ("check", snapshot.job))
    for name, entry in entries.items():
        shown = entry if excerpts else entry.without(entry.texts.keys() - _kept(entry), WITHHELD)
        files |= {path: as_bytes(value) for path, value in shown.files(name).items()}
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    copies = {name: snapshot.folder / name for name in (MANIFEST, INDEX)}
    copies |= {"check.py": own / "check.py", "arithmetic.py": own / f"{snapshot.job}.py"}
    for name, source in copies.items():
        shutil.copyfile(source, folder / name)


def _kept(entry: Entry) -> Iterator[str]:
    return (row[name] for part, name in KEPT_WORDS.items() for row in entry.inputs.get(part, ()))
