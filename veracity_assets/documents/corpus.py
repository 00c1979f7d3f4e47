"""Reading a collection's files into the corpus. Unreadable files are listed and skipped."""

from collections.abc import Iterator
from dataclasses import fields
from itertools import accumulate, islice
from pathlib import Path
from typing import Any

import polars as pl

from veracity_assets.documents.blocks import without_struck
from veracity_assets.documents.collection import CollectionFiles
from veracity_assets.documents.decoding import Unreadable, suffix, unix_newlines
from veracity_assets.documents.document import CORPUS, REJECTED_INPUTS, Document
from veracity_assets.documents.file_formats import file_readers, read_file, with_plugins
from veracity_assets.documents.metadata import DOCUMENT_LAYOUT, documents_from
from veracity_assets.documents.never_send import blanked
from veracity_assets.documents.registry import Registry
from veracity_assets.documents.rows import Row, as_text
from veracity_assets.documents.table_formats import TABLE_READERS, has_a_column
from veracity_assets.documents.tables import read_parts
from veracity_assets.errors import VeracityError
from veracity_assets.hashing import digest
from veracity_assets.progress import progress
from veracity_assets.store.batches import Batches, in_batches, rows_of

READERS_VERSION = "7"
"""Raise it when a file would be read differently, so that no stored row is reused."""
PART_ROWS = 20_000
"""Rows of a table read at a time. Day-first or month-first dates are decided once per part."""
COMPARED = [field.name for field in fields(Document)]

Placed = tuple[str, dict[str, Any]]
"""A document's location for messages, such as `news.csv, line 3`, and its corpus row."""


def read_corpus(
    files: CollectionFiles, registry: Registry, previous: pl.LazyFrame
) -> tuple[Batches, Batches]:
    """The corpus and its rejected inputs. The second is filled as the first is consumed."""
    rejected: dict[str, str] = {}

    def rejections() -> Batches:
        yield REJECTED_INPUTS.frame({"input": x, "cause": cause} for x, cause in rejected.items())

    documents = _each_once(_documents(files, previous, rejected), files, rejected)
    return map(registry.classify, in_batches(CORPUS, documents)), rejections()


def _documents(
    files: CollectionFiles, previous: pl.LazyFrame, rejected: dict[str, str]
) -> Iterator[Placed]:
    """Rows of unchanged files are reused from `previous`, the last corpus."""
    settings = files.settings
    how = READERS_VERSION, settings.source_type, files.never_send, settings.columns, settings.where
    unread = {digest([name, files.hashes[name], *how])[:32]: name for name in files.paths}
    for row in rows_of(previous.filter(pl.col("read_from").is_in(list(unread)))):
        yield unread.pop(row["read_from"]), row
    readers = with_plugins(file_readers(files.never_send), files.readers)
    with progress(f"Reading {len(unread):,} files", len(unread)) as advance:
        for stamp, name in unread.items():
            try:
                if _lists_documents(path := files.paths[name], files):
                    yield from _of_table(name, files, rejected)
                else:
                    yield name, _row(name, read_file(path, readers), files) | {"read_from": stamp}
            except Unreadable as error:
                rejected[name] = error.cause
            advance(1)


def _lists_documents(path: Path, files: CollectionFiles) -> bool:
    """Whether it is a table with a document in each row. Any other table is one document of data.

    A setting that only suits the first kind is never passed over.
    """
    if files.settings.query:
        return True
    if suffix(path) not in TABLE_READERS.keys() - files.readers.keys():
        return False
    spellings, settings = DOCUMENT_LAYOUT.spellings, files.settings
    others = {name for field, names in spellings.items() if field != "text" for name in names}
    is_meant = settings.where or settings.columns.keys() - others
    return bool(is_meant) or has_a_column(path, set(spellings["text"]))


def _of_table(name: str, files: CollectionFiles, rejected: dict[str, str]) -> Iterator[Placed]:
    settings = files.settings
    columns, where = settings.columns, settings.where
    parts = read_parts(files.paths, DOCUMENT_LAYOUT, columns, where, PART_ROWS, name)
    for rows in _fatal_after_first(parts):
        for row, document in zip(rows, documents_from([*map(_text, rows)], rows), strict=True):
            document.listed_ends, place = _listed_ends(row), f"{name}, {row.place}"
            if document.text:
                yield place, _row(row.text("doc_id") or _derived_id(document), document, files)
            else:
                rejected[place] = "it has no text"


def _fatal_after_first(parts: Iterator[list[Row]]) -> Iterator[list[Row]]:
    """An error after the first part fails the run, since earlier rows are already in the corpus."""
    yield from islice(parts, 1)
    try:
        yield from parts
    except Unreadable as error:
        raise VeracityError(f"{error}.") from None


def _each_once(
    documents: Iterator[Placed], files: CollectionFiles, rejected: dict[str, str]
) -> Iterator[dict[str, Any]]:
    seen: dict[str, tuple[str, int]] = {}
    for place, row in documents:
        if row["doc_id"] in files.takedowns.doc_ids:
            continue
        if purged := files.takedowns.original_of(row["doc_id"], row["text"]):
            rejected[place] = f"it has the text of '{purged}', which was purged"
            continue
        current = place, hash(str([*map(row.get, COMPARED)]))
        if (first := seen.setdefault(row["doc_id"], current)) is current:
            rejected |= {f"{place}, {x['part']}": x["cause"] for x in row["unread"] or ()}
            yield row
        elif first[1] != current[1]:
            raise VeracityError(
                f"{files.location}: {first[0]} and {place} are different documents "
                f"with the same id, '{row['doc_id']}'."
            )
    if not seen:
        causes = [f"{name}: {cause}" for name, cause in rejected.items()]
        causes += [f"{name}: it was purged" for name in files.takedowns.doc_ids]
        usual = "no row passes `where`" if files.settings.where else "it is empty"
        why = "; ".join(causes[:3]) or usual
        raise VeracityError(f"{files.location}: no document could be read ({why}).")


def _row(doc_id: str, document: Document, files: CollectionFiles) -> dict[str, Any]:
    text, title = without_struck(blanked(document.text, files.never_send)), document.title or ""
    is_title_withheld = title in document.text and title not in text
    return document.as_row() | {
        "doc_id": doc_id,
        "text": text,
        "title": None if is_title_withheld else document.title,
        "stated_type": document.source_type or files.settings.source_type,
        "stated_status": document.status,
    }


def _text(row: Row) -> str:
    is_list = isinstance(row.nested("text"), list)
    return unix_newlines(" ".join(row.texts("text")) if is_list else row.text("text") or "")


def _listed_ends(row: Row) -> list[int] | None:
    """The end offsets of sentences given as a list. Empty ones count: labels refer to positions."""
    if not isinstance(listed := row.nested("text"), list):
        return None
    sizes = (len(unix_newlines(as_text(sentence) or "")) for sentence in listed)
    return [max(0, end - 1) for end in accumulate(size + bool(size) for size in sizes)]


def _derived_id(document: Document) -> str:
    """Hashes metadata as well as text, so that syndicated copies of a story get different ids."""
    facts = [document.text, document.title, document.url, document.author, str(document.published)]
    return digest(facts)[:12]
