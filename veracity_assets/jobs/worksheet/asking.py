"""Asking each judge to read each piece, and keeping the facts that they agree on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from veracity_assets.documents.sentences import Span
from veracity_assets.jobs.worksheet.chat_reader import read_by_chat
from veracity_assets.jobs.worksheet.checklist import Wordings
from veracity_assets.jobs.worksheet.drafts import Piece
from veracity_assets.jobs.worksheet.facts import (
    FACTS,
    OF_CLAIM,
    OF_SPANS,
    PIECE_ID,
    WITHHELD,
    Claim,
    Fact,
)
from veracity_assets.jobs.worksheet.local_reader import LocalReader, most_calls
from veracity_assets.models.calls import Calls, Counts
from veracity_assets.models.local import LocalModel
from veracity_assets.models.registry import LocalJudge, Panel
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
    columns=(DATASET, Column("position", INTEGER, "In its piece, from 0."), *OF_CLAIM, *OF_SPANS),
)
READINGS = Table(
    "readings",
    "One row per piece and judge.",
    key=("piece_id", "judge"),
    columns=(DATASET, PIECE_ID, JUDGE, Column("cause", TEXT, "Why it has no answer.", True)),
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
        if name in self.panel.chat:
            return None if piece["has_sections"] or self.send_uncut else UNCUT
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
        own = [piece for piece in every if not causes[piece["piece_id"]]]
        if isinstance(judge, LocalJudge):
            reader = LocalReader(wordings, readers.embedder, judge.direction, calls)
            read = reader.read(own, name, readers.prompt.version)
        else:
            read = read_by_chat(own, wordings, judge, readers.prompt, calls)
        for piece, claims in zip(own, read, strict=True):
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
    pieces: pl.DataFrame, readings: pl.DataFrame, wordings: Wordings, panel: Panel
) -> Counts:
    """The built-in judge's, which wait for sentences to be embedded."""
    waiting = readings.filter(~pl.col("judge").is_in(list(panel.chat)), cause=FAILED)
    counts: Counts = {}
    for piece in waiting.join(pieces, on="piece_id").iter_rows(named=True):
        key = piece["judge"], "worksheet"
        counts[key] = counts.get(key, 0) + most_calls(piece, wordings)
    return counts


def _rows(piece: Piece, answers: Sequence[Sequence[Claim]]) -> Iterator[dict[str, Any]]:
    """A claim that any judge found gets a row, and so does each section that none could read."""
    groups: list[list[Claim]] = []
    for claims in answers:
        free = list(groups)
        for claim in claims:
            if same := next((group for group in free if _is_same(group[0], claim)), None):
                free.remove(same)
                same.append(claim)
            else:
                groups.append([claim])
    in_order = groups if piece["is_coded"] else sorted(groups, key=lambda group: group[0].span)
    for number, start in enumerate(piece["unread_starts"], 1):
        in_order.append([Claim(f"{WITHHELD}{number}", UNREAD_SECTION, Span(start, start), Fact())])
    for at, group in enumerate(in_order):
        agreed = {name: _agreed([getattr(one, name) for one in group]) for name in FACTS}
        claim = group[0]._replace(code=group[0].code or f"C-{at + 1}", **agreed)
        yield claim.as_row(piece["text"]) | {"piece_id": piece["piece_id"], "position": at}


def _is_same(one: Claim, other: Claim) -> bool:
    return one.code == other.code if one.code else one.span.overlaps(other.span)


def _agreed(facts: Sequence[Fact]) -> Any:
    if len({fact.value for fact in facts}) == 1:
        return facts[0]
    return Fact(span=next((fact.span for fact in facts if fact.span), None))
