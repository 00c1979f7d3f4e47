"""Texts a second through each default model, beside each backend of sentence-transformers.

DATA is as for scifact.py. PYTHON has `sentence-transformers[onnx,openvino]`, whose pins do not fit
Veracity's. With `--device cuda` both sides run on the GPU, in bfloat16. A backend's error is the
root mean square of its outputs' difference from float32's, as a share of their spread.
"""

import gzip
import json
import subprocess
import time
from pathlib import Path

import numpy as np
from harness import arguments, read_rows

from veracity_assets.models import hardware, registry
from veracity_assets.models.local import LocalModel
from veracity_assets.project.project import Project
from veracity_assets.project.settings import Settings

TEXTS = {"embed": 400, "relevance": 200, "entailment": 64}


def requests(data: Path) -> dict[str, list[tuple[str, ...]]]:
    """Such as a run asks: sentences to embed, abstracts to rank, and three sentences to read."""
    with gzip.open(data / "corpus.jsonl.gz") as file:
        abstracts = {paper["doc_id"]: paper["abstract"] for paper in map(json.loads, file)}
    claims = read_rows(data / "claims_train.jsonl")[::2]
    cited = [(row["claim"], abstracts[row["cited_doc_ids"][0]]) for row in claims]
    return {
        "embed": [(abstract[-1],) for _, abstract in cited],
        "relevance": [(claim, " ".join(abstract)[:800]) for claim, abstract in cited],
        "entailment": [(" ".join(abstract[-3:]), claim) for claim, abstract in cited],
    }


def ours(model: LocalModel, texts: list, rounds: int) -> tuple[float, list]:
    list(model.answer(texts[:1]))
    seconds = []
    for _ in range(rounds):
        start = time.perf_counter()
        replies = {x.index: x.reply for batch in model.answer(texts) for x in batch}
        seconds.append(time.perf_counter() - start)
    return min(seconds), [model.decode(replies[at]) for at in range(len(texts))]


def theirs(python: str, model: LocalModel, texts: list, folder: Path, rounds: int) -> dict:
    job = {"model": str(model.folder), "task": model.task, "texts": texts, "rounds": rounds}
    job |= {"folder": str(folder / model.task), "device": model.device, "cores": hardware.cores()}
    folder.mkdir(parents=True, exist_ok=True)
    (path := folder / "job.json").write_text(json.dumps(job))
    subprocess.run([python, Path(__file__).with_name("other_backends.py"), path], check=True)
    return json.loads(path.read_text())


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("python", metavar="PYTHON")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--rounds", type=int, default=3, help="of which the fastest counts")
    given = parser.parse_args()
    project = Project(Path(), Settings(judges={"local": {"device": given.device}}))
    asked = requests(given.data)
    for model in registry.ready(project, "local").models:
        texts = asked[model.task][: TEXTS[model.task]] * (1 if given.device == "cpu" else 50)
        results = theirs(given.python, model, texts, given.project, given.rounds)
        exact = model.model_copy(update={"dtype": "float32"})
        results |= {f"Veracity {x.dtype}": ours(x, texts, given.rounds) for x in (model, exact)}
        reference = np.ravel(results["Veracity float32"][1])
        print(f"\n{model.name}")
        for name, (seconds, outputs) in results.items():
            error = np.sqrt(np.mean((np.ravel(outputs) - reference) ** 2)) / reference.std()
            print(f"{name:28}{len(texts) / seconds:9.2f} a second   error {error:.3f}", flush=True)
