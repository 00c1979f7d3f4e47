"""A project with one `worksheet` dataset, `main`, under a small checklist for letting agents."""

import textwrap

from tests.doubles.sandbox import Sandbox

CHECKLIST = """
name = "Lettings"

[kinds.rent]
means = "the rent is a sum each month"
needs = "number"
words = ["rent"]

[kinds.energy]
means = "the energy rating of a home"
words = ["energy"]

[kinds.viewing]
means = "viewings are held by the agent"
words = ["viewing"]

[items.L-1]
kind = "rent"
note = "adjacent"
must_say = "Bills cost extra."

[items.L-2]
kind = "energy"
note = "anywhere"
must_say = "Certificates lapse eventually."
"""
RENT, BILLS = "We set the rent at 900 a month for next year.", "Bills cost extra."
ENERGY, CERTIFICATES = "We raised its energy rating in 2024.", "Certificates lapse eventually."
BANNER, APPROVER = "Zebrawood desk, internal copy 7741.", "Approver: Quokka, 020 7946 0958"


def section(title, *parts):
    body = "\n\n".join(part if "\n" in part else textwrap.fill(part, 40) for part in parts)
    return f"{title}\n{'-' * len(title)}\n{textwrap.indent(body, '  ')}\n\n"


def extract(claims, *more, record="Distribution Record"):
    """`claims` gives each code's kind, and then its block's paragraphs."""
    listed = [f"{code}   {kind:8} About {kind}" for code, (kind, *_) in claims.items()]
    return "".join(
        [
            f"{BANNER}\n\n",
            section("Piece", "Piece reference: LET-1\nPiece date: 14 May 2025"),
            section(record, APPROVER),
            section(
                "Schedule Of Claims", "\n".join(["CODE   KIND     SUMMARY", "-" * 23, *listed])
            ),
            *(
                section(f"Claim {code}", f"Summary: About {kind}\nKind: {kind}", *parts)
                for code, (kind, *parts) in claims.items()
            ),
            *more,
        ]
    )


USUAL = extract(
    {
        "MC-1": ("rent", RENT, f"Note for MC-1: {BILLS}"),
        "MC-2": ("rent", RENT, f"Note for MC-2: {CERTIFICATES}"),
        "MC-3": ("rent", RENT),
        "MC-4": ("energy", ENERGY),
        "MC-5": ("rent", RENT),
    },
    section(
        "Important Information", BILLS, f"Note for MC-3: {BILLS}", f"Note for MC-4: {CERTIFICATES}"
    ),
    section("Review Notes", "MC-5 is withdrawn."),
)


class Pieces(Sandbox):
    """Edit `pieces` or `main`, then `save()`."""

    def __init__(self, root, pieces=None):
        super().__init__(root)
        self.pieces = {"usual.txt": USUAL} if pieces is None else pieces
        self.main = {"job": "worksheet", "input": "pieces", "rubric": "lettings"}
        self.settings = {"datasets": {"main": self.main}}

    def save(self):
        self.write("rubric/lettings.toml", CHECKLIST)
        for name, text in self.pieces.items():
            self.write(f"pieces/{name}", text)
        return super().save()

    def judged_by(self, server):
        self.settings["judges"] = {"mine": server.settings()}
        self.main["judges"] = ["mine"]
        return self

    def ran(self):
        self.save().build()
        return self

    def rows(self, *columns):
        query = f"SELECT {', '.join(columns)} FROM worksheet_rows ORDER BY piece_id, position"
        return self.sql(query) if len(columns) > 1 else [value for (value,) in self.sql(query)]
