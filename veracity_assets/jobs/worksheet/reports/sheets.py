"""The worksheets for a reviewer, with the pieces and claims that need most work first."""

from collections import defaultdict

import polars as pl

from veracity_assets.engine.reports.ordering import natural_order
from veracity_assets.engine.reports.published import Published
from veracity_assets.errors import NotFound, suggest
from veracity_assets.jobs.worksheet.checklist import UNREAD, Rule
from veracity_assets.jobs.worksheet.extracts import Extract
from veracity_assets.jobs.worksheet.facts import (
    ELSEWHERE,
    FACTS,
    HERE,
    IS_A_NOTICE,
    NOT_STATED,
    NOTICE_ROW,
    NOWHERE,
    THIRD_PARTY,
    UNREAD_PART,
    WITHHELD,
)
from veracity_assets.jobs.worksheet.paragraphs import plain
from veracity_assets.jobs.worksheet.review_log import what_changed
from veracity_assets.jobs.worksheet.scoring import (
    DISCLAIMER,
    DISCLOSURES,
    NOT_CARRIED,
    NOTICE,
    OPEN,
)
from veracity_assets.jobs.worksheet.snapshots import WorksheetSnapshot
from veracity_assets.store.snapshots import Json

WANTED = {
    "adjacent": "with the claim",
    "same_page": "on the claim's page",
    "anywhere": "anywhere in the piece",
}
OF_A_NOTICE = {
    NOWHERE: "This notice is missing from the piece.",
    UNREAD: "Whether the piece has this whole notice could not be settled.",
}
WHY_NO_ROW = {
    "review_notes": "A review note withdraws it.",
    "house_style_specimen": "It is a house style specimen.",
    "carried_from_the_previous_version": "It is carried from the previous version.",
}
LONGEST_QUOTE = 1000


def worksheets(published: Published, dataset: str, piece: str | None = None) -> Json:
    """`piece` is one piece's id or reference."""
    snapshot = WorksheetSnapshot(published.folder(dataset))
    rules = snapshot.manifest.rules
    texts = published.table("pieces", dataset).select("piece_id", "text", "is_coded", "withheld")
    joined = published.table("worksheets", dataset).join(texts, on="piece_id")
    by_id = joined.sort(natural_order("piece_id"))
    sheets = by_id.sort("status", "gaps", descending=True, maintain_order=True).to_dicts()
    if piece is not None:
        known = [sheet[key] for sheet in sheets for key in ("piece_id", "piece_ref") if sheet[key]]
        if not (sheets := [x for x in sheets if piece in (x["piece_id"], x["piece_ref"])]):
            raise NotFound(f"'{dataset}' has no piece '{piece}'. {suggest(piece, known)}")
    order = pl.col("disclosure").cast(pl.Enum(DISCLOSURES)), ~IS_A_NOTICE, "position"
    rows = _by_piece(published.table("worksheet_rows", dataset).sort(order))
    reviews = _by_piece(published.table("worksheet_reviews", dataset).sort("number"))
    for sheet in sheets:
        text, sheet["reviews"] = sheet.pop("text"), reviews[sheet["piece_id"]]
        sheet["rows"] = [
            _row(row, text, rules.by_kind.get(row["claim_kind"]), sheet["reviews"])
            for row in rows[sheet["piece_id"]]
        ]
        missing = (x for x in sheet["rows"] if x["is_notice"] and x["disclosure"] == NOT_CARRIED)
        sheet["missing_notices"] = [row["claim_kind"] for row in missing]
        sheet["codes_without_rows"] = _without_rows(text, sheet) if sheet.pop("is_coded") else []
    about = {"dataset": dataset, "snapshot_id": snapshot.id, "checklist": rules.name}
    return about | {"notice": f"{NOTICE} {DISCLAIMER}", "worksheets": sheets}


def reviews_without_rows(sheet: Json) -> list[Json]:
    """Those of dismissed rows, and of claims that are gone."""
    codes = {row["claim_code"] for row in sheet["rows"]}
    return [review for review in sheet["reviews"] if review["claim_code"] not in codes]


def note_boxes(row: Json) -> list[Json]:
    return row["note_boxes"] or [] if row["note_placement"] in (HERE, ELSEWHERE) else []


