"""What `ground_text` returns. These classes and their fields are public."""

from dataclasses import dataclass
from typing import Literal

Verdict = Literal["pass", "review", "fail"]


@dataclass(frozen=True)
class Passage:
    text: str
    """Equal to `source[start_char:end_char]`."""
    start_char: int
    end_char: int
    page: int | None = None
    """In a source that was read from a PDF or a presentation."""


@dataclass(frozen=True)
class Objection:
    code: str
    detail: str


@dataclass(frozen=True)
class Unit:
    text: str
    """Equal to `text[start_char:end_char]`. The units, joined, are the whole text."""
    start_char: int
    end_char: int
    verdict: Verdict
    served: bool
    """Whether it passed, and the rules for siblings and lists let it be shown."""
    primary_score: float | None
    """None where a judge gave no answer, or was not asked, as about a greeting."""
    entailment_forward: float | None
    contradiction: float | None
    reason_codes: tuple[str, ...]
    objections: tuple[Objection, ...]
    evidence: tuple[Passage, ...]
    read_as: str | None = None
    """What was checked, where the question, a lead-in or a pronoun's subject added words."""


@dataclass(frozen=True)
class Grounding:
    verdict: Verdict
    """Its worst unit's."""
    served_text: str
    """What may be shown to a reader, with `[…]` where text is withheld. Empty if all is."""
    units: tuple[Unit, ...]
    threshold_set_id: str
    unanswered: tuple[str, ...]
    """Why calls failed, if any did. Their units did not pass."""
    faithfulness: float | None = None
    """The share of its claims that pass. None if it has none, or one could not be judged."""
    refused: bool = False
    """Whether it says that the source does not tell. A false refusal fails."""
    unsupported_spans: tuple[tuple[int, int], ...] = ()
    """The start and end in the text of each unit that does not pass."""
