"""Exporting a snapshot with everything needed to check it without Veracity."""

import shutil
from pathlib import Path

from veracity_assets.errors import VeracityError
from veracity_assets.project.jobs import find_job
from veracity_assets.project.shipped import SHIPPED
from veracity_assets.store.snapshots import (
    INDEX,
    MANIFEST,
    WITHHELD,
    SnapshotFolder,
    as_bytes,
)


def write_audit(snapshot: SnapshotFolder, folder: Path, *, excerpts: bool) -> None:
    entries, mismatches = snapshot.audit()
    if mismatches:
        raise VeracityError(f"{snapshot.folder} is damaged: {mismatches[0].problem}.")
    stated, job, shared = snapshot.stated, find_job(snapshot.job), SHIPPED / "audit"
    if not job.dials_key:
        raise job.lacks("export --format audit")
    prompts = stated["prompts"].values() if "prompts" in stated else [stated["prompt"]]
    files = {f"prompts/{Path(x['version']).name}.md": x["text"].encode() for x in prompts}
    files["dials.json"] = as_bytes(stated[job.dials_key], indent=1)
    sections = shared / "check.md", job.folder / "audit/method.md"
    files["README.md"] = b"\n".join(map(Path.read_bytes, sections))
    for name, entry in entries.items():
        kept = {row[x] for part, x in job.own_words.items() for row in entry.inputs.get(part, ())}
        shown = entry if excerpts else entry.without(entry.texts.keys() - kept, WITHHELD)
        files |= {path: as_bytes(value) for path, value in shown.files(name).items()}
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    copies = {name: snapshot.folder / name for name in (MANIFEST, INDEX)}
    copies |= {"check.py": shared / "check.py", "arithmetic.py": job.folder / "audit/arithmetic.py"}
    for name, source in copies.items():
        shutil.copyfile(source, folder / name)
