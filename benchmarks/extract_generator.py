"""Fictional coded extracts with their gold rows, from a seed and a bank of wordings.

It shares no code with the product. FOLDER gets pieces/ and gold.jsonl.
"""

import argparse
import calendar
import random
import textwrap
import tomllib
from dataclasses import dataclass, field
from datetime import date, timedelta
from pathlib import Path

from harness import write_rows

HERE, ELSEWHERE, NOWHERE = PLACEMENTS = ("in_this_block", "elsewhere_in_piece", "not_in_this_piece")
VOICES = ("firm",) * 5 + ("third_party", "not_stated")
DECOYS = {"specimen": "House Style Specimen", "carried": "Carried From The Previous Version"}
DATE_FORMS = ("{0.day} {0:%B %Y}", "{0:%Y-%m-%d}", "{0:%B} {0.day}, {0.year}", "{0:%d %b %Y}")
ALIKE = {"performance_figure", "forward_statement"}
"""Either's note is so near the other's that neither serves as a wrong one for it."""


@dataclass
class Claim:
    code: str
    kind: str
    voice: str
    time: str
    placement: str
    summary: str
    prose: str
    notes: list[str] = field(default_factory=list)


class Writer:
    """Of one extract."""

    def __init__(self, bank: dict, dice: random.Random) -> None:
        self.bank, self.dice, self.pick = bank, dice, dice.choice
        self.day = date(2023, 1, 1) + timedelta(dice.randrange(1400))
        self.firm, self.fund = self.pick(bank["firms"]), self.pick(bank["funds"])
        self.form, self.width = self.pick(DATE_FORMS), self.pick((64, 72, 80, 92))
        self.indent, self.case = " " * self.pick((2, 4)), self.pick((str, str, str.upper))
        self.codes = [f"MC-{number}" for number in dice.sample(range(1000, 10_000), 12)]
        self.important = [f"Issued by {self.firm}."]

    def extract(self, reference: str) -> tuple[str, list[Claim]]:
        live = [self.claim() for _ in range(self.dice.randint(4, 7))]
        for claim in live:
            self.place_notes(claim, live)
        blocks, listed, decoys = list(live), list(live), []
        if self.dice.random() < 0.5:
            blocks.append(withdrawn := self.claim())
            listed.append(withdrawn)
            decoys.append(("Review Notes", [self.other("review_notes", code=withdrawn.code)]))
        for key, title in DECOYS.items():
            if self.dice.random() < 0.4:
                decoy = self.claim()
                listed += [decoy] * (self.dice.random() < 0.3)
                decoys.append((title, [self.other(key, code=decoy.code), decoy.prose]))
        self.dice.shuffle(blocks)
        years = [(self.day.year - back, f"{self.dice.uniform(-6, 14):.1f}%") for back in (1, 2, 3)]
        schedule = [
            (one.code, one.kind, one.summary) for one in sorted(listed, key=lambda x: x.code)
        ]
        facts = {"Piece reference": reference, "Piece date": self.form.format(self.day)}
        sections = [
            ("Piece", [self.fields(facts | {"Product": self.fund})]),
            ("Distribution Record", [self.fields(self.private())]),
            ("Schedule Of Claims", [self.table([("CODE", "KIND", "SUMMARY"), *schedule])]),
            (
                "Performance Summary",
                [self.table([("YEAR", "RETURN"), *years]), self.note("performance_figure")],
            ),
            *((f"Claim {one.code}", self.block(one)) for one in blocks),
            ("Important Information", self.important),
            *decoys,
        ]
        banner = f"{self.firm}: marketing file. Internal, do not forward."
        return "\n\n".join([banner, *(self.section(*one) for one in sections)]) + "\n", live

    def claim(self) -> Claim:
        kind, voice = self.pick(list(self.bank["claims"])), self.pick(VOICES)
        own = self.bank["claims"][kind]
        time = self.pick([name for name in own if name != "summaries"])
        prose = self.prose(self.pick(own[time]), self.pick(self.bank["voices"][voice]))
        placement = self.pick(PLACEMENTS) if kind in self.bank["notes"] else NOWHERE
        return Claim(
            self.codes.pop(), kind, voice, time, placement, self.pick(own["summaries"]), prose
        )

    def prose(self, wording: str, frame: str, **slots: str) -> str:
        words = self.filled(wording)
        framed = self.filled(frame, claim=words, Claim=words[0].upper() + words[1:], **slots)
        return framed + f" {self.other('filler')}" * (self.dice.random() < 0.5)

    def place_notes(self, claim: Claim, live: list[Claim]) -> None:
        """Its own note, if it has one, and what a tired reader might take for it."""
        away = self.pick([self.important, self.pick([x for x in live if x is not claim]).notes])
        label, has_item = f"Note for {claim.code}: ", claim.kind in self.bank["notes"]
        if claim.placement != NOWHERE:
            (claim.notes if claim.placement == HERE else away).append(label + self.note(claim.kind))
        if self.dice.random() < (0.2 if claim.placement == HERE else 0.7):
            others = [k for k in self.bank["notes"] if k != claim.kind and {k, claim.kind} != ALIKE]
            wrong = [self.note(self.pick(others)), self.other("notes")]
            wrong += [self.note(claim.kind, "lacking")] if has_item else []
            self.pick([claim.notes, claim.notes, away]).append(label + self.pick(wrong))
        if has_item and self.dice.random() < 0.3:
            self.important.append(self.note(claim.kind))

    def note(self, kind: str, how: str = "whole") -> str:
        return self.filled(self.pick(self.bank["notes"][kind][how]))

    def other(self, key: str, **slots: str) -> str:
        return self.filled(self.pick(self.bank["other"][key]), **slots)

    def filled(self, wording: str, **slots: str) -> str:
        def month_end(months_on: int) -> str:
            year, month = divmod(12 * self.day.year + self.day.month - 1 + months_on, 12)
            return self.form.format(date(year, month + 1, calendar.monthrange(year, month + 1)[1]))

        between = self.dice.randint
        usual = {
            "firm": self.firm,
            "fund": self.fund,
            "outsider": self.pick(self.bank["outsiders"]),
        }
        usual |= {"n": f"{self.dice.uniform(1, 14):.1f}", "count": between(20, 400)}
        usual |= {"past_date": month_end(-between(1, 30)), "future_date": month_end(between(1, 40))}
        usual |= {
            "past_year": self.day.year - between(1, 4),
            "future_year": self.day.year + between(1, 4),
        }
        return wording.format(**usual | slots)

    def private(self) -> dict[str, str]:
        number = self.dice.randint(100, 999)
        return {
            "Approver": f"Staff member {number}",
            "Mailing list": f"list-{number}@example.com",
            "Telephone": f"020 7946 0{number}",
        }

    def block(self, claim: Claim) -> list[str]:
        fields = self.fields({"Summary": claim.summary, "Kind": claim.kind})
        return [fields, claim.prose, *self.dice.sample(claim.notes, len(claim.notes))]

    def fields(self, values: dict[str, str]) -> str:
        return "".join(f"{name}: {value}\n" for name, value in values.items())

    def table(self, rows: list[tuple]) -> str:
        widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
        head, *body = ("  ".join(map(str.ljust, map(str, row), widths)).rstrip() for row in rows)
        rule = self.pick(("  ", "--")).join("-" * width for width in widths)
        return "\n".join([head, rule, *body, ""])

    def section(self, title: str, parts: list[str]) -> str:
        """A part that ends a line is laid out already."""
        room = self.width - len(self.indent)
        laid = (
            part.rstrip() if part.endswith("\n") else textwrap.fill(part, room) for part in parts
        )
        body = textwrap.indent("\n\n".join(laid), self.indent)
        return f"{self.case(title)}\n{'-' * len(title)}\n{body}"


def generate(bank: Path, folder: Path, count: int, seed: int) -> None:
    wordings, dice, gold = tomllib.loads(bank.read_text()), random.Random(seed), []
    (folder / "pieces").mkdir(parents=True, exist_ok=True)
    for number in range(1, count + 1):
        name = f"extract-{number:03}.txt"
        text, claims = Writer(wordings, dice).extract(f"MKT-{seed}-{number:03}")
        (folder / "pieces" / name).write_text(text)
        gold += [
            {"piece_id": name, "claim_code": one.code, "claim_kind": one.kind}
            | {"asserted_by": one.voice, "note_placement": one.placement, "time_frame": one.time}
            for one in claims
        ]
    write_rows(folder / "gold.jsonl", gold)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bank", type=Path, metavar="BANK", help="one of wordings/*.toml")
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--count", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    generate(**vars(parser.parse_args()))
