"""Applying the review log to the facts that the judges read. No model is called."""

from collections.abc import Sequence
from datetime import UTC

import polars as pl

from veracity_assets.documents.sentences import Span
from veracity_assets.jobs.worksheet.asking import CLAIM_FACTS
from veracity_assets.jobs.worksheet.bindings import binding, by_binding, note_place, occurrences
from veracity_assets.jobs.worksheet.checklist import UNREAD, Wordings
from veracity_assets.jobs.worksheet.facts import (
    ELSEWHERE,
    FACTS,
    FIRM,
    HERE,
    NOWHERE,
    PIECE_ID,
    PLACEMENTS,
    Claim,
    Fact,
    Piece,
)
from veracity_assets.jobs.worksheet.review_log import (
    ADDED,
    SUBJECTS,
    Change,
    NoteBinding,
    RowReview,
    standing,
)
from veracity_assets.store.schema import DATASET, INTEGER, TEXT, Column, Table
from veracity_assets.store.snapshots import Json

ADDED_ROW = "ADDED-"
IN_FORCE, LAPSED, DISPUTED = STATUSES = ("in_force", "lapsed", "disputed")

NOT_READ = "The piece was not read."
CLAIM_CHANGED = "No row has the claim's words now, or they are repeated more or less often."
KIND_GONE = "The checklist no longer has this kind."
OTHER_NOTE_WANTED = "The claim now needs another note."
NOTE_GONE = "The note's words are gone."
NOTE_MOVED = "The note has moved, or the text around it has changed."
NOTE_NEW = "The piece was edited, and the judge has found a new note."
CONTRADICTS = "Another reviewer had decided otherwise."

WORKSHEET_REVIEWS = Table(
    "worksheet_reviews",
    "One row per reviewer's change and piece that it applies to, unless undone or replaced.",
    key=("piece_id", "number"),
    public=True,
    columns=(
        DATASET,
        PIECE_ID,
        Column("number", INTEGER, "Its order among the piece's changes, from 0."),
        Column(
            "review_id",
            TEXT,
            "The id of its line in the review log. One line may make several changes.",
        ),
        Column("claim_code", TEXT, "The row's current code. Null if the claim is gone.", True),
        Column("claim_label", TEXT, "The claim's text when it was reviewed.", nullable=True),
        Column(
            "subject", TEXT, "The fact that was corrected, or the kind of change.", among=SUBJECTS
        ),
        Column("read_as", TEXT, "The fact as the judges read it.", nullable=True),
        Column("value", TEXT, "The fact as corrected, or an added claim's kind.", nullable=True),
        Column("reason", TEXT, "The reviewer's reason, or the comment."),
        Column("reviewer", TEXT, "Who made the change."),
        Column("reviewed_at", TEXT, "When, in ISO 8601 and UTC."),
        Column("made_on", TEXT, "The `piece_id` that was reviewed, which may be another version."),
        Column("status", TEXT, "Only a change that is `in_force` counts.", among=STATUSES),
        Column("cause", TEXT, "Why it is not in force.", nullable=True),
    ),
)
CORRECTED_FACTS = Table(
    "corrected_facts",
    "One row per claim that a reviewer corrected or added. It replaces that of `claim_facts`.",
    key=CLAIM_FACTS.key,
    columns=CLAIM_FACTS.columns,
)


def apply_reviews(
    facts: pl.DataFrame,
    readings: pl.DataFrame,
    pieces: pl.DataFrame,
    log: Sequence[RowReview],
    wordings: Wordings,
) -> tuple[pl.DataFrame, ...]:
    is_named = pl.col("piece_id").is_in([line.piece_id for line in log])
    is_named |= pl.col("piece_ref").is_in([line.piece_ref for line in log if line.piece_ref])
    reviews, corrected = [], []
    for piece in pieces.filter(is_named).iter_rows(named=True):
        reviewed = ReviewedPiece(piece, facts, readings, log, wordings)
        reviews += reviewed.reviews
        corrected += [row for key, row in reviewed.rows.items() if row != reviewed.read.get(key)]
    return WORKSHEET_REVIEWS.frame(reviews), CORRECTED_FACTS.frame(corrected)


