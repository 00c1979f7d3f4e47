"""The list of an exported folder's files, as `sha256sum --check` reads it."""

from pathlib import Path

from veracity_assets.hashing import file_digest

CHECKSUMS = "SHA256SUMS"


def write_checksums(folder: Path) -> None:
    names = sorted(path.relative_to(folder).as_posix() for path in _files(folder))
    lines = (f"{file_digest(folder / name)}  {name}\n" for name in names)
    (folder / CHECKSUMS).write_bytes("".join(lines).encode())


def is_untouched(folder: Path) -> bool:
    """Whether the folder is an earlier export with no files added, and so safe to replace."""
    if not (sums := folder / CHECKSUMS).exists():
        return False
    listed = {folder / line.partition("  ")[2] for line in sums.read_text("utf-8").splitlines()}
    return _files(folder) <= {sums, *listed}


def _files(folder: Path) -> set[Path]:
    return {path for path in folder.rglob("*") if path.is_file()}
