"""Searching, filtering and sorting a dataset's claims, which are held in memory."""

from collections import Counter
from dataclasses import dataclass
from typing import Annotated, Literal

import polars as pl
from fastapi import Depends, Query

from veracity_assets.engine.reports.ordering import natural_order
from veracity_assets.jobs.verify.scoring.bands import VERDICTS
from veracity_assets.jobs.verify.trust.action import ACTIONS
from veracity_assets.jobs.verify.trust.flags import FLAGS
from veracity_assets.jobs.verify.trust.rating import RATINGS
from veracity_assets.jobs.verify.verdicts import CLAIM_VERDICTS
from veracity_assets.store.snapshots import Json
from veracity_assets.web.results import Results
from veracity_assets.web.search import matching, searchable, searched_rows

LISTED = (
    *("claim_id", "claim", "verdict", "p", "confidence", "rating", "action", "flags", "verified"),
    *("provisional", "corrected", "label", "as_of"),
)
CHOICES = {"verdict": VERDICTS, "rating": RATINGS, "action": ACTIONS, "flag": FLAGS}
FLAG_BITS = {flag: 1 << at for at, flag in enumerate(FLAGS)}

Order = Literal["id", "-id", "claim", "-claim", "p", "-p", "confidence", "-confidence"]


def _one_of(name: str) -> object:
    return Query(pattern=f"^({'|'.join(CHOICES[name])})?$")


@dataclass(frozen=True)
class Selection:
    """An empty value, as a form sends it, selects every claim."""

    q: Annotated[str, Query(max_length=2000, description="Words of the claim or its id.")] = ""
    verdict: Annotated[str, _one_of("verdict")] = ""
    rating: Annotated[str, _one_of("rating")] = ""
    action: Annotated[str, _one_of("action")] = ""
    flag: Annotated[str, _one_of("flag")] = ""
    sort: Annotated[Order, Query(description="A leading `-` reverses it.")] = "id"


Wanted = Annotated[Selection, Depends()]


def find_claims(
    results: Results, wanted: Selection, offset: int, limit: int
) -> tuple[list[Json], int]:
    """Some of the claims that match, and how many do."""
    keys = results.kept(_keys, wanted.sort)
    tests = matching(wanted.q)
    tests += [
        pl.col(name) == value
        for name in ("verdict", "rating", "action")
        if (value := getattr(wanted, name))
    ]
    tests += [pl.col("flags") & FLAG_BITS[wanted.flag] > 0] if wanted.flag else []
    places = keys.select(pl.col("place").filter(*tests))["place"] if tests else keys["place"]
    return results.kept(claims)[places.slice(offset, limit)].to_dicts(), len(places)


def claims(results: Results) -> pl.DataFrame:
    """Those that every reader may see."""
    query = f"SELECT {', '.join(LISTED)}, rated_by FROM {CLAIM_VERDICTS.name} WHERE dataset = ?"
    rows = results.published.query(query, results.name)
    public = rows.remove(pl.col("claim_id").is_in(list(results.private)))
    return public.sort(natural_order("claim_id")).rechunk()


def searched(results: Results) -> pl.DataFrame:
    named = {"id": "claim_id", "text": "claim", "status": "verdict", "as_of": "as_of"}
    return searched_rows(results.kept(claims), **named, section=pl.lit("claims"))


def only_listed(results: Results, report: Json) -> Json:
    """A comparison, without the claims that are not listed today. Those may be submissions."""
    listed = set(results.kept(claims)["claim_id"])
    moved = [claim for claim in report["moved"] if claim["claim_id"] in listed]
    return report | {"moved": moved, "flips": sum(claim["flipped"] for claim in moved)}


def verdict_counts(results: Results) -> dict[str, int]:
    counts = Counter(results.kept(claims)["verdict"])
    return {verdict: counts[verdict] for verdict in VERDICTS if counts[verdict]}


def _keys(results: Results, order: Order) -> pl.DataFrame:
    """What a selection tests, in a form that is quick to test, with each claim's `place`."""
    if order != "id":
        key = {"id": "place", "claim": "words"}.get(name := order.lstrip("-"), name)
        by_id = results.kept(_keys, "id")
        return by_id.sort(key, descending=order[0] == "-", nulls_last=True, maintain_order=True)
    rows = results.kept(claims)
    return rows.select(
        "p",
        "confidence",
        *(pl.col(name).cast(pl.Enum(CHOICES[name])) for name in ("verdict", "rating", "action")),
        flags=pl.sum_horizontal(pl.col("flags").list.contains(x) * FLAG_BITS[x] for x in FLAGS),
        words=searchable(rows["claim"] + " " + rows["claim_id"]),
        place=pl.int_range(pl.len()),
    ).rechunk()
