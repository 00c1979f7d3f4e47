"""A snapshot on disk.

manifest.json       format, id, rubric, dials, ladder, models, prompts
claims.json         each claim's id, and the hash of its inputs
claims/NAME.json    one claim: its inputs, and its numbers
texts/NAME.json     the documents' words that it refers to, by their hash
"""

import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from veracity_assets.errors import VeracityError
from veracity_assets.hashing import digest, text_digest
from veracity_assets.project.validation import validate
from veracity_assets.store.files import aside
from veracity_assets.store.formats import SNAPSHOT_FORMAT, refuse_newer
from veracity_assets.verify.snapshots.manifest import Manifest
from veracity_assets.verify.snapshots.records import ClaimRecord, Json

MANIFEST = "manifest.json"
INDEX = "claims.json"
SHORTEST_PREFIX = 4


def snapshot_id(manifest: Json, index: dict[str, str]) -> str:
    """Of inputs and judgments alone: no derived number, time, cost or path enters it."""
    return digest([{k: v for k, v in manifest.items() if k != "snapshot_id"}, index])[:16]


def write_snapshot(home: Path, manifest: Manifest, records: Sequence[ClaimRecord]) -> Path:
    stated = manifest.model_dump(mode="json")
    index = {record.claim_id: record.digest for record in records}
    folder = home / snapshot_id(stated, index)
    if folder.exists():
        return folder
    with aside(folder) as draft:
        for part in ("claims", "texts"):
            (draft / part).mkdir(parents=True)
        for record in records:
            name = _file_name(record.claim_id)
            _write(draft / "claims" / name, record.inputs | {"numbers": record.numbers})
            _write(draft / "texts" / name, record.texts)
        _write(draft / INDEX, index, indent=1)
        _write(draft / MANIFEST, {"snapshot_id": folder.name} | stated, indent=1)
    return folder


def starting_with(home: Path, start: str) -> Path | None:
    """The one snapshot whose id starts so."""
    matches = [path for path in home.glob("[0-9a-f]*") if path.name.startswith(start)]
    return matches[0] if len(matches) == 1 and len(start) >= SHORTEST_PREFIX else None


class Snapshot:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.stated = _read(folder / MANIFEST)
        if not isinstance(version := self.stated.get("format"), int):
            raise VeracityError(f"{folder / MANIFEST}: not a snapshot's manifest.")
        refuse_newer(folder, version, SNAPSHOT_FORMAT)
        self.manifest = validate(Manifest, self.stated, folder / MANIFEST)
        self.id = str(self.stated.get("snapshot_id"))

    @cached_property
    def index(self) -> dict[str, str]:
        return _read(self.folder / INDEX)

    def claim(self, claim_id: str) -> ClaimRecord:
        name = _file_name(claim_id)
        inputs = _read(self.folder / "claims" / name)
        numbers = inputs.pop("numbers", {})
        return ClaimRecord(inputs, numbers, _read(self.folder / "texts" / name))

    def strays(self) -> list[str]:
        """Claim files that the index does not list."""
        listed = {_file_name(claim_id) for claim_id in self.index}
        return sorted(p.name for p in self.folder.glob("claims/*.json") if p.name not in listed)


def _file_name(claim_id: str) -> str:
    """An id is the user's text, and may hold anything."""
    return f"{text_digest(claim_id)[:20]}.json"


def _write(path: Path, value: object, indent: int | None = None) -> None:
    path.write_bytes(json.dumps(value, ensure_ascii=False, indent=indent).encode() + b"\n")


def _read(path: Path) -> dict[str, Any]:
    try:
        value = json.loads(path.read_bytes(), parse_constant=str)  # NaN then fails its comparison
    except OSError as error:
        raise VeracityError(f"{path}: {error.strerror}.") from None
    except ValueError as error:
        raise VeracityError(f"{path}: not valid JSON ({error}).") from None
    if not isinstance(value, dict):
        raise VeracityError(f"{path}: not part of a snapshot.")
    return value
