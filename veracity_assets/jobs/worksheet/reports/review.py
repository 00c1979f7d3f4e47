"""What waits for a reviewer, and making a line of the review log from what they state."""

from collections.abc import Sequence
from datetime import UTC, datetime

import polars as pl

from veracity_assets.documents.sentences import Span
from veracity_assets.engine.reports.published import Published
from veracity_assets.errors import NotFound, VeracityError, suggest
from veracity_assets.hashing import digest
from veracity_assets.jobs.worksheet.bindings import binding, occurrences, span_of
from veracity_assets.jobs.worksheet.checklist import checklist_of
from veracity_assets.jobs.worksheet.facts import (
    ELSEWHERE,
    FACTS,
    HERE,
    NOTICE_ROW,
    UNREAD_PART,
    WITHHELD,
)
from veracity_assets.jobs.worksheet.review_log import DISMISSED, Change, RowReview, standing
from veracity_assets.jobs.worksheet.reviews import IN_FORCE, ReviewedPiece, as_record
from veracity_assets.jobs.worksheet.scoring import NOT_CARRIED, OPEN
from veracity_assets.project.project import Project
from veracity_assets.project.validation import validate
from veracity_assets.store.logs import read_log, reviews_of
from veracity_assets.store.snapshots import Json

PIECE_GONE = "The piece has left the input."
TAKES = {
    "correct": {"claim_code", *FACTS, "note"},
    "add": {"quote", *FACTS, "note"},
    "dismiss": {"claim_code"},
    "annotate": {"claim_code"},
    "undo_row": {"claim_code", "review_id"},
}
ALWAYS = {"action", "piece_id", "reason", "reviewer", "overrules"}
MOST_CHARS = 10_000
WAITING = pl.Schema(
    dict.fromkeys(("piece_id", "claim_code", "claim_label", "disclosure", "why"), pl.String())
    | dict.fromkeys(("review_id", "subject", "value", "reason"), pl.String())
    | dict.fromkeys(("reviewer", "reviewed_at", "made_on"), pl.String())
    | {"position": pl.Int64(), "must_say": pl.String(), "is_notice": pl.Boolean()}
)


def waiting(project: Project, report: Json) -> pl.DataFrame:
    """Reviews that are not in force, then the gaps and open rows that nobody has reviewed.

    `report` has the dataset's worksheets. What the log has settled since is left out.
    """
    log, sheets = reviews_of(project, report["dataset"], RowReview), report["worksheets"]
    lapsed, rows, shown = [], [], set()
    for sheet in sheets:
        changes = standing(log, sheet["piece_id"], sheet["piece_ref"])
        stands = {change.line.review_id for change in changes}
        applied = {review["review_id"] for review in sheet["reviews"]}
        pending = {x.line.claim_code for x in changes if x.line.review_id not in applied}
        shown |= stands | applied
        lapsed += [
            review | {"why": review["cause"]}
            for review in sheet["reviews"]
            if review["status"] != IN_FORCE and review["review_id"] in stands
        ]
        rows += [
            row | {"why": row["reason"], "reason": None}
            for row in sheet["rows"]
            if row["disclosure"] == NOT_CARRIED or (row["disclosure"] == OPEN and _is_unread(row))
            if not row["reviewers"] and row["claim_code"] not in pending
        ]
    own = read_log(project.review_log(report["dataset"]), RowReview)
    gone = {line.piece_id for line in own} - {sheet["piece_id"] for sheet in sheets}
    lapsed += [
        as_record(change) | {"piece_id": piece_id, "why": PIECE_GONE}
        for piece_id in sorted(gone)
        for change in standing(own, piece_id, None)
        if change.line.review_id not in shown
    ]
    return pl.DataFrame([*lapsed, *rows], schema=WAITING)


def _is_unread(row: Json) -> bool:
    return "unread" in (row["claim_kind"], row["asserted_by"], row["note_placement"])


def propose(project: Project, published: Published, dataset: str, stated: Json) -> RowReview:
    """Checked against the piece as it was last read, and the log as it is now."""
    action, piece_id = stated["action"], stated["piece_id"]
    if stray := stated.keys() - ALWAYS - TAKES[action]:
        raise VeracityError(f"`{min(stray)}` does not go with the action '{action}'.")
    if long := [name for name in ("quote", "note") if len(stated.get(name, "")) > MOST_CHARS]:
        raise VeracityError(f"The {long[0]} has over {MOST_CHARS:,} characters, the limit.")
    log = reviews_of(project, dataset, RowReview)
    pieces, facts, readings = (
        published.table(view, dataset, piece_id=piece_id)
        for view in ("pieces", "stages.claim_facts", "stages.readings")
    )
    if pieces.height:
        wordings = checklist_of(project, dataset).wordings
        piece = ReviewedPiece(pieces.row(0, named=True), facts, readings, log, wordings)
        about = _undo(piece, stated) if action == "undo_row" else _about_a_row(piece, stated)
        ref = piece.piece["piece_ref"]
        alike = published.table("worksheets", dataset, piece_ref=ref)["piece_id"]
        about |= {"piece_ref": ref, "namesakes": sorted(set(alike) - {piece_id}) or None}
    elif action == "undo_row" and (changes := standing(log, piece_id, None)):
        about = {"undoes": _undone(changes, stated.get("review_id", ""))}
    else:
        raise NotFound(f"'{dataset}' has no such piece.")
    at = datetime.now(UTC)
    fields = {name: value for name, value in stated.items() if name in (*ALWAYS, *FACTS)}
    review_id = digest([at.isoformat(), stated["reviewer"], piece_id])[:10]
    return validate(RowReview, fields | about | {"at": at, "review_id": review_id}, "")


