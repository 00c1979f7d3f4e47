"""Reading a dataset's generated texts, each with its source or the id of one."""

import re
from ast import literal_eval
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from typing import Any

import polars as pl

from veracity_assets.documents.never_send import BAR, blanked, blanked_record
from veracity_assets.documents.records import Spellings, each_once, require_rows
from veracity_assets.documents.rows import Row, as_text
from veracity_assets.documents.sources.local import as_source
from veracity_assets.documents.sources.source import Source
from veracity_assets.documents.tables import Layout, read_table
from veracity_assets.errors import VeracityError, suggest
from veracity_assets.hashing import digest
from veracity_assets.jobs.ground.columns import ARGUMENT_ID, KIND, KINDS, LABEL, TEXT_ID, THEME
from veracity_assets.project.settings import TableDataset
from veracity_assets.store.schema import BOOLEAN, DATASET, INTEGERS, TEXT, Column, Table

CHUNK_TEXT = ("text", "page_content")
MAX_CHARS = {"text": 100_000, "source": 5_000_000, "question": 100_000}
STRING = r"'(?:[^'\\]++|\\.)*+'|\"(?:[^\"\\]++|\\.)*+\""
PRINTED_LIST = re.compile(rf"\[(?:(?:{STRING})[,\s]*+)+\]|\[Document\(.*\]", re.S)


def _by_row(rows: Iterable[Row]) -> Iterator[Row]:
    """pandas and Ragas save a table as one JSON object, with a list or object for each column."""
    for row in rows:
        names = TEXT_LAYOUT.spellings["text"]
        texts = next((row.cells[name] for name in names if name in row.cells), None)
        columns = {
            k: dict(enumerate(x)) if isinstance(x, list) else x for k, x in row.cells.items()
        }
        if isinstance(texts, list | dict) and all(
            isinstance(x, dict) and len(x) == len(texts) for x in columns.values()
        ):
            for at, key in enumerate(next(iter(columns.values())), 1):
                yield Row(row.path, f"row {at}", {name: x.get(key) for name, x in columns.items()})
        else:
            yield row


TEXT_LAYOUT: Layout = Layout(
    {
        "text": ("text", "summary", "response", "claim", "answer", "actual_output", "result"),
        "source": (
            *("source", "doc", "evidence", "retrieval_context", "context", "contexts"),
            *("retrieved_contexts", "source_documents"),
        ),
        "question": ("question", "user_input", "query", "input"),
        "id": ("id", "text_id", "_id"),
        **{name: (name,) for name in ("doc_id", "kind", "argument_id", "theme", "label")},
    },
    required="text",
    unpack=_by_row,
)
SPELLINGS = {
    "pass": "pass, 1, 1.0, true, yes, supported, supports, consistent, faithful, grounded, "
    "factual, correct, accurate, entailment, entailed",
    "fail": "fail, not pass, 0, 0.0, false, no, not supported, unsupported, partially supported, "
    "inconsistent, unfaithful, ungrounded, hallucinated, incorrect, inaccurate, refuted, refutes, "
    "contradiction, neutral, not enough info",
}

TEXTS = Table(
    "texts",
    "One row per generated text, as read from the input. Its other columns follow, as text.",
    key=("text_id",),
    input_words=("text", "source", "question"),
    public=True,
    carries_input_columns=True,
    columns=(
        DATASET,
        TEXT_ID,
        Column("text", TEXT, "The text, with any never-send section blanked."),
        Column("source", TEXT, "The source. A list of chunks is joined by blank lines.", True),
        Column("chunk_starts", INTEGERS, "Where each chunk starts, if there are several.", True),
        Column("question", TEXT, "The question that the text answers.", nullable=True),
        Column("doc_id", TEXT, "The document that is its source, if `source` is not given.", True),
        KIND,
        ARGUMENT_ID,
        THEME,
        LABEL,
        Column("has_own_id", BOOLEAN, "Whether the input gave it an `id`."),
    ),
)


