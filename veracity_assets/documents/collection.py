"""The files that a collection's `path` names."""

import glob
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from veracity_assets.documents.decoding import suffix
from veracity_assets.documents.ocr import MAY_NEED_OCR, has_ocr
from veracity_assets.documents.takedowns import Takedowns
from veracity_assets.errors import VeracityError
from veracity_assets.hashing import file_digest
from veracity_assets.project.plugins import Plugin
from veracity_assets.project.project import Project
from veracity_assets.project.settings import Collection


@dataclass(frozen=True)
class CollectionFiles:
    settings: Collection
    location: Path
    never_send: tuple[str, ...]
    takedowns: Takedowns
    readers: dict[str, Plugin] = field(default_factory=dict)
    """The project's custom readers, by file suffix."""

    @classmethod
    def of(cls, project: Project, settings: Collection, name: str = "") -> "CollectionFiles":
        """If the collection's `name` is given, its purged documents are excluded."""
        location = project.path(settings.path)
        takedowns = Takedowns.of(project, name) if name else Takedowns()
        return cls(settings, location, project.never_send, takedowns, plugin_readers(project))

    @cached_property
    def paths(self) -> dict[str, Path]:
        """Paths by name within the collection, without hidden files and Office lock files."""
        if self.location.is_file():
            return {self.location.name: self.location}
        base = next(path for path in [self.location, *self.location.parents] if path.is_dir())
        pattern = "**" if base == self.location else str(self.location.relative_to(base))
        names = sorted(glob.glob(pattern, root_dir=base, recursive=True))  # noqa: PTH207
        files = (Path(name) for name in names if not (base / name).is_dir())
        paths = {file.as_posix(): base / file for file in files if not file.name.startswith("~$")}
        if not paths:
            cause = "the folder is empty" if base == self.location else "no such file or folder"
            raise VeracityError(f"{self.location}: {cause}.")
        return paths

    @cached_property
    def hashes(self) -> dict[str, str]:
        """A hash of each file, plus the revision of its custom reader, or whether OCR reads it."""
        stamps = dict.fromkeys(MAY_NEED_OCR if has_ocr() else (), " with OCR")
        stamps |= {end: f" by {x.name}@{x.revision}" for end, x in self.readers.items()}
        return {name: content_hash(x) + stamps.get(suffix(x), "") for name, x in self.paths.items()}


def plugin_readers(project: Project) -> dict[str, Plugin]:
    return {
        f".{name.lstrip('.')}": Plugin.find(function, project.root)
        for name, function in project.settings.readers.items()
    }


def content_hash(path: Path) -> str:
    try:
        return file_digest(path)[:32]
    except OSError as error:
        return f"unreadable: {error.strerror}"
