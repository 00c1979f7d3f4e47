"""`veracity train`: labelled evidence and corrections, made into a better built-in judge."""

from collections.abc import Sequence
from contextlib import closing
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from veracity_assets.engine.reports.published import Published
from veracity_assets.errors import VeracityError
from veracity_assets.jobs.verify.learning.examples import (
    Example,
    Row,
    corrected_items,
    examples_of,
    labelled_items,
    readers,
    split,
)
from veracity_assets.jobs.verify.learning.folds import folds_of, named_documents
from veracity_assets.jobs.verify.local_judge.reading import Reader
from veracity_assets.jobs.verify.reports.evaluation.metrics import of_classes
from veracity_assets.models import hardware, registry
from veracity_assets.models.budget import Budget
from veracity_assets.models.calls import Calls
from veracity_assets.models.local import LocalModel
from veracity_assets.models.pair_readers import read_all
from veracity_assets.models.training import RECORD, Recipe, Training, claim_hash
from veracity_assets.project.project import Project
from veracity_assets.store.call_cache import CallCache
from veracity_assets.store.files import atomic_write

FOLDS = 7
"""One of them is held out."""
CLASS_NAMES = ("supported", "neither", "refuted")


def train(
    project: Project, published: Published, dataset: str, name: str, recipe: Recipe, folder: Path
) -> dict[str, Any]:
    """`name` is the judge to start from, and `folder` is where the new model goes."""
    if folder.exists():
        raise VeracityError(f"{folder} already exists. Choose another folder with --out.")
    hardware.require_torch("Training")
    judge = registry.ready(project, name).trainable()
    claims = published.table("claims", dataset).drop_nulls("supporting_doc_ids")
    views = ("corrections", "leaves", "retrieval_results")
    corrected = corrected_items(*(published.table(view, dataset) for view in views))
    if not any(claims[f"{side}_doc_ids"].list.len().sum() for side in ("supporting", "refuting")):
        claims = claims.clear()
    if claims.is_empty() and not corrected:
        raise VeracityError(
            f"'{dataset}' has no labelled evidence and no corrected direction. Give its claims an "
            '`evidence` column, such as {"DOC_ID": [{"label": "supports"}]}, or correct some.'
        )
    items, absent = _items(project, published, dataset, claims)
    folds = folds_of(claims, published.table("retrieval_results", dataset), FOLDS)
    taught, held_out = split(items, corrected, {x for x in folds if folds[x] == FOLDS - 1})
    if not held_out and not corrected:
        raise VeracityError(
            f"'{dataset}' has too few labelled claims to hold some out: "
            f"it takes claims about at least {FOLDS} unrelated documents."
        )

    header = project.prompt("direction", dataset).header
    taught, held_out = (_with_texts(published, dataset, some) for some in (taught, held_out))
    with closing(CallCache.of(project)) as answers:
        calls = Calls(answers, Budget(answers), dataset, "train")
        measure = partial(_figures, held_out, readers(held_out, judge, header, calls), calls)
        before = measure(judge.direction)
        each = zip(taught, readers(taught, judge, header, calls), strict=True)
        pairs = [example for item, reader in each for example in examples_of(item, reader)]
        with atomic_write(folder) as draft:
            trained = _learn(judge.direction, pairs, recipe, draft)
            record = _record(judge.direction, dataset, recipe, taught)
            (draft / RECORD).write_text(record.model_dump_json(indent=1), "utf-8")
            after = measure(trained.model_copy(update={"name": folder.name}))
            if (after["macro_f1"] or 0) < (before["macro_f1"] or 0):
                raise VeracityError(
                    f"Training made the judge worse on the {len(held_out):,} pairs held out: "
                    f"macro-F1 {after['macro_f1']:.3f} against {before['macro_f1']:.3f}. "
                    "No model was written. Add labels, or try fewer --epochs."
                )
    sizes = {"pairs": len(pairs), "held_out_pairs": len(held_out)}
    about = {"dataset": dataset, "model": folder, "corrections": len(corrected)}
    return about | {"absent_documents": absent} | sizes | {"before": before, "after": after}


def _items(
    project: Project, published: Published, dataset: str, claims: pl.DataFrame
) -> tuple[list[Row], list[str]]:
    """What there is to learn from, and the labelled documents that no collection has."""
    results = published.table("retrieval_results", dataset)
    on_topic = published.table("judgments", dataset).filter(status="ok")
    searched = pl.col("collection").is_in(project.dataset(dataset).collections)
    items = list(
        labelled_items(claims, results, on_topic, published.whole("corpus").filter(searched))
    )
    return items, sorted(named_documents(claims) - {item["doc_id"] for item in items})


def _with_texts(published: Published, dataset: str, items: Sequence[Row]) -> list[Row]:
    """Less those whose document has been taken down."""
    text_of = cache(partial(published.document, dataset))
    texts = (item.get("text") or text_of(item["collection"], item["doc_id"]) for item in items)
    return [item | {"text": text} for item, text in zip(items, texts, strict=True) if text]


def _learn(
    model: LocalModel, examples: Sequence[Example], recipe: Recipe, folder: Path
) -> LocalModel:
    from veracity_assets.models.fine_tuning import fine_tune

    pairs = [example.pair for example in examples]
    fine_tune(model, pairs, [example.label for example in examples], recipe, folder)
    return model.with_weights(folder)


def _figures(
    items: Sequence[Row], readers: Sequence[Reader], calls: Calls, model: LocalModel
) -> dict[str, float | None]:
    """Of its likeliest class for each item. An item that it fails on is wrong."""
    if not items:
        return dict.fromkeys(("accuracy", "macro_f1"))
    readings = read_all(
        [reader.read() for reader in readers],
        model,
        lambda pairs, _: calls.ask(model, pairs, f"Testing {model.name}"),
    )
    said = [CLASS_NAMES[np.argmax([x.pro, 0, x.con])] if x else "failed" for x in readings]
    figures = of_classes([CLASS_NAMES[item["label"]] for item in items], said)
    return {name: figures[name].value for name in ("accuracy", "macro_f1")}


def _record(base: LocalModel, dataset: str, recipe: Recipe, taught: Sequence[Row]) -> Training:
    earlier = base.training
    learned = {claim_hash(item["leaf"]) for item in taught}
    read = {item["doc_id"] for item in taught}
    return Training(
        base=earlier.base if earlier else base.name,
        dataset=dataset,
        recipe=recipe,
        claims=tuple(sorted(learned.union(earlier.claims if earlier else ()))),
        documents=tuple(sorted(read.union(earlier.documents if earlier else ()))),
    )
