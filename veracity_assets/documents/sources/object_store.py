"""An object, prefix or glob in a bucket. It is listed once, and only what is read is downloaded."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from obstore.exceptions import BaseError, PreconditionError
from obstore.store import ObjectStore, from_url

from veracity_assets.documents.sources.source import Source, data_files
from veracity_assets.errors import VeracityError
from veracity_assets.hashing import digest
from veracity_assets.project.file_names import allowed_name
from veracity_assets.store.files import atomic_write

if TYPE_CHECKING:
    from obstore import ObjectMeta

WILDCARD = re.compile(r"[*?[]")


class StoredObjects(Source):
    """Downloads are kept in a temporary folder, which is deleted with this object."""

    def __init__(self, location: str, url: str) -> None:
        self.location = location
        scheme, _, rest = url.partition("://")
        bucket, _, self._key = rest.partition("/")
        self._bucket = f"{scheme}://{bucket}"
        self._folder = TemporaryDirectory(prefix="veracity-")

    @cached_property
    def names(self) -> dict[str, "ObjectMeta"]:
        with self._reporting_errors(self.location):
            if self._key and not self._key.endswith("/") and not WILDCARD.search(self._key):
                with suppress(FileNotFoundError):  # then it is a prefix
                    if _is_a_file(found := self._store.head(self._key)):
                        return {PurePosixPath(self._key).name: found}
            listed = self._listed()
        if not (names := data_files(listed, self.location)):
            raise VeracityError(f"{self.location}: no object is there.")
        return {name: listed[name] for name in names}

    def __getitem__(self, name: str) -> Path:
        """The object as it was listed. One that has changed since is an error."""
        listed = self.names[name]
        path = Path(self._folder.name, digest(name)[:32], allowed_name(PurePosixPath(name).name))
        with self._reporting_errors(self.location_of(name)):
            if not path.exists():
                stream = self._store.get(listed["path"], options={"if_match": listed["e_tag"]})
                with atomic_write(path) as draft, draft.open("wb") as file:
                    file.writelines(stream)
        return path

    def location_of(self, name: str) -> str:
        key = self.names[name]["path"]
        return str(self.location) if key == self._key else f"{self._bucket}/{key}"

    def version(self, name: str) -> str:
        listed = self.names[name]
        tag = (listed["e_tag"] or listed["last_modified"].isoformat()).strip('"')
        return digest([tag, listed["size"]])[:32]

    def _listed(self) -> dict[str, "ObjectMeta"]:
        """By name below the last folder that has no wildcard, as on disk."""
        parts = [*filter(None, self._key.split("/"))]
        depth = next((at for at, part in enumerate(parts) if WILDCARD.search(part)), len(parts))
        pattern, pages = parts[depth:] or ["**"], self._store.list("/".join(parts[:depth]) or None)
        below = ((x["path"].split("/")[depth:], x) for page in pages for x in page)
        return {"/".join(name): x for name, x in below if _is_a_file(x) and _matches(name, pattern)}

    @cached_property
    def _store(self) -> ObjectStore:
        return from_url(
            self._bucket,
            client_options={"allow_http": True, "timeout": "1h", "read_timeout": "60s"},
            retry_config={"max_retries": 4},
        )

    @contextmanager
    def _reporting_errors(self, location: Path | str) -> Iterator[None]:
        try:
            yield
        except PreconditionError:
            raise VeracityError(f"{location}: it changed during this run. Run again.") from None
        except (BaseError, OSError, ValueError) as error:
            cause = str(error).partition("\n")[0]
            raise VeracityError(f"{location}: {cause}") from None


def _is_a_file(listed: "ObjectMeta") -> bool:
    """A console makes a folder as an empty object."""
    return bool(listed["size"] or PurePosixPath(listed["path"]).suffix)


def _matches(name: Sequence[str], pattern: Sequence[str]) -> bool:
    """As `glob` does: `**` spans folders, and no wildcard matches a hidden name."""
    if not name or not pattern:
        return not name and not pattern
    is_hidden = name[0].startswith(".") and not pattern[0].startswith(".")
    if pattern[0] == "**":
        is_within = not is_hidden and (
            _matches(name[1:], pattern) or len(name) == len(pattern) == 1
        )
        return is_within or _matches(name, pattern[1:])
    return not is_hidden and fnmatchcase(name[0], pattern[0]) and _matches(name[1:], pattern[1:])
