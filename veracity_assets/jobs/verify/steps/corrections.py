"""Editors' corrections. They come after every gate, so none calls a model."""

from veracity_assets.engine.config import read_reviews, review_log
from veracity_assets.engine.document_steps import directory
from veracity_assets.engine.step import Derived, Step
from veracity_assets.jobs.verify.corrections.log import Correction
from veracity_assets.jobs.verify.corrections.standing import CORRECTIONS, find_corrections
from veracity_assets.jobs.verify.gathering.roots import documents_by_item
from veracity_assets.jobs.verify.steps import config as s
from veracity_assets.jobs.verify.steps.claims import bare_leaves, claims
from veracity_assets.jobs.verify.steps.evidence import items, pages

CORRECTION_LOG = review_log(
    "correction_log",
    lambda project, dataset: read_reviews(project, dataset, Correction),
    lambda log: [line.model_dump_json() for line in log],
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
