"""Many small stories, each a claim and its documents, verified in one build."""

import random
import string
from dataclasses import dataclass, field

import pytest

from tests.doubles.sandbox import Sandbox
from tests.doubles.stand_in import StandIn


def doc(source_type="peer_reviewed", side=1, **columns):
    """`side` is what it says of the claim. `says` adds words, and `copy` names a shared text."""
    return {"source_type": source_type, "side": side} | columns


def outlets(count, source_type="news", **columns):
    return [
        doc(source_type, url=f"https://outlet{n}.example/{{id}}", **columns) for n in range(count)
    ]


@dataclass
class Story:
    """Its documents' ids are their places in the list: `cites=[0]` cites the first."""

    documents: list
    expected: object = None
    claim: dict = field(default_factory=dict)
    words: str = "{}"


def _gibberish(seed, count):
    draw = random.Random(seed)
    return " ".join("".join(draw.choices(string.ascii_lowercase, k=7)) for _ in range(count))


def _rows(name, story):
    fact = f"The {_gibberish(name, 3)}"  # the article marks it as English
    claim = {"id": name, "claim": story.words.format(fact) + "."} | story.claim
    leaves = {leaf: f"The {_gibberish(name + leaf, 3)}" for leaf in "ab"}
    if op := claim.pop("op", None):
        claim["tree"] = {"op": op, "children": [{"id": k, "text": v} for k, v in leaves.items()]}

    def address(place):
        return f"{name}-{place}" if isinstance(place, int) else place

    documents = []
    for place, stated in enumerate(story.documents):
        row = {k: v.format(id=address(place)) if k == "url" else v for k, v in stated.items()}
        said = leaves.get(row.pop("leaf", None), claim["claim"][:-1])
        said = {1: said, -1: f"Not {said}", 0: "Nothing"}[row.pop("side")]
        filler = _gibberish(f"{name}/{row.pop('copy', place)}", 12)
        row |= {
            "id": address(place),
            "text": f"{said}, {filler} {row.pop('says', '')}".strip() + ".",
        }
        row |= {"cites": [*map(address, row.get("cites", ()))], "root": address(row.get("root"))}
        documents.append(row)
    return claim, documents


def told(stories, root, sources="", **settings):
    """A built project, whose `explained` has each story's row of `verdicts`."""
    project = Sandbox(root)
    project.settings["collections"]["notes"].pop("source_type")
    project.main |= {"dials": {"second_pass_items": 0, "polarity_sample": 0}} | settings
    project.save().write("rubric/sources.toml", sources)
    rows = [_rows(name, story) for name, story in stories.items()]
    project.write_rows("claims.jsonl", (claim for claim, _ in rows))
    project.write_rows("notes.jsonl", (one for _, own in rows for one in own))
    with pytest.MonkeyPatch.context() as patch:
        StandIn().install(patch.setattr)
        project.build()
    project.explained = {row["claim_id"]: row for row in project.json("sql", "FROM verdicts")}
    return project
