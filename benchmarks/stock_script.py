"""The script that anyone would write first: BM25's top ten, each whole abstract through NLI."""

import gzip
import json
import time
from pathlib import Path

import bm25s
import Stemmer
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from veracity_assets.models.judges.local import LocalJudgeSettings

BATCH = 4
"""On a CPU, larger batches of whole abstracts are slower."""


def seconds(data: Path, every: int) -> float:
    """Its time on the dev claims, with the index built. `every` > 1 times a sample, and scales."""
    with gzip.open(data / "corpus.jsonl.gz") as file:
        papers = [json.loads(line) for line in file]
    abstracts = [" ".join([paper["title"], *paper["abstract"]]) for paper in papers]
    lines = (data / "claims_dev.jsonl").read_text().splitlines()
    claims = [json.loads(line)["claim"] for line in lines]
    options = {"stopwords": "en", "stemmer": Stemmer.Stemmer("english"), "show_progress": False}
    index = bm25s.BM25()
    index.index(bm25s.tokenize(abstracts, **options), show_progress=False)

    start = time.perf_counter()
    name = LocalJudgeSettings().model
    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModelForSequenceClassification.from_pretrained(name, dtype=torch.float32).eval()
    found, _ = index.retrieve(bm25s.tokenize(claims, **options), k=10, show_progress=False)
    pairs = [
        tokenizer(abstracts[at], claim, truncation="only_first", max_length=512)
        for claim, top in zip(claims, found, strict=True)
        for at in top
    ]
    pairs.sort(key=lambda pair: len(pair["input_ids"]))
    batches = [pairs[at : at + BATCH] for at in range(0, len(pairs), BATCH)]
    sample = batches[every // 2 :: every]
    prepared = time.perf_counter()
    with torch.inference_mode():
        for batch in sample:
            model(**tokenizer.pad(batch, return_tensors="pt"))
    return prepared - start + (time.perf_counter() - prepared) * len(batches) / len(sample)
