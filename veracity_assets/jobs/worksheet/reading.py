"""Reading a dataset's pieces and blanking never-send sections. Unreadable pieces keep a row."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl

from veracity_assets.documents.blocks import without_struck
from veracity_assets.documents.collection import CollectionFiles, content_hash
from veracity_assets.documents.decoding import Unreadable, suffix
from veracity_assets.documents.document import UNREAD_PARTS, Document
from veracity_assets.documents.file_formats import file_readers, read_file, with_plugins
from veracity_assets.documents.footnotes import with_footnotes_in_place
from veracity_assets.documents.headings import extract_headings, headings, is_coded
from veracity_assets.documents.never_send import blanked, withheld
from veracity_assets.documents.places import LINE_BOXES, moved
from veracity_assets.hashing import sampled, shard_of
from veracity_assets.jobs.worksheet.calendar import days_meant
from veracity_assets.jobs.worksheet.extracts import Extract
from veracity_assets.jobs.worksheet.facts import PIECE_ID
from veracity_assets.jobs.worksheet.names import first_word, names_in
from veracity_assets.jobs.worksheet.paragraphs import plain
from veracity_assets.progress import progress
from veracity_assets.store.schema import (
    BOOLEAN,
    DATASET,
    DATE,
    INTEGERS,
    TEXT,
    TEXTS,
    Column,
    Table,
)

MAX_CHARS = 200_000
MASTHEAD_CHARS = 300
"""An ordinary piece gives its firm and its date this near its start."""
TOP_HEADINGS = 3
ISSUER = re.compile(
    r"(?:Issuer:?|(?:Issued(?: in the \w+)?|Managed|(?:is|are) (?:issued|managed|distributed)) by)"
    r"\s+([A-Z][^\n]{1,60})"
)
OWNER = re.compile(r"\u00a9(?: \d{4})?\s+([A-Z][^\n]{1,60})")
"""It may be a data provider, so it counts only if no issuer is named."""
OF_DATE = re.compile(r"(?i)\b(?:as (?:at|of)|dated?|updated|issued|published)\b[: ]+([^\n]{4,30})")
EMPHASIS = re.compile(r"(?<!\S)(\*{1,2}|__)(?=\w)([^*\n]*[^*\s])\1(?!\w)")

PIECE_REF = Column("piece_ref", TEXT, "Its `Piece reference:`, or else its title.", nullable=True)
PIECES = Table(
    "pieces",
    "One row per piece (a marketing document), whether it could be read or not.",
    key=("piece_id",),
    input_words=("text",),
    public=True,
    columns=(
        DATASET,
        PIECE_ID,
        PIECE_REF,
        Column("text", TEXT, "The text, with any never-send section blanked.", nullable=True),
        Column(
            "is_coded",
            BOOLEAN,
            "Whether it is a coded extract, which lists its claims by code.",
            nullable=True,
        ),
        Column("has_sections", BOOLEAN, "Whether it has headings to split it at.", nullable=True),
        Column("withheld", TEXTS, "The never-send sections that it had.", nullable=True),
        Column(
            "unread_starts",
            INTEGERS,
            "Where each withheld section that could hold a claim starts.",
            True,
        ),
        Column(
            "earliest_date",
            DATE,
            "The piece's date. If it is ambiguous, the earliest it could be.",
            nullable=True,
        ),
        Column("latest_date", DATE, "The latest it could be, as with 03/04/2025.", True),
        Column(
            "firm_names", TEXTS, "The first word or initials of each of the firm's names.", True
        ),
        LINE_BOXES,
        UNREAD_PARTS,
        Column("file_hash", TEXT, "A hash of the file that was read.", nullable=True),
        Column("cause", TEXT, "Why it could not be read.", nullable=True),
    ),
)


@dataclass(frozen=True)
class PieceFiles:
    files: CollectionFiles
    gold: Path | None
    """The gold file, which is not a piece even if it is in the same folder."""
    as_of: date | None
    """The date to assume for a piece that gives none."""
    shard: int
    shards: int
    sample: int | None

    @property
    def names(self) -> list[str]:
        every = self.files.paths
        chosen = sampled((x for x in every if every.location_of(x) != self.gold), self.sample)
        return [x for x in sorted(chosen) if shard_of(x, self.shards) == self.shard]


def read_pieces(given: PieceFiles) -> pl.DataFrame:
    rows = []
    with progress(f"Reading {len(given.names):,} pieces", len(given.names)) as advance:
        for name in given.names:
            try:
                rows.append({"piece_id": name} | _piece(given.files.paths[name], given))
            except Unreadable as error:
                rows.append({"piece_id": name, "cause": error.cause})
            advance(1)
    return PIECES.frame(rows)


def _piece(path: Path, given: PieceFiles) -> dict[str, Any]:
    never_send = given.files.never_send
    readers = with_plugins(file_readers(never_send, whole=True), given.files.readers)
    file_hash, document = content_hash(path), read_file(path, readers)
    if (size := len(whole := document.text)) > MAX_CHARS:
        raise Unreadable(path, f"it has {size:,} characters; the limit is {MAX_CHARS:,}")
    if suffix(path) == ".eml" and document.title and not is_coded(whole):
        whole = f"{document.title}\n\n{whole}"  # a subject line may be a claim
    if suffix(path) in (".md", ".markdown"):
        whole = EMPHASIS.sub(r"\2", whole)
    stored = document.as_row()
    if not (coded := is_coded(whole)):
        paragraphs = with_footnotes_in_place(whole)
        stored["line_boxes"] = moved(stored["line_boxes"], paragraphs)
        whole = "\n\n".join(span.of(whole) for span in paragraphs)
    if not (text := without_struck(blanked(whole, never_send))).strip():
        raise Unreadable(path, "all of its text is on the never-send list")
    if coded:
        extract = Extract(text)
        reference = extract.field(r"(?:piece[ \t]+)?ref(?:erence)?")
        written = extract.field(r"piece[ \t]+date") or extract.field(r"[\w ]*date[\w ]*")
        days = days_meant(written or "")
        about_us = [whole[: extract_headings(whole)[0].start].title(), *extract.bodies("piece")]
    else:
        titles = _titles(text)
        is_a_files_own = suffix(path) == ".pdf" and (document.title or "") not in whole
        title = (None if is_a_files_own and titles else document.title) or next(iter(titles), None)
        reference = None if title and title in whole and title not in text else title
        days = _date_of(document, text)
        about_us = [text.lstrip().partition("\n")[0], *titles, document.author or ""]
    days = days or [*filter(None, [given.as_of])]
    sections = list(withheld(whole, never_send))
    # A coded extract has no claims in its banner or under its own heading for the record.
    records = [x.start for x in extract_headings(whole) if x.part == "distribution_record"]
    claimless = [0, *records] if coded else []
    return {
        "piece_ref": reference,
        "file_hash": file_hash,
        "text": text,
        **{name: stored[name] for name in ("line_boxes", "unread")},
        "is_coded": coded,
        "has_sections": coded or any(headings(whole)),
        "withheld": list(dict.fromkeys(name for name, _ in sections)),
        "unread_starts": [span.start for _, span in sections if span.start not in claimless],
        "earliest_date": min(days, default=None),
        "latest_date": max(days, default=None),
        "firm_names": _firm_names(
            [*about_us, *(ISSUER.findall(text) or OWNER.findall(text))], text
        ),
    }


def _titles(text: str) -> list[str]:
    """The two highest headings near the top. A PDF's own title is often its template's."""
    worded = (x for x in headings(text) if re.match(r"\d*[^\W\d]", x.words or ""))
    top = sorted(islice(worded, TOP_HEADINGS), key=lambda heading: heading.level)
    return [heading.words or "" for heading in top[:2] if heading.level <= top[0].level + 1]


def _date_of(document: Document, text: str) -> list[date]:
    """The piece's possible dates, from a short line near the top or a label such as "as of"."""
    if document.published:
        return [document.published]
    lines = [line for line in text.lstrip()[:MASTHEAD_CHARS].split("\n") if len(line) < 100]
    found = [days_meant(words) for words in (*lines, *OF_DATE.findall(text))]
    return min(filter(None, found), key=lambda days: (max(days) - min(days)).days > 92, default=[])


def _firm_names(about_us: Sequence[str], text: str) -> list[str]:
    """Only names that the text also has, so that nothing from a withheld banner is stored."""
    lines = (f"by {line.strip('#*= ')}" for part in about_us for line in part.split("\n"))
    names = [name[0] for line in lines for name in names_in(line)]
    initials = ("".join(word[0] for word in name.split() if word.istitle()) for name in names)
    firsts = {*map(first_word, names), *(x.casefold() for x in initials if len(x) > 1)}
    return sorted(firsts.intersection(first_word(name[0]) for name in names_in(plain(text))))
