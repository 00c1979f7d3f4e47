"""What every kind of source offers: named files, a version of each, and their rows."""

import re
from abc import abstractmethod
from collections.abc import Collection, Iterator, Mapping, Set
from itertools import takewhile
from pathlib import Path
from urllib.parse import unquote

from veracity_assets.documents.decoding import Unreadable, suffix
from veracity_assets.documents.rows import Row, column_name
from veracity_assets.documents.table_formats import TABLE_READERS, delimited
from veracity_assets.errors import VeracityError

NOT_DATA = re.compile(
    r"(?:^|/)(?:~\$[^/]*|_SUCCESS|_(?:common_)?metadata|_(?:started|committed)_\d+|_temporary/.*"
    r"|Thumbs\.db|desktop\.ini)$"
)
"""Office's lock files, and what Spark and Hive leave beside a table's files."""
NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"


class Source(Mapping[str, Path]):
    """Maps each file's name to its path on this machine. Looking one up may download it."""

    location: Path | str
    """For messages. It holds no secret."""

    @property
    @abstractmethod
    def names(self) -> Collection[str]:
        """Never empty: a source that has nothing, or cannot be reached, raises."""

    @abstractmethod
    def version(self, name: str) -> str:
        """A string that changes whenever the file does. Nothing is downloaded for it."""

    def location_of(self, name: str) -> Path | str:
        return self.location

    def partition(self, name: str) -> dict[str, str | None]:
        """The columns that Hive-style folders, such as `year=2024/`, give a file's rows."""
        if (location := self.location_of(name)) == self.location:
            return {}
        parts, depth = Path(location).parts, len(Path(name).parts)
        above = takewhile(lambda folder: "=" in folder, reversed(parts[:-depth]))
        pairs = (folder.partition("=") for folder in (*above, *parts[-depth:-1]))
        return {
            column_name(unquote(key)): None if value == NULL_PARTITION else unquote(value)
            for key, equals, value in pairs
            if key and equals
        }

    def rows(self, name: str, marks: Set[str]) -> Iterator[Row]:
        """`marks` are the column names by which to recognise a header row."""
        path, location, partition = self[name], self.location_of(name), self.partition(name)
        if not (reader := (TABLE_READERS | {".txt": delimited}).get(suffix(path))):
            raise Unreadable(location, f"not a table. Use one of: {', '.join(TABLE_READERS)}.")
        try:
            for row in reader(path, marks):
                yield Row(location, row.place, partition | row.cells)
        except Unreadable as error:
            raise Unreadable(location, error.cause) from None
        except VeracityError as error:
            raise VeracityError(str(error).replace(str(path), str(location))) from None

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __len__(self) -> int:
        return len(self.names)

    def __contains__(self, name: object) -> bool:
        return name in self.names


def data_files(names: Collection[str], location: Path | str) -> list[str]:
    if any("_delta_log" in name.split("/") for name in names):
        raise VeracityError(
            f"{location}: it is a Delta Lake table, whose files include deleted rows. "
            "Export it as Parquet."
        )
    return sorted(name for name in names if not NOT_DATA.search(name))
