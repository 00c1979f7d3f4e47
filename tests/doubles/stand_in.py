"""Quick, deterministic stand-ins for the three local models. They compare words."""

import json
import os
import time
import zlib
from pathlib import Path

import numpy as np

from veracity_assets.models import hub
from veracity_assets.models.answer import Answer
from veracity_assets.models.local import LocalModel
from veracity_assets.search.terms import terms, words

REAL_ANSWER = LocalModel.answer


class StandIn:
    def __init__(self):
        self.asked = []
        """Each request that reached a model, as (task, model, texts)."""
        self.fails = lambda task, texts: False

    def install(self, set_attribute=setattr):
        set_attribute(hub, "locate", lambda *_: (Path("stand-in"), "stand-in"))

        def answer(model, requests):
            is_built_in = model.runtime in ("onnx", "torch")
            return (self.answer if is_built_in else REAL_ANSWER)(model, requests)

        set_attribute(LocalModel, "answer", answer)

    def answer(self, model, requests):
        for index, texts in enumerate(requests):
            self.asked.append((model.task, model.name, texts))
            if log := os.environ.get("STAND_IN_LOG"):
                with Path(log).open("a") as file:
                    file.write(json.dumps(self.asked[-1]) + "\n")
                time.sleep(0.01)
            if self.fails(model.task, texts):
                yield [Answer(index, None, "it broke")]
            else:
                output = globals()[model.task](model.name, *texts)
                yield [Answer(index, model.encode(np.array(output, dtype=float)))]

    def requests(self, task):
        return [texts for own, _, texts in self.asked if own == task]


def embed(model, text):
    counts = np.bincount([zlib.crc32(term.encode()) % 64 for term in terms(text)], minlength=64)
    return counts / (np.linalg.norm(counts) or 1)


def relevance(model, query, passage):
    return [12 * _share(query, passage) - 6]


def entailment(model, premise, hypothesis):
    sure = 3 + zlib.crc32(f"{model}{premise}{hypothesis}".encode()) % 100 / 100
    if hypothesis == "This claim is made by us." and {"we", "our"} & set(words(premise)):
        return [sure, 0, 0]
    if _share(hypothesis, premise) < 0.6:
        return [0, sure, 0]
    agree = ("not" in words(premise)) == ("not" in words(hypothesis))
    return [sure, 0, 0] if agree else [0, 0, sure]


def _share(claim, passage):
    return len(set(terms(claim)) & set(terms(passage))) / (len(set(terms(claim))) or 1)
