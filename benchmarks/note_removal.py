"""Blanking each note that makes a claim `carried`, to see whether the claim stays so."""

from pathlib import Path
from types import SimpleNamespace

from harness import read_rows
from rapidfuzz import fuzz

from veracity_assets.documents.sentences import Span
from veracity_assets.engine.reports.published import Published
from veracity_assets.engine.views import queryable
from veracity_assets.jobs.worksheet.asking import CLAIM_FACTS
from veracity_assets.jobs.worksheet.checklist import checklist_of
from veracity_assets.jobs.worksheet.layout import Layout
from veracity_assets.jobs.worksheet.local_reader import read_pieces
from veracity_assets.jobs.worksheet.paragraphs import sentences
from veracity_assets.jobs.worksheet.reports.evaluation import paired
from veracity_assets.jobs.worksheet.scoring import CARRIED, with_calls
from veracity_assets.models.judges.local import LocalJudgeSettings
from veracity_assets.models.local import LocalModel
from veracity_assets.project.project import Project

REPLIES = {}


def ask(model: LocalModel, requests: list, _: object) -> list[bytes]:
    new = [request for request in dict.fromkeys(requests) if request not in REPLIES]
    REPLIES.update({new[x.index]: x.reply for some in new and model.answer(new) for x in some})
    return [REPLIES[request] for request in requests]


def notes_of(piece: dict, quotes: list[str], row: dict) -> list[Span]:
    """The sentences that the labels quote. Where they quote none, the note that was found."""
    if not quotes:
        return [Span(row["note_placement_start"], row["note_placement_end"])]
    text = piece["text"]
    return [
        span
        for paragraph in Layout(piece).paragraphs
        for span in sentences(text, paragraph)
        if len(span.of(text)) > 20
        and any(fuzz.partial_ratio(x, span.of(text)) > 92 for x in quotes)
    ]


def report_removals(folder: Path, dataset: str) -> None:
    project, labels = Project.load(folder), read_rows(folder / dataset / "gold.jsonl")
    checklist, published = checklist_of(project, dataset), Published(queryable(project))
    pieces = {row["piece_id"]: row for row in published.table("pieces", dataset).to_dicts()}
    gold = with_calls(published.table("stages.gold_rows", dataset), checklist.rules)
    texts = {name: piece["text"] for name, piece in pieces.items()}
    rows, cut = [], []
    for wanted, row in paired(gold, published.table("worksheet_rows", dataset), texts):
        if wanted and row and wanted["disclosure"] == row["disclosure"] == CARRIED:
            piece, text = pieces[row["piece_id"]], texts[row["piece_id"]]
            for start, end in notes_of(piece, labels[wanted["position"]].get("notes"), row):
                text = text[:start] + " " * (end - start) + text[end:]
            rows.append(row)
            cut.append(piece | {"text": text, "piece_id": str(len(cut))})
    settings = LocalJudgeSettings()
    embedder = LocalModel.find("embed", project.settings.search.embedding_model, folder)
    nli = LocalModel.find("entailment", settings.model, folder)
    asking = SimpleNamespace(ask=ask, calls=SimpleNamespace(ask=ask))
    waved = 0
    read = read_pieces(cut, checklist.wordings, embedder, nli, asking)
    for row, piece, claims in zip(rows, cut, read, strict=True):
        span = Span(row["start_char"], row["end_char"])
        same = (
            x for x in claims if x.span.overlaps(span) and x.claim_kind.value == row["claim_kind"]
        )
        after = with_calls(CLAIM_FACTS.frame(x.as_row(piece) for x in same), checklist.rules)
        for still in after.filter(disclosure=CARRIED).to_dicts()[:1]:
            waved += 1
            print(f"  {row['piece_id']}: {row['claim_label']} <- {still['note_placement_quote']}")
    print(f"{'waved through with its note cut':34}{waved:5} of {len(rows)}")
