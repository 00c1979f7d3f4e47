"""Names for snapshots, and finding one by its name or by the start of its id."""

import re
from collections.abc import Collection
from pathlib import Path

from veracity_assets.errors import VeracityError
from veracity_assets.store.files import write_whole
from veracity_assets.store.warehouse import Warehouse

TAG = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}")
START_OF_ID = re.compile(r"[0-9a-f]{4,16}")


def tags(warehouse: Warehouse) -> dict[str, str]:
    """Each name, with its snapshot's id."""
    paths = sorted(warehouse.history.glob("tags/[!.]*"))
    return {path.name: path.read_text().strip() for path in paths}


def add_tag(warehouse: Warehouse, name: str, snapshot_id: str, datasets: Collection[str]) -> None:
    if not TAG.fullmatch(name):
        raise VeracityError(
            f"'{name}' is not a tag: use up to 64 letters, digits, '.', '_' and '-'."
        )
    if name in datasets:
        raise VeracityError(f"'{name}' is a dataset, which stands for its latest snapshot already.")
    write_whole(path := warehouse.history / "tags" / name, f"{snapshot_id}\n".encode())
    warehouse.share(path)


def find_snapshot(warehouse: Warehouse, reference: str) -> Path | None:
    """Find a snapshot by tag, or by a prefix that matches exactly one id."""
    start = tags(warehouse).get(reference, reference)
    found = list(warehouse.snapshots.glob(f"{start}*")) if START_OF_ID.fullmatch(start) else []
    return found[0] if len(found) == 1 else None
