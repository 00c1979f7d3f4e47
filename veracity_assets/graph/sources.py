"""What the graph reads from a project. Each prompt and group of dials is an asset of its own."""

import json
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import polars as pl
from pydantic import BaseModel

from veracity_assets.documents.collection import CollectionFiles, content_hash
from veracity_assets.documents.registry import Registry
from veracity_assets.graph.partitions import Partition, Scope
from veracity_assets.graph.step import CACHE, Derived, Facts, Live, Step
from veracity_assets.hashing import digest
from veracity_assets.models import lineup
from veracity_assets.project.dials import (
    ClusteringDials,
    GatheringDials,
    MappingDials,
    ScoringDials,
    TrustDials,
)
from veracity_assets.project.project import Project
from veracity_assets.project.settings import Collection
from veracity_assets.project.validation import Strict
from veracity_assets.search.reach import reach
from veracity_assets.store.logs import OwnLine, require_owners, reviews_of
from veracity_assets.store.schema import COLLECTION, DATASET, TEXT, Column, Table
from veracity_assets.verify.claims.extraction import Articles
from veracity_assets.verify.gathering.kept import Kept, Refresh
from veracity_assets.verify.snapshots.vanished import baseline_snapshot

REVIEWS = "the review log"
VERIFY_CALLS = (
    *("extract", "triage", "decompose", "queries", "queries_side", "quality", "directness"),
    *("direction", "roots", "roots_canon", "baseline", "wording", "context", "advisor", "guidance"),
)


def flat(value: Any, name: str = "") -> Facts:
    """Nested settings under dotted names."""
    if isinstance(value, BaseModel):
        value = value.model_dump(mode="json")
    if not isinstance(value, dict):
        return {name: value if isinstance(value, str) else json.dumps(value)}
    prefix = f"{name}." if name else ""
    return {k: v for key, inner in value.items() for k, v in flat(inner, prefix + key).items()}


def setting(
    name: str,
    group: str,
    doc: str,
    read: Callable[[Project, str], Any],
    facts: Callable[[Any], Facts] = flat,
    scope: Scope = "dataset",
) -> Live:
    columns = (
        COLLECTION if scope == "collection" else DATASET,
        Column("setting", TEXT, "Its name."),
        Column("value", TEXT, "The value in force."),
    )
    table = Table(name, f"{doc} One row per value.", key=("setting",), columns=columns)

    def rows(value: Any) -> pl.DataFrame:
        return table.frame({"setting": k, "value": v} for k, v in facts(value).items())

    live = Live(lambda project, partition: read(project, partition.owner), facts, scope)
    return replace(live, asset=Step(group, scope, (table,), rows, (live,)))


def dials(name: str, group: type[Strict]) -> Live:
    doc = f"Dials that {(group.__doc__ or '')[0].lower()}{(group.__doc__ or '')[1:]}"
    return setting(
        name, "dials", doc, lambda project, dataset: project.rubric(dataset).group(group)
    )


def prompt(call: str) -> Live:
    return setting(
        f"{call}_prompt",
        "prompts",
        f"The `{call}` prompt, from `prompts/`.",
        lambda project, dataset: project.prompt(call, dataset),
        lambda read: {f"{call} prompt": read.stamp},
    )


def review_log(
    name: str, read: Callable[[Project, str], Any], as_json: Callable[[Any], object]
) -> Live:
    doc = "Reviewers' decisions, from `reviews/`."
    return setting(name, "reviews", doc, read, lambda x: {REVIEWS: f"#{digest(as_json(x))[:32]}"})


def read_reviews(project: Project, dataset: str, kind: type[OwnLine]) -> list[OwnLine]:
    require_owners(project.reviews, "dataset", project.settings.datasets)
    return reviews_of(project, dataset, kind)


def models_of(job: str) -> tuple[Live, Live, Live]:
    """A job's judges, their languages and its embedder.

    Each job has its own, since the assets of one Dagster run must have the same partitions.
    """
    return (
        setting(f"{job}_judges", "models", f"The judges of a `{job}` dataset.", lineup.panel),
        setting(f"{job}_languages", "models", "What each built-in judge reads.", lineup.languages),
        setting(
            f"{job}_embedder",
            "models",
            "The model that compares sentences by their meaning.",
            lambda project, _: lineup.embedder(project),
            lambda model: flat(model, "embedder"),
        ),
    )


def _files(project: Project, collection: str) -> CollectionFiles | None:
    """A web collection has none."""
    own = project.settings.collections[collection]
    if not isinstance(own, Collection):
        return None
    return CollectionFiles.of(project, own, collection)


