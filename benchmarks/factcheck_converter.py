"""Factcheck-Bench as Veracity's inputs: passages.jsonl, claims.jsonl and answers.jsonl.

SOURCE is benchmark.jsonl.gz, the benchmark file of github.com/yuxiaw/Factcheck-GPT, gzipped.
The labellers' own evidence is left out, since it states their conclusions.
"""

import argparse
import gzip
import json
from pathlib import Path

from harness import write_rows

STANCES = {"completely-support": "supports", "refute": "refutes"}
PER_CLAIM = (
    *("claims", "claims_factuality_label"),
    *("auto_evidence", "auto_evidence_url", "stance_claim_autoEvid"),
)


def convert(source: Path, folder: Path) -> None:
    with gzip.open(source) as lines:
        responses = [json.loads(line) for line in lines]
    passages: dict[tuple[str, str], str] = {}
    claims, answers = [], []
    for number, response in enumerate(responses, 1):
        answers.append({"id": f"a{number}", "text": response["response"]})
        for sentence in response["sentences"].values():
            for claim, label, texts, urls, stances in zip(
                *map(sentence.get, PER_CLAIM), strict=True
            ):
                found = zip(texts, urls, strict=True)
                ids = [passages.setdefault(one, f"p{len(passages) + 1}") for one in found]
                evidence = {
                    doc_id: [{"label": STANCES[stance]}]
                    for doc_id, stance in zip(ids, stances, strict=False)  # opinions have none
                    if stance in STANCES
                }
                claims.append(
                    {"id": f"c{len(claims) + 1}", "claim": claim, "label": label}
                    | {"evidence": evidence, "answer": f"a{number}", "sentence": sentence["text"]}
                )
    documents = [{"id": id_, "text": text, "url": url} for (text, url), id_ in passages.items()]
    for name, rows in {"passages": documents, "claims": claims, "answers": answers}.items():
        write_rows(folder / f"{name}.jsonl", rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, metavar="SOURCE")
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    convert(**vars(parser.parse_args()))
