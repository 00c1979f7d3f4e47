"""AVeriTeC: fact-checkers' claims, searched in the evidence that they gathered.

DATA holds claims.jsonl.gz and corpus.jsonl.gz, in which each answer is titled by its question.
"""

from harness import arguments, configure, report_evaluation, veracity

if __name__ == "__main__":
    given = arguments(__doc__).parse_args()
    claims = {"input": given.data / "claims.jsonl.gz", "collections": ["answers"]}
    configure(
        given.project,
        collections={"answers": {"path": given.data / "corpus.jsonl.gz"}},
        datasets={"claims": claims | {"rubric": "single_source"}},
    )
    veracity(given.project, "run")
    report_evaluation("AVeriTeC", given.project, "claims", ("macro_f1", "accuracy", "coverage"))
