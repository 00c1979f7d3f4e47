"""A collection's files, read into the corpus. What cannot be read is listed; the rest goes on."""

from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any

import polars as pl

from veracity_assets.documents.collection import CollectionFiles
from veracity_assets.documents.decoding import Unreadable, suffix, unix_newlines
from veracity_assets.documents.document import CORPUS, REJECTED_INPUTS, Document
from veracity_assets.documents.file_formats import read_file
from veracity_assets.documents.metadata import DOCUMENT_LAYOUT, described
from veracity_assets.documents.never_send import blanked
from veracity_assets.documents.registry import Registry
from veracity_assets.documents.rows import Row, as_text
from veracity_assets.documents.table_formats import TABLE_READERS
from veracity_assets.documents.tables import read_table
from veracity_assets.errors import VeracityError
from veracity_assets.hashing import digest
from veracity_assets.progress import progress
from veracity_assets.project.settings import Collection


def read_corpus(
    files: CollectionFiles, registry: Registry, previous: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The corpus and its rejected inputs. A file that `previous` has read is not parsed again."""
    settings = files.settings
    known = {row["read_from"]: row for row in previous.drop_nulls("read_from").to_dicts()}
    documents: dict[str, tuple[str, dict[str, Any]]] = {}
    rejected: dict[str, str] = {}

    def add(place: str, row: dict[str, Any]) -> None:
        if row["doc_id"] in files.purged:
            return
        first_place, first = documents.setdefault(row["doc_id"], (place, row))
        if first != row:
            raise VeracityError(
                f"{files.location}: {first_place} and {place} are different documents "
                f"with the same id, '{row['doc_id']}'."
            )

    with progress(f"Reading {len(files.paths):,} files", len(files.paths)) as advance:
        for name, path in files.paths.items():
            try:
                if suffix(path) in TABLE_READERS:
                    for place, doc_id, document in _table(path, settings):
                        if document.text:
                            add(f"{name}, {place}", _row(doc_id, document, files))
                        else:
                            rejected[f"{name}, {place}"] = "it has no text"
                else:
                    facts = [name, files.hashes[name], settings.source_type, files.never_send]
                    stamp = digest(facts)[:32]
                    row = known.get(stamp) or _row(name, read_file(path), files)
                    add(name, row | {"read_from": stamp})
            except Unreadable as error:
                rejected[name] = error.cause
            advance(1)

    if not documents:
        causes = [f"{name}: {cause}" for name, cause in rejected.items()]
        causes += [f"{name}: it was purged" for name in files.purged]
        why = "; ".join(causes[:3]) or (
            "no row passes `where`" if settings.where else "it is empty"
        )
        raise VeracityError(f"{files.location}: no document could be read ({why}).")
    return (
        registry.classify(CORPUS.frame(row for _, row in documents.values())),
        REJECTED_INPUTS.frame({"input": name, "cause": cause} for name, cause in rejected.items()),
    )


def _row(doc_id: str, document: Document, files: CollectionFiles) -> dict[str, Any]:
    text, title = blanked(document.text, files.never_send), document.title or ""
    is_title_withheld = title in document.text and title not in text
    return vars(document) | {
        "doc_id": doc_id,
        "text": text,
        "title": None if is_title_withheld else document.title,
        "stated_type": document.source_type or files.settings.source_type,
        "stated_status": document.status,
    }


def _table(path: Path, settings: Collection) -> Iterator[tuple[str, str, Document]]:
    rows = read_table(path, DOCUMENT_LAYOUT, settings.columns, settings.where)
    for row, document in zip(rows, described([*map(_text, rows)], rows), strict=True):
        document.listed_ends = _listed_ends(row)
        yield row.place, row.text("doc_id") or _derived_id(document), document


def _text(row: Row) -> str:
    is_list = isinstance(row.nested("text"), list)
    return unix_newlines(" ".join(row.texts("text")) if is_list else row.text("text") or "")


def _listed_ends(row: Row) -> list[int] | None:
    """Labels name such sentences by their position, so an empty one keeps its place."""
    if not isinstance(listed := row.nested("text"), list):
        return None
    sizes = (len(unix_newlines(as_text(one) or "")) for one in listed)
    return [max(0, end - 1) for end in accumulate(size + bool(size) for size in sizes)]


def _derived_id(document: Document) -> str:
    """Copies of one story differ only in where they ran, so this hashes more than the text."""
    facts = [document.text, document.title, document.url, document.author, str(document.published)]
    return digest(facts)[:12]
