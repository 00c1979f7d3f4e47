"""The document that a file reader returns, and the tables that store documents."""

from dataclasses import dataclass, field
from datetime import date
from typing import Any, NamedTuple

from veracity_assets.documents.places import LINE_BOXES
from veracity_assets.project.ladder import TYPE_RANKS
from veracity_assets.store.schema import (
    COLLECTION,
    DATE,
    INTEGERS,
    TEXT,
    TEXTS,
    Column,
    Table,
    records,
)

STATUSES = ("current", "amended", "superseded", "retracted", "withdrawn", "discontinued")
VOID = ("retracted", "withdrawn")


class Box(NamedTuple):
    """Where a line or cell of the text is printed, in points from its page's top left corner."""

    start: int
    end: int
    page: int
    """From 1. In a presentation, the slide."""
    left: float | None = None
    top: float | None = None
    right: float | None = None
    bottom: float | None = None


class Unread(NamedTuple):
    """A page, picture or attachment whose words are missing from the text."""

    part: str
    """Such as `page 2` or `attachment terms.zip`."""
    cause: str


@dataclass
class Document:
    text: str
    """Plain text, with any headings, lists and tables written as in Markdown."""
    title: str | None = None
    url: str | None = None
    published: date | None = None
    author: str | None = None
    source_type: str | None = None
    status: str = "current"
    root: str | None = None
    doi: str | None = None
    cites: list[str] = field(default_factory=list)
    publisher: str | None = None
    last_confirmed: date | None = None
    jurisdiction: str | None = None
    period: str | None = None
    subject: str | None = None
    study_design: str | None = None
    population: str | None = None
    listed_ends: list[int] | None = field(default=None, init=False)
    boxes: list[Box] = field(default_factory=list, init=False)
    unread: list[Unread] = field(default_factory=list, init=False)

    def as_row(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "boxes"} | {
            "line_boxes": [box._asdict() for box in self.boxes] or None,
            "unread": [part._asdict() for part in self.unread] or None,
        }


DOC_ID = Column(
    "doc_id", TEXT, "The document's id in its table, or its file's path inside the collection."
)
TITLE = Column("title", TEXT, "The document's title.", nullable=True)
URL = Column("url", TEXT, "The document's URL.", nullable=True)
PUBLISHED = Column("published", DATE, "The document's publication date.", nullable=True)
SOURCE_TYPE = Column(
    "source_type", TEXT, "The kind of source, which sets its weight.", among=tuple(TYPE_RANKS)
)
STANDING = Column(
    "status", TEXT, "A retracted or withdrawn document does not count as evidence.", among=STATUSES
)
SCOPE = (
    Column("jurisdiction", TEXT, "The place that it applies to.", nullable=True),
    Column("period", TEXT, "The years that it is about.", nullable=True),
    Column("subject", TEXT, "The subject that it is about.", nullable=True),
)
STUDY = (
    Column("study_design", TEXT, "The study design that the document states.", nullable=True),
    Column("population", TEXT, "Who was studied.", nullable=True),
)
UNREAD_PARTS = Column(
    "unread",
    records(part=TEXT, cause=TEXT),
    "The pages, pictures and attachments that could not be read.",
    True,
)

CORPUS = Table(
    "corpus",
    "One row per document.",
    key=("doc_id",),
    input_words=("title", "text"),
    public=True,
    is_large=True,
    columns=(
        COLLECTION,
        DOC_ID,
        TITLE,
        Column("text", TEXT, "The whole text, with headings, lists and tables in Markdown."),
        URL,
        PUBLISHED,
        SOURCE_TYPE,
        Column("author", TEXT, "Who wrote it.", nullable=True),
        STANDING,
        Column("root", TEXT, "The original source that the document declares.", nullable=True),
        Column("doi", TEXT, "The document's DOI.", nullable=True),
        Column("cites", TEXTS, "The ids, DOIs or URLs that it cites."),
        Column("publisher", TEXT, "The institution or outlet behind it.", nullable=True),
        Column(
            "last_confirmed", DATE, "When its content was last confirmed as current.", nullable=True
        ),
        *SCOPE,
        *STUDY,
        Column(
            "listed_ends",
            INTEGERS,
            "Where each sentence ends, if the input gave a list of sentences.",
            True,
        ),
        LINE_BOXES,
        UNREAD_PARTS,
        Column("stated_type", TEXT, "`source_type` before the `[domains]` table was applied."),
        Column("stated_status", TEXT, "`status` before retraction notices were applied."),
        Column(
            "read_from",
            TEXT,
            "A hash of its file and reading settings. Null for a table's row.",
            nullable=True,
        ),
    ),
)

REJECTED_INPUTS = Table(
    "rejected_inputs",
    "One row per file, table row, page, picture or attachment that could not be read.",
    key=("input",),
    public=True,
    columns=(
        COLLECTION,
        Column("input", TEXT, "The file's path inside the collection, and which part of it."),
        Column("cause", TEXT, "Why it was left out."),
    ),
)
