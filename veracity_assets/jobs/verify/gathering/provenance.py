"""What the corpus says of each item's source: the facts that the ladder and the flags read."""

from collections.abc import Iterator, Set
from datetime import date
from itertools import groupby
from operator import itemgetter
from typing import Any

import polars as pl

from veracity_assets.documents.addresses import site_of
from veracity_assets.documents.document import PUBLISHED, SOURCE_TYPE, STANDING, STATUSES, VOID
from veracity_assets.documents.prompt_injection import gives_orders
from veracity_assets.jobs.verify.columns import ITEM, ITEM_COLUMNS, LEAF
from veracity_assets.jobs.verify.gathering.citations import Citations, Document, Trail
from veracity_assets.jobs.verify.gathering.kept import Kept
from veracity_assets.jobs.verify.gathering.phrasing import is_unusual, phrases
from veracity_assets.jobs.verify.gathering.roots import ORIGINAL_TYPES
from veracity_assets.jobs.verify.gathering.scope import are_apart, names_in, years_in
from veracity_assets.project.ladder import RUNGS
from veracity_assets.search.terms import terms
from veracity_assets.store.schema import BOOLEAN, DATE, INTEGER, TEXT, TEXTS, Column, Table

PROVENANCE = Table(
    "provenance",
    "One row per item: facts about its source, and where its information came from.",
    key=ITEM,
    public=True,
    columns=(
        *ITEM_COLUMNS,
        SOURCE_TYPE,
        STANDING,
        PUBLISHED,
        Column(
            "age_days",
            INTEGER,
            "Its age at the claim's date. Null if either date is unknown.",
            True,
        ),
        Column(
            "cited_by",
            INTEGER,
            "How many documents on rungs T1 and T2 of the source ladder cite it. Null in "
            "a collection without `cites`.",
            True,
        ),
        Column(
            "misaligned",
            TEXTS,
            "Which of jurisdiction, period and subject differ from the claim's.",
        ),
        Column("subjects", TEXTS, "The subjects that the document states."),
        Column(
            "institutions", TEXTS, "The publisher, author and host of the item and of its origin."
        ),
        Column("origin", TEXT, "The end of its chain of citations: an item id, a URL or a name."),
        Column("origin_type", TEXT, "The origin's `source_type`."),
        Column(
            "origin_status",
            TEXT,
            "The origin's `status`, if it is in the corpus.",
            True,
            among=STATUSES,
        ),
        Column("origin_published", DATE, "The origin's publication date.", nullable=True),
        Column("trail", TEXTS, "The chain of sources that leads to the origin."),
        Column("loops", BOOLEAN, "Whether the citations form a loop."),
        Column("credits", BOOLEAN, "Whether it names a source other than itself."),
        Column("printed_by", TEXTS, "The outlet of each near-copy, starting with the item's own."),
        Column("printed_on", TEXTS, "The publication date of each near-copy, in the same order."),
        Column("echoes", TEXTS, "Other items of this leaf that share an unusual phrase with it."),
        Column(
            "gives_orders",
            BOOLEAN,
            "Whether it contains instructions to a model (prompt injection).",
        ),
    ),
)

VOUCHING_TYPES = {*RUNGS[1.0], *RUNGS[0.85]}
LINKS = ("cited_by", "origin", "origin_type", "trail", "loops")
"""What a new document could change, and a kept pool therefore keeps."""

Row = dict[str, Any]


def trace_items(
    triage: pl.DataFrame,
    leaves: pl.DataFrame,
    results: pl.DataFrame,
    roots: pl.DataFrame,
    citations: Citations,
    kept: Kept,
) -> pl.DataFrame:
    claims = {claim["claim_id"]: claim for claim in triage.iter_rows(named=True)}
    items = results.join(roots, on=ITEM).join(leaves.select(*LEAF, "leaf"), on=LEAF).sort(ITEM)
    pools = {leaf: [*pool] for leaf, pool in groupby(items.to_dicts(), itemgetter(*LEAF))}
    questions = {
        (*leaf, item["item_id"]): _question(claims[leaf[0]], item, citations)
        for leaf, pool in pools.items()
        for item in pool
    }
    known, rows = kept.recall(questions), []
    for leaf, pool in pools.items():
        links = {x["item_id"]: known[key] for x in pool if (key := (*leaf, x["item_id"])) in known}
        for row in _trace_pool(claims[leaf[0]], pool, citations, links):
            kept.keep(questions[*leaf, row["item_id"]], {name: row[name] for name in LINKS})
            rows.append(row)
    return PROVENANCE.frame(rows)