def requirement(row: Json) -> str:
    """What the note must say, if that is still wanted, and the source that the checklist cites."""
    is_wanted = (
        row["must_say"] and row["disclosure"] in (NOT_CARRIED, OPEN) and not row["is_notice"]
    )
    must_say = f"It must say: {row['must_say'].rstrip('.')}." if is_wanted else ""
    return f"{must_say} Cites: {row['cites']}".strip() if row["cites"] else must_say


def in_words(review: Json) -> str:
    """Such as `ana set time_frame to no_period, from period_ended (2026-05-12): It has no date.`"""
    did = what_changed(review["subject"], review["value"])
    did += f", from {review['read_as']}" if review.get("read_as") else ""
    where = "" if review["made_on"] == review["piece_id"] else f", on {review['made_on']}"
    lapsed = f"Not in force. {review['cause']} " if review.get("cause") else ""
    when = f"{review['reviewed_at'][:10]}{where}, review {review['review_id']}"
    return f"{lapsed}{review['reviewer']} {did} ({when}): {review['reason']}"


def _by_piece(table: pl.DataFrame) -> dict[str, list[Json]]:
    rows = defaultdict(list)
    for row in table.iter_rows(named=True):
        rows[row["piece_id"]].append(row)
    return rows


def _row(row: Json, text: str, rule: Rule | None, reviews: list[Json]) -> Json:
    quotes = {f"{name}_quote": row[f"{name}_quote"] for name in FACTS}
    return (
        row
        | {name: quote and plain(quote) for name, quote in quotes.items()}
        | {
            "words": plain(text[row["start_char"] : row["end_char"]].replace("\n\n", " ")),
            "is_notice": row["claim_code"].startswith(NOTICE_ROW),
            "note_must_stand": rule and rule.note,
            "must_say": rule and rule.must_say,
            "cites": rule and rule.cites,
            "reason": _reason(row, rule),
            "reviews": [x for x in reviews if x["claim_code"] == row["claim_code"]],
        }
    )


def _without_rows(text: str, sheet: Json) -> list[Json]:
    codes = {row["claim_code"] for row in sheet["rows"]}
    return [
        {
            "claim_code": code,
            "section": part,
            "reason": WHY_NO_ROW[part],
            "quote": plain(text[span.start : min(span.end, span.start + LONGEST_QUOTE)]),
        }
        for code, (part, span) in Extract(text).decoys().items()
        if code not in codes
    ]


def _reason(row: Json, rule: Rule | None) -> str:
    """The first rule that fits, in words."""
    voice = None if rule and rule.any_voice else row["asserted_by"]
    if row["claim_code"].startswith((WITHHELD, UNREAD_PART)):
        return "No judge read it. Check any claim in it by hand."
    if row["claim_code"].startswith(NOTICE_ROW):
        return OF_A_NOTICE.get(row["note_placement"], "The piece has this notice.")
    if voice == THIRD_PARTY:
        return "It is reported as an outside source's."
    if row["claim_kind"] == UNREAD:
        return "Its kind could not be settled."
    if not rule:
        return "The checklist has no item for its kind."
    if voice == NOT_STATED:
        return "Its block attributes it to nobody."
    if voice == UNREAD:
        return "Whose claim it is could not be settled."
    whoever = rule.any_voice and row["asserted_by"] in (THIRD_PARTY, NOT_STATED)
    return _of_note(row, rule) + " It is wanted whoever makes the claim." * whoever


def _of_note(row: Json, rule: Rule) -> str:
    note, wanted, placement = f"{rule.item} note", WANTED[rule.note], row["note_placement"]
    if placement == ELSEWHERE and rule.note == "same_page":
        if not (row["page"] and row["note_page"]):
            return f"The {note} stands elsewhere. It is wanted {wanted}, and pages are not known."
        if row["page"] == row["note_page"]:
            return f"The {note} stands {wanted}."
        return f"The {note} stands on page {row['note_page']}, and is wanted {wanted}."
    if placement == UNREAD and {"claim_kind", "added"} & {*(row["changed"] or ())}:
        return f"A reviewer gave its kind, and has yet to say where the {note} stands."
    return {
        HERE: f"The {note} stands in its block.",
        ELSEWHERE: f"The {note} stands elsewhere, and is wanted {wanted}.",
        UNREAD: f"Whether it has the whole {note} could not be settled.",
    }.get(placement, f"No {note} was found. One is wanted {wanted}.")
