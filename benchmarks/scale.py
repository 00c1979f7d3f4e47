"""Time and peak memory of a first `veracity run` on a large corpus, and on a tenth of it.

The documents are fiction, and the models are the stand-ins, so this measures all but the models.
"""

import argparse
import resource
from pathlib import Path

import stand_in
from harness import configure, report, veracity, write_rows


def measure(project: Path, documents: int, claims: int, length: int) -> dict[str, float]:
    dataset = {"input": "claims.jsonl", "collections": ["papers"], "rubric": "single_source"}
    papers = {"path": "papers.jsonl", "source_type": "peer_reviewed"}
    configure(project, collections={"papers": papers}, datasets={"desk": dataset})
    write_rows(project / "papers.jsonl", stand_in.documents(documents, length))
    write_rows(project / "claims.jsonl", stand_in.claims(claims, documents, length))
    _, seconds = veracity(project, "run", stand_in=True)
    scores, _ = veracity(project, "eval", "desk", stand_in=True)
    return {
        "documents": documents,
        "claims": claims,
        "input_mb": (project / "papers.jsonl").stat().st_size / 1e6,
        "seconds": seconds,
        "peak_memory_gb": resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e9,
        **{name: scores[name] for name in ("ndcg_at_10", "accuracy")},
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="NEW_FOLDER")
    parser.add_argument("--documents", type=int, default=1_000_000)
    parser.add_argument("--claims", type=int, default=10_000)
    parser.add_argument("--sentences", type=int, default=8, help="a document's, of 92 characters")
    given, times = parser.parse_args(), []
    for part in (10, 1):
        sizes = given.documents // part, given.claims // part, given.sentences
        report(figures := measure(given.folder / str(sizes[0]), *sizes))
        times.append(figures["seconds"])
    report({"growth": times[1] / times[0]})
