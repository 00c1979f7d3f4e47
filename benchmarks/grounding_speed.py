"""The `ground` job against sliding its NLI model over the whole source, and as sources grow.

DATA holds wice/dev.jsonl.gz. FOLDER is new.
"""

import gzip
import json
import os
import subprocess
import sys
import time
from itertools import accumulate
from pathlib import Path

from harness import arguments, configure, report, veracity, write_rows

from veracity_assets.models.judges.local import LocalJudgeSettings

WINDOW_TOKENS, OVERLAP_TOKENS = 512, 64
PAGE_CHARS = 3000
PAGES = (10, 50, 100)
SENTENCES = 10


def sliding_seconds(rows: list[dict], every: int) -> float:
    """`every` > 1 times a sample of the windows, and scales."""
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    start, name = time.perf_counter(), LocalJudgeSettings().model
    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModelForSequenceClassification.from_pretrained(name, dtype=torch.float32).eval()
    windows = []
    for row in rows:
        source, claim = (
            tokenizer(text, add_special_tokens=False)["input_ids"]
            for text in (" ".join(row["evidence"]), row["claim"])
        )
        size, end = WINDOW_TOKENS - len(claim) - 3, [tokenizer.sep_token_id]
        for at in range(0, max(1, len(source) - OVERLAP_TOKENS), size - OVERLAP_TOKENS):
            windows.append([tokenizer.cls_token_id, *source[at : at + size], *end, *claim, *end])
    sample = sorted(windows, key=len)[every // 2 :: every]
    prepared = time.perf_counter()
    with torch.inference_mode():
        for window in sample:  # on a CPU, batches of this length are no faster
            model(input_ids=torch.tensor([window]))
    return prepared - start + (time.perf_counter() - prepared) * len(windows) / len(sample)


def growth(rows: list[dict], project: Path, pages: int) -> dict[str, float]:
    """The same ten sentences, against WiCE's pages end to end, in a process of its own."""
    lines = list(dict.fromkeys(line for row in rows for line in row["evidence"]))
    fitting = sum(end <= pages * PAGE_CHARS for end in accumulate(map(len, lines)))
    text = "\n\n".join(row["claim"] for row in rows[:SENTENCES])
    write_rows(project / "long.jsonl", [{"text": text, "source": lines[:fitting]}])
    configure(project, datasets={"long": {"job": "ground", "input": "long.jsonl"}})
    start = time.perf_counter()
    command = [sys.executable, "-m", "veracity_assets", "run", "--project", project]
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    assert status == 0
    seconds = time.perf_counter() - start
    return {f"{pages}_pages_s": seconds, f"{pages}_pages_mb": usage.ru_maxrss / 1e3}


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--sliding-every", type=int, default=1, help="time every Nth window")
    given = parser.parse_args()
    given.project.mkdir(parents=True)
    wice = given.data / "wice" / "dev.jsonl.gz"
    with gzip.open(wice) as file:
        claims = [json.loads(line) for line in file]
    for count in PAGES:
        report(growth(claims, given.project / f"{count}_pages", count))
    configure(given.project, datasets={"wice": {"job": "ground", "input": wice}})
    _, ground_s = veracity(given.project, "run")
    sliding_s = sliding_seconds(claims, given.sliding_every)
    report({"ground_s": ground_s, "sliding_s": sliding_s, "times_as_fast": sliding_s / ground_s})
