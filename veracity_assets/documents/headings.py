"""Finding headings: Markdown's `#` and underlined ones, and the parts of a coded extract."""

import re
from collections.abc import Iterator
from typing import NamedTuple

HEADING = re.compile(
    r"^(?P<marks>\#{1,6})[ \t]+(?P<marked>\S[^\n]{0,199})$"
    r"|^(?P<underlined>\w[^\n|]{0,119})\n(?P<rule>={3,}|-{3,})[ \t]*$",
    re.M,
)
BOLD = 6
"""The level given to a heading that is only bold text, so that its real level is unknown."""
COLUMN_GAP = re.compile(r"\S(?: {2,}|\t)\S")

CODE = r"[A-Z]{1,6}[-\u2010-\u2013]\s*\d+"
DECOYS = ("review_notes", "house_style_specimen", "carried_from_the_previous_version")
PARTS = (
    *("piece", "distribution_record", "schedule_of_claims", "performance_summary", "claim"),
    *("important_information", *DECOYS),
)
OF_EXTRACT = re.compile(
    r"^(?P<indent>[ \t]*)(?P<marks>\#{1,6}[ \t]+)?(?:\d+[.)][ \t]*)?"
    rf"(?P<words>(?P<part>{'|'.join(PARTS).replace('_', '[^a-z#.,]{1,9}')})"
    rf"(?:(?<=claim)[ \t:]+{CODE}[^\n]{{0,80}}|(?<!claim)(?:[ \t]*\([^\n]{{1,80}}\))?))[ \t:]*"
    r"(?(marks)$|\n[ \t]*[-=\u2014\u2500]{3,}[ \t]*$)",
    re.M | re.I,
)


class Heading(NamedTuple):
    words: str | None
    start: int
    end: int
    level: int = 2
    """From 1, the highest."""
    part: str | None = None
    """Which of a coded extract's `PARTS` it opens."""


def headings(text: str) -> Iterator[Heading]:
    for found in HEADING.finditer(text):
        if found["marks"]:
            yield Heading(found["marked"].strip(" \t#"), *found.span(), len(found["marks"]))
        elif not _is_table_rule(found):
            level = 1 if found["rule"][0] == "=" else 2
            yield Heading(found["underlined"].strip(), *found.span(), level)


def extract_headings(text: str) -> list[Heading]:
    """A coded extract's part headings. Those indented further than the rest are quoted examples."""
    every = list(OF_EXTRACT.finditer(text))
    margin = min((len(found["indent"]) for found in every), default=0)
    return [
        Heading(
            " ".join(found["words"].split()),
            *found.span(),
            part="_".join(re.findall(r"[a-z]+", found["part"].casefold())),
        )
        for found in every
        if len(found["indent"]) == margin
    ]


def is_coded(text: str) -> bool:
    return any(found.part in ("schedule_of_claims", "claim") for found in extract_headings(text))


def _is_table_rule(found: re.Match[str]) -> bool:
    words, start = found["underlined"].strip(), found.start()
    line_above = found.string[found.string.rfind("\n", 0, max(0, start - 1)) + 1 : start]
    stands_apart = not line_above.strip()
    fits = abs(len(words) - len(found["rule"])) <= 2
    return bool(COLUMN_GAP.search(words)) or not (stands_apart or fits)
