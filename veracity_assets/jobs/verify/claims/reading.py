"""Reading a dataset's claims."""

import json
import re
from collections.abc import Sequence
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any

import polars as pl

from veracity_assets.documents.dates import date_column, moment_column
from veracity_assets.documents.decoding import read_text, suffix
from veracity_assets.documents.document import SCOPE
from veracity_assets.documents.never_send import BAR, blanked
from veracity_assets.documents.records import each_once, require_rows
from veracity_assets.documents.rows import Row
from veracity_assets.documents.sources.local import as_source
from veracity_assets.documents.sources.query import QueryTable
from veracity_assets.documents.sources.source import Source
from veracity_assets.documents.table_formats import has_a_tabbed_header
from veracity_assets.documents.tables import Layout, header_marks, read_table
from veracity_assets.errors import VeracityError
from veracity_assets.hashing import digest
from veracity_assets.jobs.verify.claims.claim_reviews import SHARE, with_reviews_unpacked
from veracity_assets.jobs.verify.claims.labels import LABELS, Labels, labelled_evidence
from veracity_assets.jobs.verify.claims.tree import MAX_CLAIM_CHARS, GivenTree
from veracity_assets.jobs.verify.columns import CLAIM_ID
from veracity_assets.jobs.verify.settings import VerifySettings
from veracity_assets.project.validation import validate
from veracity_assets.store.schema import BOOLEAN, DATASET, DATE, INTEGER, TEXT, TEXTS, Column, Table

CLAIM_LAYOUT = Layout(
    {
        "claim": ("claim", "text", "claimreviewed"),
        "id": ("id", "claim_id", "_id"),
        **{
            name: (name,)
            for name in (
                *("label", "as_of", "event_date", "domain", "tree"),
                *("submitter", "submitted_at", "evidence", "cited_doc_ids"),
                *(column.name for column in SCOPE),
            )
        },
    },
    required="claim",
    unpack=with_reviews_unpacked,
)

CLAIM = Column("claim", TEXT, "The claim's text.")
CIRCUMSTANCES = (
    Column("as_of", DATE, "Documents published after this date are not retrieved.", nullable=True),
    Column("event_date", DATE, "The date of the event that the claim describes.", nullable=True),
    Column("domain", TEXT, "Its field, such as medicine.", nullable=True),
    *SCOPE,
    Column("submitter", TEXT, "Who submitted the claim.", nullable=True),
    Column("submitted_at", TEXT, "When it was submitted, in ISO 8601 and UTC.", nullable=True),
)
STATED = (
    Column("label", TEXT, "The expected verdict, from the input.", nullable=True, among=LABELS),
    *CIRCUMSTANCES,
    Column("extracted_from", TEXT, "The article that it was extracted from.", nullable=True),
    Column("extracted_span", TEXT, "The passage of the article that asserts it.", nullable=True),
    Column("extracted_start", INTEGER, "The offset of that passage in the article.", nullable=True),
    Column("extracted_end", INTEGER, "The offset just after that passage.", nullable=True),
)

CLAIMS = Table(
    "claims",
    "One row per claim in the dataset's input. The input's other columns follow, as text.",
    key=("claim_id",),
    input_words=("claim", "tree", "extracted_span"),
    public=True,
    carries_input_columns=True,
    columns=(
        DATASET,
        CLAIM_ID,
        CLAIM,
        Column("tree", TEXT, "The tree of sub-claims from the input, as JSON.", nullable=True),
        *STATED,
        Column(
            "relevant_doc_ids",
            TEXTS,
            "The documents in the input's `cited_doc_ids`, or else in its `evidence`.",
        ),
        Column(
            "supporting_doc_ids", TEXTS, "The documents that `evidence` labels as supporting.", True
        ),
        Column(
            "refuting_doc_ids", TEXTS, "The documents that `evidence` labels as refuting.", True
        ),
        Column(
            "extraction_failed",
            BOOLEAN,
            "True if the row stands for a passage where extraction failed.",
            True,
        ),
    ),
)
BY_SUBMITTER = pl.coalesce(pl.col("submitter").str.to_lowercase(), "claim_id")
"""A submitter's claims share a shard, because each is read against those before it."""


