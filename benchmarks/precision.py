"""Whether bfloat16 gives float32's answers, on the direction calls of a project that has run.

Usage: python benchmarks/precision.py PROJECT [PAIRS]
"""

import sys
import time
from pathlib import Path

import numpy as np

from veracity_assets.engine.views import queryable
from veracity_assets.models.local import LocalModel, best_dtype
from veracity_assets.project.project import Project
from veracity_assets.store.catalog import query

PAIRS = """
    SELECT DISTINCT quote, leaf FROM judgments JOIN leaves USING (dataset, claim_id, leaf_id)
    WHERE status = 'ok' ORDER BY md5(quote || leaf)
"""


def probabilities(project: Project, dtype: str, pairs: list[tuple[str, str]]) -> np.ndarray:
    model = LocalModel.find(
        "entailment", project.settings.judges["local"].model, dtype, project.root
    )
    start = time.perf_counter()
    replies = {answer.index: answer.reply for batch in model.answer(pairs) for answer in batch}
    print(f"{dtype}: {time.perf_counter() - start:.0f} s")
    odds = np.exp([model.decode(replies[at]) for at in range(len(pairs))])
    return odds / odds.sum(axis=1, keepdims=True)


if __name__ == "__main__":
    project = Project.load(Path(sys.argv[1]))
    pairs = query(queryable(project), PAIRS)[1][: int(sys.argv[2]) if sys.argv[2:] else 200]
    full, half = (probabilities(project, dtype, pairs) for dtype in ("float32", "bfloat16"))
    print(f"same label on {(full.argmax(1) == half.argmax(1)).sum()} of {len(pairs)} pairs")
    print(f"largest difference in a probability: {abs(full - half).max():.3f}")
    print(f"this CPU gets {best_dtype()}")
