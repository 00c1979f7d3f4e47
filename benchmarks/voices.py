"""Fits the weights by which the built-in judge tells voices, and tries each set on the others'."""

import argparse
import random
import tomllib
from pathlib import Path

import numpy as np
from extract_generator import Writer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

from veracity_assets.documents.sentences import sentence_spans
from veracity_assets.jobs.worksheet.facts import VOICES
from veracity_assets.jobs.worksheet.names import first_word
from veracity_assets.jobs.worksheet.voice import Prose
from veracity_assets.models.judges.local import LocalJudgeSettings
from veracity_assets.models.local import LocalModel

WORDINGS = Path(__file__).parent / "wordings"
SHORT_NAMES = 0.2
"""The share of sources that go by one word."""


def worded(frame: str, bank: dict, dice: random.Random) -> Prose:
    writer = Writer(bank, dice)
    source = dice.choice(bank["outsiders"])
    source = source.split()[0] if dice.random() < SHORT_NAMES else source
    kinds = bank["claims"].values()
    claims = [x for kind in kinds for key, own in kind.items() if key != "summaries" for x in own]
    text = writer.prose(dice.choice(claims), frame, outsider=source)
    return Prose(text, list(sentence_spans(text)), [*map(first_word, (writer.firm, writer.fund))])


def fit() -> None:
    bank, sets = (tomllib.loads((WORDINGS / f"{x}.toml").read_text()) for x in ("first", "voices"))
    dice = random.Random(1)
    examples = [
        (name, voice, worded(frame, bank, dice))
        for name, own in (sets | {"first": bank["voices"]}).items()
        for voice in VOICES
        for frame in own[voice]
    ]
    groups, voices, proses = map(np.array, zip(*examples, strict=True))
    nli = LocalModel.find("entailment", LocalJudgeSettings().model, "auto", Path())
    pairs = [pair for prose in proses for pair in prose.questions]
    logits = {pairs[x.index]: nli.decode(x.reply) for some in nli.answer(pairs) for x in some}
    signs = np.array([prose.signs(logits) for prose in proses])

    model = LogisticRegression(C=1, fit_intercept=False, max_iter=1000)
    said = cross_val_predict(model, signs, voices, groups=groups, cv=LeaveOneGroupOut())
    for name in (*dict.fromkeys(groups), *VOICES):
        own = (groups == name) | (voices == name)
        print(f"{name:12}{(said == voices)[own].sum():4} of {own.sum()}")
    for voice, weights in zip(model.fit(signs, voices).classes_, model.coef_, strict=True):
        print(f"{voice.upper()}: {tuple(weights.round(2).tolist())},")


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    fit()
