"""The `veracity` command, with word counts in place of its three models, and fiction to run it on.

Vectors have the real embedder's 384 dimensions, so memory and disk are as they would be.
"""

import random
import sys
import zlib
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, product
from pathlib import Path

import numpy as np

from veracity_assets.cli import main
from veracity_assets.models import hub
from veracity_assets.models.answer import Answer
from veracity_assets.models.local import LocalModel, Texts

DIMENSIONS, BATCH = 384, 2000
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aiou"]
VOCABULARY = ["".join(parts) for parts in product(SYLLABLES, repeat=3)]
random.Random(0).shuffle(VOCABULARY)
ZIPF = list(accumulate(1 / (rank + 10) for rank in range(len(VOCABULARY))))


def sentences(number: int, count: int) -> list[str]:
    """Those of one document, the same each time, in words as unevenly common as real ones."""
    words = random.Random(number).choices(VOCABULARY, cum_weights=ZIPF, k=12 * count)
    return [
        f"The {' '.join(words[at : at + 6])} and {' '.join(words[at + 6 : at + 12])}."
        for at in range(0, len(words), 12)
    ]


def documents(how_many: int, length: int = 4) -> Iterator[dict]:
    return ({"id": f"d{n}", "text": " ".join(sentences(n, length))} for n in range(how_many))


def claims(how_many: int, among: int, length: int = 4) -> Iterator[dict]:
    """Claim `cN` is a sentence of document `dM`, where M is N modulo `among`. A third deny it."""
    for number in range(how_many):
        said = sentences(number % among, length)[number // among % length]
        denied = number % 3 == 0
        yield {
            "id": f"c{number}",
            "claim": said.replace(" and ", " and not " if denied else " and "),
            "label": "refuted" if denied else "supported",
            "cited_doc_ids": [f"d{number % among}"],
        }


def answer(model: LocalModel, requests: Sequence[Texts]) -> Iterator[list[Answer]]:
    respond = {"embed": _embed, "relevance": _relevance, "entailment": _entailment}[model.task]
    for start in range(0, len(requests), BATCH):
        some = enumerate(requests[start : start + BATCH], start)
        yield [Answer(at, model.encode(np.asarray(respond(*texts)))) for at, texts in some]


def _embed(text: str) -> np.ndarray:
    vector = _directions()[[zlib.crc32(word.encode()) % 2**14 for word in _words(text)]].sum(axis=0)
    return vector / np.linalg.norm(vector)


def _relevance(query: str, passage: str) -> list[float]:
    return [12 * _share(query, passage) - 6]


def _entailment(premise: str, hypothesis: str) -> list[float]:
    if _share(hypothesis, premise) < 0.8:
        return [0, 4, 0]
    return [4, 0, 0] if ("not" in _words(premise)) == ("not" in _words(hypothesis)) else [0, 0, 4]


def _share(claim: str, passage: str) -> float:
    return len(_words(claim) & _words(passage)) / len(_words(claim))


def _words(text: str) -> set[str]:
    return set(text.lower().replace(".", "").split()) - {"the", "and"} or {text}


@cache
def _directions() -> np.ndarray:
    return np.random.default_rng(0).standard_normal((2**14, DIMENSIONS), np.float32)


if __name__ == "__main__":
    hub.locate = lambda *_: (Path("stand-in"), "stand-in")
    LocalModel.answer = answer
    main(sys.argv[1:])