def _undo(piece: ReviewedPiece, stated: Json) -> Json:
    if ("review_id" in stated) == ("claim_code" in stated):
        raise VeracityError("To undo, name either a row or one review's id.")
    if "review_id" in stated:
        return {"undoes": _undone(piece.changes, stated["review_id"])}
    key, row = _row(piece, stated)
    if not (ids := [x.line.review_id for x in piece.changes if x.line.binding == key]):
        raise VeracityError(f"{row['claim_code']} has no review to undo.")
    return {"claim_code": row["claim_code"], "undoes": list(dict.fromkeys(ids))}


def _undone(changes: Sequence[Change], review_id: str) -> list[str]:
    """Undoing an addition also undoes the later reviews of that row."""
    lines = {change.line.review_id: change.line for change in changes}
    if not (line := lines.get(review_id)):
        raise NotFound(
            f"The piece has no review '{review_id}' to undo. {suggest(review_id, lines)}"
        )
    if line.action != "add":
        return [review_id]
    return [name for name, other in lines.items() if other.binding == line.binding]


def _about_a_row(piece: ReviewedPiece, stated: Json) -> Json:
    action, kind, kinds = stated["action"], stated.get("claim_kind"), piece.wordings.kinds
    if not piece.is_read:
        raise VeracityError("The piece was not read, so it has no rows to review.")
    if kind is not None and kind not in kinds:
        raise VeracityError(f"The checklist has no kind '{kind}'. {suggest(kind, kinds)}")
    key, row = _added(piece, stated) if action == "add" else _row(piece, stated)
    code, facts = row["claim_code"], stated.keys() & set(FACTS)
    placement = stated.get("note_placement")
    if "note" in stated and placement not in (HERE, ELSEWHERE):
        raise VeracityError("The note's words go with a placement in this block or elsewhere.")
    if action == "correct" and not facts:
        raise VeracityError("A correction needs a new value for at least one fact.")
    if code.startswith((WITHHELD, UNREAD_PART)) and action != "annotate":
        raise VeracityError("A part that no judge read takes only a comment.")
    if code.startswith(NOTICE_ROW) and (facts - {"note_placement"} or placement == HERE):
        raise VeracityError("A notice is either elsewhere in the piece or not in it.")
    if any((x["claim_code"], x["subject"]) == (code, DISMISSED) for x in piece.reviews):
        raise VeracityError(f"{code} was dismissed. Undo that first.")
    about = {"claim_code": code or None, "binding": key, "claim_label": row["claim_label"]}
    if placement:
        if kind and kind != row["claim_kind"]:
            row = row | {"claim_kind": kind, "note_placement_quote": None}
        if not piece.must_say(row["claim_kind"]):
            raise VeracityError("The checklist wants no note for this kind. Correct the kind too.")
        note = _note(piece, row, stated) if placement in (HERE, ELSEWHERE) else None
        about["note"] = piece.bind_note(key, row, placement, note)
    return about


def _row(piece: ReviewedPiece, stated: Json) -> tuple[str, Json]:
    keys = {row["claim_code"].casefold(): key for key, row in piece.rows.items()}
    codes = [row["claim_code"] for row in piece.rows.values()]
    if not (code := stated.get("claim_code")):
        raise VeracityError(f"Name the row by its code. {suggest('', codes)}")
    if not (key := keys.get(code.casefold())):
        raise NotFound(f"The piece has no row '{code}'. {suggest(code, codes)}")
    return key, piece.rows[key]


def _added(piece: ReviewedPiece, stated: Json) -> tuple[str, Json]:
    if not {"quote", "claim_kind"} <= stated.keys():
        raise VeracityError("An added claim needs its words and its kind.")
    span, *others = _quoted(piece, stated["quote"])
    if others:
        raise VeracityError("The piece has those words more than once. Quote more of them.")
    if row := piece.rows.get(key := binding(span.of(piece.piece["text"]))):
        raise VeracityError(f"{row['claim_code']} already has those words.")
    return key, piece.new_row(span, stated["claim_kind"], "")


def _note(piece: ReviewedPiece, row: Json, stated: Json) -> Span:
    """The occurrence nearest to the claim. By default the words are those of the row's note."""
    if not (words := stated.get("note") or row["note_placement_quote"]):
        raise VeracityError("No note was found for this row, so quote the note's words.")
    claim = span_of(row)
    return min(_quoted(piece, words), key=lambda x: max(x.start - claim.end, claim.start - x.end))


def _quoted(piece: ReviewedPiece, words: str) -> list[Span]:
    if not (spans := occurrences(words, piece.piece["text"])):
        raise VeracityError(f"The piece's text does not have these words: {words:.200}")
    return spans