class ReviewedPiece:
    """`read` has the judges' rows by binding, and `rows` the reviewed ones, dismissed or not."""

    def __init__(
        self,
        piece: Piece,
        facts: pl.DataFrame,
        readings: pl.DataFrame,
        log: Sequence[RowReview],
        wordings: Wordings,
    ) -> None:
        self.piece, self.wordings = piece, wordings
        piece_id, piece_ref = piece["piece_id"], piece["piece_ref"]
        self.is_read = readings.filter(piece_id=piece_id)["cause"].is_null().all()
        self.read = by_binding(piece, facts.filter(piece_id=piece_id).sort("position").to_dicts())
        self.rows = {key: dict(row) for key, row in self.read.items()}
        self._adds = [x for x in log if x.action == "add" and x.is_about(piece_id, piece_ref)]
        self.changes = standing(log, piece_id, piece_ref)
        in_order = sorted(self.changes, key=lambda change: SUBJECTS.index(change.subject))
        causes = {change: self._apply(change) for change in in_order}
        self.reviews = [self._record(x, causes[x], at) for at, x in enumerate(self.changes)]

    def must_say(self, kind: str) -> str | None:
        content = self.wordings.notes.get(self.wordings.item_of.get(kind, kind))
        return content.must_say if content else None

    def bind_note(self, key: str, row: Json, placement: str, note: Span | None) -> NoteBinding:
        text = self.piece["text"]
        return NoteBinding(
            must_say=binding(self.must_say(row["claim_kind"]) or ""),
            text=binding(text),
            overruled=_note_binding(self.read.get(key, row)),
            words=note and note.of(text),
            place=note and note_place(self.piece, row, note, placement),
        )

    def new_row(self, span: Span, kind: str, code: str) -> Json:
        label = " ".join(span.of(self.piece["text"]).split())
        claim = Claim(code, label, span, Fact(kind, span), Fact(FIRM), self._unread_note(kind))
        row = claim.as_row(self.piece) | {"position": len(self.rows)}
        return dict.fromkeys(CLAIM_FACTS.names) | row

    def _apply(self, change: Change) -> str | None:
        """Returns why it is not in force, if it is not."""
        line, subject, value = change.line, change.subject, change.value or ""
        if change.is_disputed or not self.is_read:
            return CONTRADICTS if change.is_disputed else NOT_READ
        if subject in (ADDED, "claim_kind") and value not in self.wordings.kinds:
            return KIND_GONE
        if subject == ADDED and line.binding not in self.rows:
            for span in occurrences(line.claim_label, self.piece["text"])[:1]:
                code = f"{ADDED_ROW}{self._adds.index(line) + 1}"
                self.rows[line.binding] = self.new_row(span, value, code)
        if not (row := self.rows.get(line.binding)):
            return CLAIM_CHANGED
        if subject in (ADDED, "claim_kind"):
            if row["claim_kind"] != value:  # the judge looked for the other kind's note
                row["claim_kind"] = value
                self._set(row, "note_placement", self._unread_note(value))
        elif subject == "note_placement" and line.note:
            return self._place_note(row, value, line.note)
        elif subject in FACTS:
            self._set(row, subject, Fact(value))
        return None

    def _place_note(self, row: Json, placement: str, then: NoteBinding) -> str | None:
        text, read_as = self.piece["text"], row["note_placement"]
        if then.must_say != binding(self.must_say(row["claim_kind"]) or ""):
            return OTHER_NOTE_WANTED
        is_found, is_overruled = read_as in (HERE, ELSEWHERE), then.overruled == _note_binding(row)
        if placement == NOWHERE:
            if is_found and not is_overruled and then.text != binding(text):
                return NOTE_NEW
            self._set(row, "note_placement", Fact(NOWHERE))
            return None
        for span in (spans := occurrences(then.words or "", text)):
            if note_place(self.piece, row, span, placement) == then.place:
                self._set(row, "note_placement", Fact(placement, span))
                return None
        if is_found and is_overruled and PLACEMENTS.index(read_as) <= PLACEMENTS.index(placement):
            self._set(row, "note_placement", Fact())  # or the judge's mistake would hide a gap
        return NOTE_MOVED if spans else NOTE_GONE

    def _unread_note(self, kind: str) -> Fact:
        return Fact(UNREAD if self.must_say(kind) else NOWHERE)

    def _set(self, row: Json, name: str, fact: Fact) -> None:
        stated = Claim(None, "", Span(0, 0), *[fact] * len(FACTS)).as_row(self.piece)
        prefix = "note_" if name == "note_placement" else name
        row |= {column: stated.get(column) for column in row if column.startswith(prefix)}

    def _record(self, change: Change, cause: str | None, number: int) -> Json:
        line, row = change.line, self.rows.get(change.line.binding)
        may_be_withheld = not row and (self.piece["unread_starts"] or not self.piece["text"])
        return {
            "piece_id": self.piece["piece_id"],
            "number": number,
            "claim_code": row and row["claim_code"],
            "claim_label": None if may_be_withheld else line.claim_label,
            "read_as": self.read.get(line.binding, {}).get(change.subject),
            "status": DISPUTED if change.is_disputed else LAPSED if cause else IN_FORCE,
            "cause": cause,
        } | as_record(change)


def as_record(change: Change) -> Json:
    """The columns of `worksheet_reviews` that come from the log alone."""
    line = change.line
    return {
        "review_id": line.review_id,
        "subject": change.subject,
        "value": change.value,
        "reason": line.reason,
        "reviewer": line.reviewer,
        "reviewed_at": line.at.astimezone(UTC).isoformat()[:19],
        "made_on": line.piece_id,
    }


def _note_binding(row: Json) -> str:
    return binding(row["note_placement_quote"] or "")
