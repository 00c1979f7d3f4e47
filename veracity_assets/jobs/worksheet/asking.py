"""Asking each judge to read each piece, and keeping the facts that they agree on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import polars as pl

from veracity_assets.documents.sentences import Span
from veracity_assets.jobs.worksheet import chat_reader
from veracity_assets.jobs.worksheet.checklist import Wordings
from veracity_assets.jobs.worksheet.facts import (
    FACTS,
    OF_CLAIM,
    OF_SPANS,
    PIECE_ID,
    UNREAD_PART,
    WITHHELD,
    Claim,
    Fact,
    Piece,
)
from veracity_assets.jobs.worksheet.local_reader import most_calls, read_pieces
from veracity_assets.models.calls import Asking, Calls, Counts
from veracity_assets.models.judge import Panel
from veracity_assets.models.local import Classifiers, LocalModel
from veracity_assets.models.question import Question
from veracity_assets.project.prompts import NoHeader, Prompt
from veracity_assets.search.language import foreign_language
from veracity_assets.store.schema import DATASET, INTEGER, TEXT, Column, Table

FAILED = "a model gave no answer; the next run asks again"
UNCUT = "it has no headings to cut it at, so no chat judge gets it unless `send_uncut` allows that"
UNREAD_SECTION = "A section on the never-send list"
SAMPLE_CHARS = 3000

JUDGE = Column("judge", TEXT, "The judge's name.")
CLAIM_FACTS = Table(
    "claim_facts",
    "One row per claim: the facts that the judges agree on.",
    key=("piece_id", "position"),
    columns=(
        DATASET,
        Column("position", INTEGER, "Its position in the piece, from 0."),
        *OF_CLAIM,
        *OF_SPANS,
    ),
)
READINGS = Table(
    "readings",
    "One row per piece and judge.",
    key=("piece_id", "judge"),
    columns=(DATASET, PIECE_ID, JUDGE, Column("cause", TEXT, "Why it has no answer.", True)),
)


class Reading(NamedTuple):
    """A piece, and what all of a dataset's pieces are read with."""

    piece: Piece
    wordings: Wordings
    embedder: LocalModel


def _classify(
    items: Sequence[Reading], models: Classifiers, asking: Asking
) -> list[list[Claim] | None]:
    if not items:
        return []
    _, wordings, embedder = items[0]
    return read_pieces([item.piece for item in items], wordings, embedder, models.direction, asking)


WORKSHEET = Question[Reading, list[Claim]](
    "worksheet",
    chat_reader.Worksheet,
    tokens=(2500, 900),
    request=lambda item: chat_reader.request(item.piece, item.wordings),
    read=lambda item, reply: chat_reader.claims_in(reply, item.piece, item.wordings),
    classify=_classify,
    classifier_calls=lambda item: most_calls(item.piece, item.wordings),
)


@dataclass(frozen=True)
class Readers:
    panel: Panel
    languages: dict[str, tuple[str, ...]]
    embedder: LocalModel
    prompt: Prompt[NoHeader]
    send_uncut: bool

    def refusal(self, name: str, piece: Piece) -> str | None:
        if piece["cause"]:
            return str(piece["cause"])
        if self.panel.judges[name].is_remote and not (piece["has_sections"] or self.send_uncut):
            return UNCUT
        if name not in self.languages:
            return None
        sample = " ".join(piece["text"].split())[:SAMPLE_CHARS]
        language = foreign_language(sample, self.languages[name])
        return language and f"the judge '{name}' does not read its language ({language})"


def read_facts(
    pieces: pl.DataFrame, wordings: Wordings, readers: Readers, calls: Calls
) -> tuple[pl.DataFrame, ...]:
    """A piece has rows only if every judge has read it."""
    every, readings = pieces.to_dicts(), []
    answers: dict[str, list[list[Claim]]] = {piece["piece_id"]: [] for piece in every}
    for name, judge in readers.panel.judges.items():
        causes = {piece["piece_id"]: readers.refusal(name, piece) for piece in every}
        asked = [piece for piece in every if not causes[piece["piece_id"]]]
        items = [Reading(piece, wordings, readers.embedder) for piece in asked]
        read = judge.answer(WORKSHEET, readers.prompt, items, calls)
        for piece, claims in zip(asked, read, strict=True):
            if claims is None:
                causes[piece["piece_id"]] = FAILED
            else:
                answers[piece["piece_id"]].append(claims)
        readings += [{"piece_id": k, "judge": name, "cause": cause} for k, cause in causes.items()]
    rows = (
        row
        for piece in every
        if len(answers[piece["piece_id"]]) == len(readers.panel.judges)
        for row in _rows(piece, answers[piece["piece_id"]])
    )
    return CLAIM_FACTS.frame(rows), READINGS.frame(readings)


def open_calls(
    pieces: pl.DataFrame, readings: pl.DataFrame, wordings: Wordings, readers: Readers
) -> Counts:
    """The most calls that the unanswered pieces can take."""
    waiting = readings.filter(cause=FAILED).select("piece_id", "judge").join(pieces, on="piece_id")
    counts: Counts = {}
    for name, judge in readers.panel.judges.items():
        items = [
            Reading(x, wordings, readers.embedder) for x in waiting.filter(judge=name).to_dicts()
        ]
        counts[name, WORKSHEET] = judge.most_calls(WORKSHEET, items)
    return counts


def _rows(piece: Piece, answers: Sequence[Sequence[Claim]]) -> Iterator[dict[str, Any]]:
    """A claim that any judge found gets a row, and so does each part that none could read."""
    groups: list[list[Claim]] = []
    for claims in answers:
        free = list(groups)
        for claim in claims:
            if same := next((group for group in free if _is_same(group[0], claim)), None):
                free.remove(same)
                same.append(claim)
            else:
                groups.append([claim])
    in_order = (
        groups if piece["is_coded"] else sorted(groups, key=lambda x: (bool(x[0].code), x[0].span))
    )
    for number, start in enumerate(piece["unread_starts"], 1):
        in_order.append([Claim(f"{WITHHELD}{number}", UNREAD_SECTION, Span(start, start), Fact())])
    for number, unread in enumerate(piece["unread"] or (), 1):
        label = f"Not read: {unread['part']} ({unread['cause']})"
        in_order.append([Claim(f"{UNREAD_PART}{number}", label, Span(0, 0), Fact())])
    for at, group in enumerate(in_order):
        agreed = {name: _agreed([getattr(x, name) for x in group]) for name in FACTS}
        claim = group[0]._replace(code=group[0].code or f"C-{at + 1}", **agreed)
        yield claim.as_row(piece) | {"position": at}


def _is_same(claim: Claim, other: Claim) -> bool:
    return claim.code == other.code if claim.code else claim.span.overlaps(other.span)


def _agreed(facts: Sequence[Fact]) -> Any:
    if len({fact.value for fact in facts}) == 1:
        return facts[0]
    return Fact(span=next((fact.span for fact in facts if fact.span), None))
