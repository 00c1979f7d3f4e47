"""Reviewers' decisions: an append-only file of JSON lines, which is input and never output."""

import json
import os
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from veracity_assets.errors import VeracityError
from veracity_assets.project.validation import Strict, read_text, validate
from veracity_assets.store.formats import REVIEW_FORMAT, refuse_newer

Action = Literal["approve", "reject", "evidence", "theme"]
Words = Annotated[str, Field(pattern=r"\S", max_length=10_000)]
Offset = Annotated[int, Field(ge=0, le=10**9)]
NEEDS = {"approve": "reason", "reject": "reason", "evidence": "passages", "theme": "theme"}


class Decision(Strict):
    format: int = REVIEW_FORMAT
    at: datetime
    reviewer: Words
    action: Action
    binding: str
    """What it is about. It has no effect while no unit has this hash."""
    text_id: str
    unit_id: str
    text: str
    reason: Words | None = None
    passages: tuple[tuple[Offset, Offset], ...] | None = None
    """Offsets into the source."""
    theme: Words | None = None

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if not getattr(self, NEEDS[self.action]):
            raise ValueError(f"'{self.action}' needs its `{NEEDS[self.action]}`")
        return self


def read_log(path: Path) -> list[Decision]:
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
        decisions.append(validate(Decision, stated, f"{path}, line {number}"))
    return decisions


def append(path: Path, decision: Decision) -> None:
    """One write to the end of the file, which the system keeps apart from any other."""
    path.parent.mkdir(exist_ok=True)
    line = f"{decision.model_dump_json(exclude_none=True)}\n".encode()
    with path.open("ab+", buffering=0) as file:
        end = file.seek(0, os.SEEK_END)
        is_open_ended = end and os.pread(file.fileno(), 1, end - 1) != b"\n"
        file.write(b"\n" + line if is_open_ended else line)
        os.fsync(file.fileno())
