"""Editors' corrections. They come after every gate, so none calls a model."""

from veracity_assets.graph import sources as s
from veracity_assets.graph.step import Derived, Step
from veracity_assets.graph.steps.claims import bare_leaves, claims
from veracity_assets.graph.steps.documents import directory
from veracity_assets.graph.steps.evidence import items, pages
from veracity_assets.verify.corrections.log import Correction
from veracity_assets.verify.corrections.standing import CORRECTIONS, find_corrections
from veracity_assets.verify.gathering.roots import documents_by_item

CORRECTION_LOG = s.review_log(
    "correction_log",
    lambda project, dataset: s.read_reviews(project, dataset, Correction),
    lambda log: [one.model_dump_json() for one in log],
)

corrections = Step(
    "reviews",
    "shard",
    (CORRECTIONS,),
    find_corrections,
    (
        CORRECTION_LOG,
        claims.rows,
        bare_leaves,
        items,
        Derived(documents_by_item, directory, pages, items),
        s.JUDGE_NAMES,
    ),
    version="2",
    needed=Derived(bool, CORRECTION_LOG),
)