def read_texts(
    source: Path | Source, dataset: TableDataset, never_send: Sequence[str]
) -> pl.DataFrame:
    path = as_source(source).location
    rows = read_table(source, TEXT_LAYOUT, dataset.columns, dataset.where)
    require_rows(rows, TEXTS, path, dataset.where)
    if not {"source", "doc_id"} & rows[0].cells.keys():
        raise VeracityError(
            f"{path}: no 'source' or 'doc_id' column. "
            'Name yours with columns = { source = "..." }.'
        )
    labels, texts = Spellings(SPELLINGS, dataset.labels), []
    for row in rows:
        texts.append((row, text := _text(row, labels, never_send)))
        if text["doc_id"] and not text["source"] and not dataset.collections:
            raise row.error(
                "it has a `doc_id` and no source, and the dataset has no `collections`."
            )
    return each_once(TEXTS, texts, "text and source")


def _text(row: Row, labels: Spellings, never_send: Sequence[str]) -> dict[str, Any]:
    chunks = _chunks(row, never_send)
    words = {name: _verbatim(row.cells.get(name)) for name in ("text", "question")}
    words["source"] = "\n\n".join(chunks)
    for name, limit in MAX_CHARS.items():
        is_needed = name == "text" or (name == "source" and not row.text("doc_id"))
        is_lacking = is_needed and not words[name]
        for other in filter(row.text, TEXT_LAYOUT.spellings[name][1:] if is_lacking else ()):
            raise row.error(f"its {name} is under '{other}', unlike the other rows'. Use one name.")
        if (size := len(words[name])) > limit:
            raise row.error(f"the {name} has {size:,} characters; the limit is {limit:,}.")
        words[name] = blanked(words[name], never_send, BAR if name == "text" else " ")
    if len(words["source"].split(maxsplit=1)) == 1:  # such as "web"
        for other in filter(row.text, TEXT_LAYOUT.spellings["source"][1:]):
            raise row.error(
                f"is its source '{words['source']:.40}', or under '{other}'? "
                f'Name it with columns = {{ source = "{other}" }}.'
            )
    if (kind := (row.text("kind") or KINDS[0]).casefold()) not in KINDS:
        raise row.error(f"unknown kind '{row.text('kind')}'. {suggest(kind, KINDS)}")
    read = {
        "text": words["text"],
        "source": words["source"] if words["source"].strip() else None,
        "kind": kind,
        **{name: row.text(name) for name in ("doc_id", "argument_id")},
    }
    if question := words["question"].strip():
        read["question"] = question
    starts = [0, *accumulate(len(chunk) + 2 for chunk in chunks[:-1])]
    unknown = (name for name in row.cells if name not in TEXT_LAYOUT.spellings)
    extra = row.carried(unknown, TEXTS.names, never_send)
    text_id = row.text("id")
    label = labels.read(row, written) if (written := row.text("label")) else None
    identity = {"text_id": text_id or digest(read)[:12], "has_own_id": bool(text_id)}
    return (
        extra
        | read
        | identity
        | {
            "theme": row.text("theme"),
            "label": label,
            "chunk_starts": starts if starts[1:] else None,
        }
    )


def _chunks(row: Row, never_send: Sequence[str]) -> list[str]:
    """The source's parts. A list holds retrieved chunks, and other objects become JSON."""
    if isinstance(parts := _list_in(row), dict):
        return [_verbatim(row.blanked("source", never_send))]
    if not isinstance(parts, list):
        return [_verbatim(row.cells.get("source"))]
    # A section may run from one text into the next, so those are blanked once they are joined.
    read = (_text_of_chunk(part) for part in parts)
    return [_verbatim(x if isinstance(x, str) else blanked_record(x, never_send)) for x in read]


def _list_in(row: Row) -> Any:
    """pandas writes a list of strings or of LangChain's documents as Python would print it."""
    value = row.nested("source")
    if isinstance(value, str) and PRINTED_LIST.fullmatch(value.strip()):
        with suppress(ValueError, SyntaxError):
            prefix = "page_content=" * value.lstrip().startswith("[Document(")
            return [*map(literal_eval, re.findall(f"{prefix}({STRING})", value))] or value
    return value


def _text_of_chunk(part: object) -> object:
    """LangChain saves a document's fields under `kwargs`."""
    fields = part.get("kwargs", part) if isinstance(part, dict) else None
    return next((fields[x] for x in CHUNK_TEXT if isinstance(fields, dict) and x in fields), part)


def _verbatim(cell: Any) -> str:
    """A cell's text with its white space intact, so that offsets match the user's string."""
    return cell.encode(errors="replace").decode() if isinstance(cell, str) else as_text(cell) or ""
