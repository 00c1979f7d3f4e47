"""The worksheets for a reviewer, with the pieces and claims that need most work first."""

import polars as pl

from veracity_assets.engine.reports.published import Published
from veracity_assets.errors import NotFound, suggest
from veracity_assets.jobs.worksheet.checklist import UNREAD, Rule
from veracity_assets.jobs.worksheet.facts import (
    ELSEWHERE,
    FACTS,
    HERE,
    NOT_STATED,
    THIRD_PARTY,
    UNREAD_PART,
    WITHHELD,
)
from veracity_assets.jobs.worksheet.paragraphs import plain
from veracity_assets.jobs.worksheet.scoring import DISCLAIMER, DISCLOSURES, NOTICE
from veracity_assets.jobs.worksheet.snapshots import WorksheetSnapshot
from veracity_assets.store.snapshots import Json


def worksheets(published: Published, dataset: str, piece: str | None = None) -> Json:
    """`piece` is one piece's id or reference."""
    snapshot = WorksheetSnapshot(published.folder(dataset))
    rules = snapshot.manifest.rules
    texts = published.table("pieces", dataset).select("piece_id", "text", "withheld")
    joined = published.table("worksheets", dataset).join(texts, on="piece_id")
    sheets = joined.sort("status", "gaps", "piece_id", descending=[True, True, False]).to_dicts()
    if piece is not None:
        known = [sheet[key] for sheet in sheets for key in ("piece_id", "piece_ref") if sheet[key]]
        if not (
            sheets := [
                sheet for sheet in sheets if piece in (sheet["piece_id"], sheet["piece_ref"])
            ]
        ):
            raise NotFound(f"'{dataset}' has no piece '{piece}'. {suggest(piece, known)}")
    rows = published.table("worksheet_rows", dataset)
    in_order = rows.sort(pl.col("disclosure").cast(pl.Enum(DISCLOSURES)), "position")
    by_piece = in_order.partition_by("piece_id", as_dict=True)
    for sheet in sheets:
        text, piece_rows = sheet.pop("text"), by_piece.get((sheet["piece_id"],), rows.clear())
        claims = piece_rows.to_dicts()
        sheet["rows"] = [_row(row, text, rules.by_kind.get(row["claim_kind"])) for row in claims]
    about = {"dataset": dataset, "snapshot_id": snapshot.id, "checklist": rules.name}
    return about | {"notice": f"{NOTICE} {DISCLAIMER}", "worksheets": sheets}


def _row(row: Json, text: str, rule: Rule | None) -> Json:
    quotes = {f"{name}_quote": row[f"{name}_quote"] for name in FACTS}
    return (
        {"page": None}
        | row
        | {name: quote and plain(quote) for name, quote in quotes.items()}
        | {
            "words": plain(text[row["start_char"] : row["end_char"]].replace("\n\n", " ")),
            "note_must_stand": rule and rule.note,
            "must_say": rule and rule.must_say,
            "reason": _reason(row, rule),
        }
    )


def _reason(row: Json, rule: Rule | None) -> str:
    """The first rule that fits, in words."""
    if row["claim_code"].startswith((WITHHELD, UNREAD_PART)):
        return "No judge read it. Check any claim in it by hand."
    if row["asserted_by"] == THIRD_PARTY:
        return "It is reported as an outside source's."
    if row["claim_kind"] == UNREAD:
        return "Its kind could not be settled."
    if not rule:
        return "The checklist has no item for its kind."
    if row["asserted_by"] == NOT_STATED:
        return "Its block attributes it to nobody."
    if row["asserted_by"] == UNREAD:
        return "Whose claim it is could not be settled."
    wanted = "with the claim" if rule.note == "adjacent" else "anywhere in the piece"
    return {
        HERE: f"The {rule.item} note stands in its block.",
        ELSEWHERE: f"The {rule.item} note stands elsewhere, and is wanted {wanted}.",
        UNREAD: f"Whether it has the whole {rule.item} note could not be settled.",
    }.get(row["note_placement"], f"No {rule.item} note was found. One is wanted {wanted}.")
