"""Asking the writer which of a pool's roots are names for one origin."""

import re

import polars as pl

from veracity_assets.jobs.verify.columns import LEAF, LEAF_COLUMNS
from veracity_assets.jobs.verify.roles import Writer
from veracity_assets.models.calls import Calls
from veracity_assets.models.question import Question, Request
from veracity_assets.models.replies import Reply
from veracity_assets.project.prompts import NoHeader, Prompt
from veracity_assets.store.schema import INTEGER, TEXTS, Column, Table

ALIASES = Table(
    "aliases",
    "One row per set of a pool's roots that name one origin.",
    key=(*LEAF, "number"),
    columns=(
        *LEAF_COLUMNS,
        Column("number", INTEGER, "The set's place in the answer."),
        Column("aliases", TEXTS, "The roots. Null if the pool's answer is missing.", True),
    ),
)
IS_A_NAME = re.compile(r"[\w ]+")
"""Ids, DOIs and URLs are exact already."""


class Aliases(Reply):
    groups: list[list[int]]


ASK_ALIASES = Question[Request, Aliases]("roots_canon", Aliases, tokens=(250, 30))


def find_aliases(
    earlier: pl.DataFrame, new: pl.DataFrame, writer: Writer, prompt: Prompt[NoHeader], calls: Calls
) -> pl.DataFrame:
    """Over the whole of each pool that the pass added to."""
    if not writer.judge:
        return ALIASES.frame()
    pools = (
        pl.concat(frame.select(*LEAF, "roots", "failed") for frame in (earlier, new))
        .join(new, on=LEAF, how="semi")
        .group_by(LEAF)
        .agg(pl.col("roots").explode().unique().sort(), pl.col("failed").any())
        .sort(LEAF)
        .to_dicts()
    )
    rows = [pool | {"number": 0} for pool in pools if pool["failed"]]
    for pool in pools:
        pool["names"] = dict(enumerate(filter(IS_A_NAME.fullmatch, pool["roots"]), 1))
    asked = [pool for pool in pools if not pool["failed"] and len(pool["names"]) > 1]
    requests = [
        Request(
            pool["claim_id"], {"origins": "\n".join(f"{n}. {x}" for n, x in pool["names"].items())}
        )
        for pool in asked
    ]
    replies = writer.judge.answer(ASK_ALIASES, prompt, requests, calls)
    for pool, reply in zip(asked, replies, strict=True):
        if reply is None:
            rows.append(pool | {"number": 0})
        for number, group in enumerate(reply.groups if reply else ()):
            if len(names := sorted({pool["names"][n] for n in group if n in pool["names"]})) > 1:
                rows.append(pool | {"number": number, "aliases": names})
    return ALIASES.frame(rows)
