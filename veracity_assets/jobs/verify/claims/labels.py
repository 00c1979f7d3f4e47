"""Gold labels in their usual spellings, and SciFact's labelled evidence."""

import json
from collections.abc import Mapping

from veracity_assets.documents.records import Spellings
from veracity_assets.documents.rows import Row
from veracity_assets.jobs.verify.claims.claim_reviews import RATING, SHARE

SPELLINGS = {
    "supported": "supported, support, supports, true, mostly true, leans supported, yes, 1, "
    "correct, accurate, entailment, entails",
    "refuted": "refuted, refute, refutes, false, mostly false, leans refuted, no, 0, "
    "incorrect, inaccurate, contradict, contradicts, contradicted, contradiction",
    "neither": "neither, not enough info, not enough information, not enough evidence, nei, "
    "noinfo, no info, neutral, disputed, mixed, mixture, half true, conflicting, unclear, "
    "unknown, unproven, unverifiable, unverified, insufficient evidence, not checkable",
}
LABELS = tuple(SPELLINGS)
OF_FACT_CHECKERS = {
    "supported": "vrai, plutôt vrai, verdadero, verdadeiro, vero, wahr, richtig, stimmt",
    "refuted": "pants on fire, fake, fake news, hoax, fabricated, untrue, not true, wrong, "
    "four pinocchios, faux, plutôt faux, falso, falsch",
    "neither": "misleading, missing context, lacks context, partly false, partly true, outdated, "
    "unsupported, no evidence, contested definition, trompeur, engañoso, enganoso, irreführend",
}
DOCUMENT_LABELS = {"supporting_doc_ids": "supported", "refuting_doc_ids": "refuted"}


class Labels:
    def __init__(self, given: Mapping[str, str]) -> None:
        self._spellings = Spellings(SPELLINGS, given)
        self._ratings = Spellings(OF_FACT_CHECKERS, {})

    def of(self, row: Row) -> str | None:
        if written := row.text("label"):
            return self._spellings.read(row, written)
        if isinstance(ratings := row.cells.get(RATING), list) and SHARE in row.cells:
            rated = set(map(self._rated, ratings, row.cells[SHARE])) - {None}
            return "neither" if len(rated) > 1 else next(iter(rated), None)
        if (evidence := labelled_evidence(row)) is None:
            return None
        sides = {
            self._spellings.read(row, label) for labels in evidence.values() for label in labels
        }
        return sides.pop() if len(sides) == 1 else "neither"

    def of_documents(self, row: Row) -> dict[str, list[str] | None]:
        """The documents labelled for the claim, and against it. None where none were labelled."""
        evidence = labelled_evidence(row)
        sides = {
            doc: {self._spellings.read(row, x) for x in sentences}
            for doc, sentences in (evidence or {}).items()
        }
        return {
            column: None if evidence is None else [doc for doc in sides if sides[doc] == {label}]
            for column, label in DOCUMENT_LABELS.items()
        }

    def _rated(self, words: str | None, share: float | None) -> str | None:
        """A fact-checker's rating may be any sentence, so an unknown one is no error."""
        written = words or "", (words or "").strip(".! ")
        tables = self._spellings, self._ratings
        known = (table.get(spelling) for spelling in written for table in tables)
        if (label := next(filter(None, known), None)) or share is None:
            return label
        return "supported" if share >= 0.75 else "refuted" if share <= 0.25 else "neither"


def labelled_evidence(row: Row) -> dict[str, list[str]] | None:
    """The labels of each document, where `evidence` has SciFact's shape."""
    evidence = row.nested("evidence")
    if not isinstance(evidence, dict):
        return None
    try:
        return {
            doc: [str(label_set["label"]) for label_set in found]
            for doc, found in evidence.items()
            if found
        }
    except (TypeError, KeyError):
        return None


def labelled_sentences(evidence: str | None, doc_id: str) -> list[list[int]]:
    """From a claim's `evidence`: each set of that document's sentences that settles it."""
    found = json.loads(evidence or "{}").get(doc_id) or ()
    sets = (label.get("sentences") for label in found)
    return [
        indexes for indexes in sets if isinstance(indexes, list) and {*map(type, indexes)} == {int}
    ]
