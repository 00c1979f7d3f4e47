"""People's decisions: append-only files of JSON lines, which are input and never output."""

import json
import os
from datetime import datetime
from heapq import merge
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import BaseModel, Field

from veracity_assets.errors import VeracityError
from veracity_assets.project.project import Project
from veracity_assets.project.validation import Strict, read_text, validate
from veracity_assets.store.formats import REVIEW_FORMAT, refuse_newer

Words = Annotated[str, Field(pattern=r"\S", max_length=10_000)]


class Line(Strict):
    format: int = REVIEW_FORMAT
    at: datetime
    reviewer: Words


class Takedown(Line):
    doc_id: str


OwnLine = TypeVar("OwnLine", bound=Line)


def reviews_of(project: Project, dataset: str, kind: type[OwnLine]) -> list[OwnLine]:
    """With those of the datasets that it is a trial of, so that it differs in nothing else."""
    logs = [read_log(project.review_log(name), kind) for name in project.lineage(dataset)]
    return list(merge(*logs, key=lambda line: line.at.timestamp()))


def purged(project: Project, collection: str) -> tuple[str, ...]:
    """A collection's new name must not undo a takedown."""
    for log in project.takedown_log(collection).parent.glob("*.jsonl"):
        if log.stem not in project.settings.collections:
            raise VeracityError(
                f"{log}: there is no collection '{log.stem}'. If it was renamed, rename this file "
                "too, or its purged documents come back. If it is gone, delete the file."
            )
    return tuple(sorted({x.doc_id for x in read_log(project.takedown_log(collection), Takedown)}))


def read_log(path: Path, kind: type[OwnLine]) -> list[OwnLine]:
    """A line that cannot be read stops everything, since it may have been a rejection."""
    decisions = []
    for number, line in enumerate(read_text(path).split("\n") if path.exists() else (), 1):
        if not line.strip():
            continue
        try:
            stated = json.loads(line)
        except (ValueError, RecursionError):
            raise VeracityError(f"{path}, line {number}: not valid JSON. Mend the line.") from None
        if isinstance(stated, dict) and isinstance(version := stated.get("format"), int):
            refuse_newer(path, version, REVIEW_FORMAT)
        decisions.append(validate(kind, stated, f"{path}, line {number}"))
    return decisions


def append(path: Path, row: BaseModel) -> None:
    """One write to the end of the file, which the system keeps apart from any other."""
    path.parent.mkdir(parents=True, exist_ok=True)
    line = f"{row.model_dump_json(exclude_none=True)}\n".encode()
    with path.open("ab+", buffering=0) as file:
        end = file.seek(0, os.SEEK_END)
        is_open_ended = end and os.pread(file.fileno(), 1, end - 1) != b"\n"
        file.write(b"\n" + line if is_open_ended else line)
        os.fsync(file.fileno())
