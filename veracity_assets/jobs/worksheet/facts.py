"""The four facts that a judge reports about a claim, each with its supporting quotation."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import polars as pl

from veracity_assets.documents.places import BOXES, PAGE, place_of
from veracity_assets.documents.sentences import Span
from veracity_assets.jobs.worksheet.checklist import UNREAD
from veracity_assets.store.schema import INTEGER, NOT_NEGATIVE, TEXT, Column

FIRM, THIRD_PARTY, NOT_STATED = VOICES = ("firm", "third_party", "not_stated")
HERE, ELSEWHERE, NOWHERE = PLACEMENTS = ("in_this_block", "elsewhere_in_piece", "not_in_this_piece")
ENDED, FUTURE, NO_PERIOD = TIME_FRAMES = ("period_ended", "future_outcome", "no_period")
VALUES = {"asserted_by": VOICES, "note_placement": PLACEMENTS, "time_frame": TIME_FRAMES}
FACTS = ("claim_kind", *VALUES)
LONGEST_LABEL = 300
WITHHELD = "WITHHELD-"
"""The code prefix of a row that stands for a never-send section, which no judge read."""
UNREAD_PART = "UNREAD-"
"""Likewise for a page, picture or attachment whose words could not be read."""
NOTICE_ROW = "NOTICE-"
"""The code prefix of a row that stands for a notice, which the whole piece must carry."""
STANDS_FOR_UNREAD = pl.col("claim_code").str.contains(f"^(?:{WITHHELD}|{UNREAD_PART})")
IS_A_NOTICE = pl.col("claim_code").str.starts_with(NOTICE_ROW)

Piece = Mapping[str, Any]
"""A row of `pieces`."""


class Fact(NamedTuple):
    value: str = UNREAD
    span: Span | None = None
    """None where the fact is that something is absent."""


class Claim(NamedTuple):
    code: str | None
    """None in an ordinary piece, until its claims are numbered."""
    label: str
    span: Span
    claim_kind: Fact
    asserted_by: Fact = Fact()
    note_placement: Fact = Fact()
    time_frame: Fact = Fact()

    def as_row(self, piece: Piece) -> dict[str, Any]:
        row = {"piece_id": piece["piece_id"], "claim_code": self.code, "claim_label": self.label}
        row |= {"start_char": self.span.start, "end_char": self.span.end}
        for name in FACTS:
            row[name], span = getattr(self, name)
            row[f"{name}_quote"] = span and span.of(piece["text"])
            row[f"{name}_start"], row[f"{name}_end"] = span or (None, None)
        for prefix, span in {"": self.span, "note_": self.note_placement.span}.items():
            if span and span.end:
                row |= {prefix + k: x for k, x in place_of(piece["line_boxes"], span).items()}
        return row


def notice_row(name: str, must_say: str, placement: Fact) -> Claim:
    facts = Fact(name), Fact(FIRM), placement, Fact(NO_PERIOD)
    return Claim(NOTICE_ROW + name, must_say, Span(0, 0), *facts)


PIECE_ID = Column("piece_id", TEXT, "The file's path inside the dataset's input.")
CLAIM_CODE = Column(
    "claim_code", TEXT, "The claim's code in a coded extract. Otherwise `C-1`, `C-2` and so on."
)
OF_CLAIM = (
    PIECE_ID,
    CLAIM_CODE,
    Column("claim_label", TEXT, "The claim's `Summary:` in a coded extract. Otherwise its text."),
    Column("claim_kind", TEXT, "One of the checklist's kinds, a notice's name, or `unread`."),
    Column("asserted_by", TEXT, "Who makes the claim.", among=(*VOICES, UNREAD)),
    Column(
        "note_placement",
        TEXT,
        "Where the disclosure note that it needs appears.",
        among=(*PLACEMENTS, UNREAD),
    ),
    Column(
        "time_frame",
        TEXT,
        "The claim's period, relative to the piece's date.",
        among=(*TIME_FRAMES, UNREAD),
    ),
)
OF_SPANS = (
    Column("start_char", INTEGER, "Where it starts in the piece's text.", between=NOT_NEGATIVE),
    Column("end_char", INTEGER, "The offset just after its last character.", between=NOT_NEGATIVE),
    PAGE,
    BOXES,
    Column("note_page", INTEGER, "The page on which its note starts.", nullable=True),
    Column("note_boxes", BOXES.dtype, "The note's bounding boxes in a PDF.", nullable=True),
    *(
        column
        for name in FACTS
        for column in (
            Column(f"{name}_quote", TEXT, f"The quotation that `{name}` is based on.", True),
            Column(f"{name}_start", INTEGER, "The offset of that quotation.", True),
            Column(f"{name}_end", INTEGER, "The offset just after that quotation.", True),
        )
    ),
)