def read_claims(
    source: Path | Source, dataset: VerifySettings, never_send: Sequence[str] = ()
) -> pl.DataFrame:
    rows = _rows(files := as_source(source), dataset)
    require_rows(rows, CLAIMS, files.location, dataset.where)
    labels = Labels(dataset.labels)
    days = date_column(rows, "as_of"), date_column(rows, "event_date")
    dates = zip(*days, moment_column(rows, "submitted_at"), strict=True)
    read = (
        (x, _claim(x, never_send, labels, *as_of)) for x, as_of in zip(rows, dates, strict=True)
    )
    claims = each_once(CLAIMS, read, "claim")
    return claims.with_columns(pl.col("as_of").fill_null(pl.lit(dataset.as_of, DATE)))


def _rows(files: Source, dataset: VerifySettings) -> list[Row]:
    if isinstance(files, QueryTable) or {suffix(Path(name)) for name in files} - {".txt", ""}:
        return read_table(files, CLAIM_LAYOUT, dataset.columns, dataset.where)
    return [row for name in files for row in _of_text_file(files, name, dataset)]


def _of_text_file(files: Source, name: str, dataset: VerifySettings) -> list[Row]:
    lines, path = read_text(files[name]).split("\n"), files.location_of(name)
    marks = header_marks([*CLAIM_LAYOUT.spellings["claim"], *dataset.columns.values()])
    if has_a_tabbed_header(lines, marks):
        return read_table(files, CLAIM_LAYOUT, dataset.columns, dataset.where, name)
    if dataset.where or dataset.columns:
        raise VeracityError(f"{path}: a text file has no columns for `where` or `columns` to name.")
    return [Row(path, f"line {at}", {"claim": x}) for at, x in enumerate(lines, 1) if x.strip()]


def _words(row: Row, never_send: Sequence[str]) -> str:
    if not (given := row.text("claim")):
        raise row.error("the claim is empty.")
    text = re.sub(f"{BAR}(?: ?{BAR})*", BAR * 3, " ".join(blanked(given, never_send, BAR).split()))
    if not text.strip(BAR):
        raise row.error("all of the claim is a section on the never-send list.")
    if len(text) > MAX_CLAIM_CHARS:
        raise row.error(
            f"the claim has {len(text):,} characters; the limit is {MAX_CLAIM_CHARS:,}."
        )
    return text


def _claim(
    row: Row,
    never_send: Sequence[str],
    labels: Labels,
    as_of: date | None,
    event_date: date | None,
    sent: datetime | None,
) -> dict[str, Any]:
    text = _words(row, never_send)
    read = {
        "claim_id": row.text("id") or digest([text, as_of and as_of.isoformat()])[:12],
        "claim": text,
        "tree": _tree(row),
        "label": labels.of(row),
        "as_of": as_of,
        "event_date": event_date,
        "relevant_doc_ids": row.texts("cited_doc_ids") or list(labelled_evidence(row) or ()),
        "submitted_at": sent and (sent.astimezone(UTC) if sent.tzinfo else sent).isoformat()[:19],
        **labels.of_documents(row),
        **{name: row.text(name) for name in ("domain", "submitter")},
        **{column.name: "; ".join(row.texts(column.name)) or None for column in SCOPE},
    }
    known = {"id", SHARE, *(CLAIM_LAYOUT.spellings.keys() & read.keys())}
    return read | row.carried((x for x in row.cells if x not in known), CLAIMS.names, never_send)


def _tree(row: Row) -> str | None:
    if not row.text("tree"):
        return None
    tree = row.cells["tree"]
    try:
        tree = json.loads(tree) if isinstance(tree, str) else tree
    except (ValueError, RecursionError) as error:
        raise row.error(f"tree: not valid JSON ({error}).") from None
    return validate(GivenTree, tree, f"{row.path}, {row.place}: tree").as_json()
