"""Fitting the built-in judge's mapping to labelled evidence, by logistic regression."""

import numpy as np
import polars as pl

from veracity_assets.engine.reports.figures import Array
from veracity_assets.jobs.verify.dials import MappingDials
from veracity_assets.jobs.verify.gathering.mapping import SIDE_LOGITS, side_terms

FEWEST_A_SIDE = 10
RIDGE = 1.0
NEWTON_STEPS = 25


def labelled_answers(
    answers: pl.DataFrame, results: pl.DataFrame, claims: pl.DataFrame
) -> pl.DataFrame:
    """The NLI model's answers about labelled evidence, with `gold`: 0 for, 1 against, 2 neither."""
    doc_ids = results.select("item_id", "doc_id").unique()
    labels = claims.select("claim_id", "supporting_doc_ids", "refuting_doc_ids").drop_nulls()
    pro, con = (pl.col(name).list.contains(pl.col("doc_id")) for name in labels.columns[1:])
    return (
        answers.drop_nulls("neutral_logit")
        .join(doc_ids, on="item_id", maintain_order="left")
        .join(labels, on="claim_id", maintain_order="left")
        .with_columns(gold=pl.when(pro).then(0).when(con).then(1).otherwise(2))
    )


def fit_mapping(labelled: pl.DataFrame) -> dict[str, float]:
    """Dials that calibrate strengths as probabilities. Empty if there are too few labels."""
    gold = labelled["gold"].to_numpy()
    if np.bincount(gold, minlength=3).min() < FEWEST_A_SIDE:
        return {}
    names = list(side_terms(SIDE_LOGITS[0]))
    sides = [labelled.select(**side_terms(logit)).to_numpy() for logit in SIDE_LOGITS]
    terms = np.stack([*sides, np.zeros_like(sides[0])], axis=1)  # item, class, dial
    usual = np.array([getattr(MappingDials(), name) for name in names])
    weights = np.zeros(len(names))
    for _ in range(NEWTON_STEPS):
        probabilities = _softmax(terms @ weights)
        centred = terms - np.einsum("ic,icd->id", probabilities, terms)[:, None]
        gradient = centred[np.arange(len(gold)), gold].sum(axis=0) - RIDGE * (weights - usual)
        hessian = np.einsum("ic,icd,ice->de", probabilities, centred, centred)
        step = np.linalg.solve(hessian + RIDGE * np.eye(len(names)), gradient)
        weights += step / max(1, np.abs(step).max())
    least = _threshold(_softmax(terms @ weights), gold)
    fitted = dict(zip(names, weights.round(2).tolist(), strict=True))
    fitted["logit_scale"] = max(0, fitted["logit_scale"])
    return fitted | {"support_min": least, "refute_min": least}


def _softmax(logits: Array) -> Array:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def _threshold(probabilities: Array, gold: np.ndarray) -> float:
    """For calibrated probabilities, the best threshold is half the best achievable F1."""
    side, sure = probabilities[:, :2].argmax(axis=1), probabilities[:, :2].max(axis=1)
    passing = (sure >= least for least in np.arange(0.1, 0.9, 0.05))
    scores = (2 * (x & (side == gold)).sum() / (x.sum() + (gold < 2).sum()) for x in passing)
    return round(float(max(scores)) / 2, 2)