def file_facts(files: CollectionFiles | None) -> Facts:
    if not files:
        return {}
    hashes = {f"file {name}": f"#{content}" for name, content in files.hashes.items()}
    stated = files.settings.model_dump(exclude={"path"}) | {"never_send": files.never_send}
    purged = {f"the takedown of {x.doc_id}": f"#{x.at}" for x in files.takedowns.lines}
    return hashes | flat(stated) | purged


def _articles(project: Project, at: Partition) -> Articles | None:
    if not (own := project.dataset(at.owner)).extract:
        return None
    settings = Collection(path=own.input, columns=own.columns, where=own.where)
    return Articles(
        CollectionFiles.of(project, settings), at.shard, at.shards, own.as_of, own.sample
    )


ARTICLES = Live(
    _articles,
    lambda own: (
        file_facts(own.files) | {x: str(getattr(own, x)) for x in ("shard", "as_of", "sample")}
        if own
        else {}
    ),
    "shard",
)
DOCUMENT_FILES = Live(lambda project, at: _files(project, at.owner), file_facts, "collection")

EMBEDDER = setting(
    "embedding_model",
    "models",
    "The model that indexes a collection.",
    lambda project, _: lineup.embedder(project),
    lambda model: flat(model, "embedder"),
    scope="collection",
)
SEARCHERS = setting(
    "search_models",
    "models",
    "The models that embed a query and rerank its results.",
    lambda project, _: lineup.searchers(project),
)
PANEL = setting("judges", "models", "The judges, and their models' revisions.", lineup.panel)
JUDGE_NAMES = Derived(lambda panel: [*panel.judges], PANEL)
WRITER = setting(
    "writer",
    "models",
    "The judge that writes trees, queries and roots.",
    lineup.writer,
    lambda writer: flat(writer, "writer"),
)

PROCEDURE = setting(
    "procedure",
    "models",
    "The depth, and the judges that triage, examine and advise.",
    lineup.procedure,
)
VOTERS = setting(
    "vendors",
    "models",
    "Who made each judge's model.",
    lineup.voters,
    lambda voters: {f"{name} is": f"{own.vendor}'s {own.model}" for name, own in voters.items()},
)
TRAININGS = setting(
    "trainings",
    "models",
    "What `train` taught the judges.",
    lineup.trainings,
    lambda trainings: {"the judges' training": f"#{digest([*map(flat, trainings)])[:32]}"},
)
BASELINE_SNAPSHOT = setting(
    "baseline_snapshot",
    "documents",
    "The snapshot whose sources must still be there.",
    baseline_snapshot,
    lambda snapshot: {"baseline_snapshot": snapshot.id if snapshot else "none"},
)

REGISTRY = setting(
    "source_registry",
    "documents",
    "The table of domains and the retraction notices, from `rubric/sources.toml`.",
    lambda project, _: Registry.of(project),
    lambda known: {
        "the table of domains": f"#{digest(known.domains)[:32]}",
        "the retractions": f"#{content_hash(known.retractions)}" if known.retractions else "none",
    },
    scope="collection",
)
WEB_REGISTRY = Live(lambda project, _: Registry.of(project), REGISTRY.facts)
"""The same, for what a dataset finds outside its collections' files."""
REACH = setting("web_collections", "documents", "Where searches go, and where not.", reach)

REFRESH = Live(
    lambda project, at: Refresh.of(project, at.owner),
    lambda own: {"refresh": own.setting, "`run --refresh`": json.dumps(own.counts)},
)
KEPT = Derived(Kept, REFRESH, CACHE)

PROMPTS = {call: prompt(call) for call in VERIFY_CALLS}

GATHERING = dials("gathering_dials", GatheringDials)
MAPPING = dials("mapping_dials", MappingDials)
CLUSTERING = dials("clustering_dials", ClusteringDials)
SCORING = dials("scoring_dials", ScoringDials)
TRUST = dials("trust_dials", TrustDials)
LADDER = setting(
    "source_ladder",
    "dials",
    "What each kind of source is worth, from `rubric/sources.toml`.",
    lambda project, _: project.sources().ladder,
)
RUBRIC = setting(
    "rubric",
    "dials",
    "The rubric's name and version, and every dial, for the record.",
    Project.rubric,
    lambda rubric: flat(rubric.dials) | flat(rubric.model_dump(exclude={"dials"}), "rubric"),
)
