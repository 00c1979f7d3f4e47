"""The CPU time of a first run of ten small `verify` datasets, with stand-in models.

The models take almost none of it, so this measures the planner, the store and Dagster.
"""

import resource
from pathlib import Path
from tempfile import TemporaryDirectory

import stand_in
from harness import configure, report, veracity, write_rows

DATASETS, CLAIMS, DOCUMENTS = 10, 5, 50

with TemporaryDirectory() as folder:
    project = Path(folder)
    claims = list(stand_in.claims(DATASETS * CLAIMS, DOCUMENTS))
    write_rows(project / "notes.jsonl", stand_in.documents(DOCUMENTS))
    for number in range(DATASETS):
        write_rows(project / f"{number}.jsonl", claims[number::DATASETS])
    configure(
        project,
        collections={"notes": {"path": "notes.jsonl", "source_type": "peer_reviewed"}},
        datasets={
            f"desk{number}": {"input": f"{number}.jsonl", "collections": ["notes"]}
            for number in range(DATASETS)
        },
    )
    run, seconds = veracity(project, "run", stand_in=True)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu_seconds = usage.ru_utime + usage.ru_stime
    report({"model calls": run["model_calls"], "seconds": seconds, "CPU seconds": cpu_seconds})