def _question(claim: Row, item: Row, citations: Citations) -> object:
    document = citations.get(item["item_id"]) or {}
    identity = [item[name] for name in (*ITEM, "leaf", "excerpt", "outlets", "source_type")]
    return ["links", identity, item["roots"], document["cites"], str(claim["as_of"])]


def _trace_pool(
    claim: Row, pool: list[Row], citations: Citations, links: dict[str, Row]
) -> Iterator[Row]:
    """`links` has those of the items that keep theirs."""
    leaf = set(terms(pool[0]["leaf"]))
    printings = {item["item_id"]: _printings(item, citations) for item in pool}
    credited = {x["item_id"]: x["roots"][0] for x in pool if x["roots"][0] not in x["names"]}
    copied = {item_id: _copied_from(*copies) for item_id, copies in printings.items()}
    worded = {item["item_id"]: phrases(item["excerpt"]) for item in pool if item["published"]}
    for item in pool:
        item_id = item["item_id"]
        document, *_ = copies = printings[item_id]
        standing = _standing(claim, document, citations)
        if linked := links.get(item_id):
            standing["cited_by"] = linked["cited_by"]
            source = citations.get(linked["origin"]) or {}
            kind = source.get("source_type") or linked["origin_type"]
            trail = Trail(linked["origin"], kind, linked["trail"], linked["loops"])
        else:
            trail = citations.follow(item_id, leaf, lambda x: credited.get(x) or copied.get(x))
        words = {
            "credits": bool(trail.passes) and trail.passes[0] != copied[item_id],
            "printed_by": [_outlet(member) for member in copies],
            "printed_on": [copy["published"] and copy["published"].isoformat() for copy in copies],
            "echoes": list(_echoes(item_id, worded, leaf)),
            "gives_orders": gives_orders(f"{item['title'] or ''}\n{item['excerpt']}"),
        }
        origin = _origin(document, trail, citations)
        yield item | standing | origin | words


def _origin(document: Document, trail: Trail, citations: Citations) -> Row:
    origin = citations.get(trail.origin) or {}
    named = [*_institutions(document), *(_institutions(origin) if origin else [trail.origin])]
    return {
        "institutions": list(dict.fromkeys(named)),
        "origin": trail.origin,
        "origin_type": trail.origin_type,
        "origin_status": origin.get("status"),
        "origin_published": origin.get("published"),
        "trail": trail.passes,
        "loops": trail.loops,
    }


def _standing(claim: Row, document: Document, citations: Citations) -> Row:
    then = claim["event_date"] or claim["as_of"]
    since = document["last_confirmed"] or document["published"]
    subjects = names_in(document["subject"])
    vouching = (
        other
        for other in citations.citing(document["item_id"])
        if other["source_type"] in VOUCHING_TYPES and other["status"] not in VOID
        if (other["published"] or date.min) <= (claim["as_of"] or date.max)
        if not are_apart(subjects, names_in(other["subject"]))
    )
    has_cites = document["collection"] in citations.collections_with_cites
    readers = {"jurisdiction": names_in, "period": years_in, "subject": names_in}
    return {
        "status": document["status"],
        "age_days": max(0, (then - since).days) if then and since else None,
        "cited_by": sum(1 for _ in vouching) if has_cites else None,
        "misaligned": [
            name
            for name, read in readers.items()
            if are_apart(read(claim[name]), read(document[name]))
        ],
        "subjects": sorted(subjects),
    }


def _printings(item: Row, citations: Citations) -> list[Document]:
    doc_ids = dict.fromkeys([item["doc_id"], *item["outlets"]])
    found = (citations.get(f"{item['collection']}/{doc_id}") for doc_id in doc_ids)
    return [*filter(None, found)]


def _copied_from(document: Document, *copies: Document) -> str | None:
    """The first printing of its text, if that is earlier. A paper is not its preprint's copy."""
    if document["source_type"] in ORIGINAL_TYPES or not document["published"]:
        return None
    earlier = [copy for copy in copies if (copy["published"] or date.max) < document["published"]]
    return str(min(earlier, key=itemgetter("published", "item_id"))["item_id"]) if earlier else None


def _echoes(item_id: str, worded: dict[str, set[tuple[str, ...]]], leaf: Set[str]) -> Iterator[str]:
    wording_of = worded.get(item_id, set())
    for other, theirs in worded.items():
        if other != item_id and any(is_unusual(phrase, leaf) for phrase in wording_of & theirs):
            yield other


def _outlet(document: Document) -> str:
    return str(site_of(document["url"]) or document["publisher"] or document["item_id"])


def _institutions(document: Document) -> list[str]:
    return [*filter(None, (document["publisher"], document["author"], site_of(document["url"])))]
