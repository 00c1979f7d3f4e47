"""How many labelled cells of real PDFs are read with the right row, column and scale.

python benchmarks/table_cells.py DATA/factsheets [benchmarks/labels/cells_tuning.jsonl]
"""

import json
import re
import sys
from pathlib import Path

import polars as pl

from veracity_assets.documents.document import CORPUS
from veracity_assets.documents.pdf.reader import read_pdf
from veracity_assets.documents.structure import structure_of

HELD_OUT = Path(__file__).parent / "labels/cells_held_out.jsonl"


def words(label: str | None) -> str:
    """Without a reference to a note, which the labels leave out."""
    return " ".join(re.findall(r"\w+", re.sub(r"\(note \d+\)", "", label or "").casefold()))


def is_right(cell: dict, label: dict) -> bool:
    row, column = words(cell["row_label"]), words(re.sub(r"\S000", "", cell["column_label"] or ""))
    # A row that is marked only by a numbered key is labelled with that number.
    has_row = row == words(label["row"]) or (label["row"] == row[:1] and row[1:2] == " ")
    # The labels give a scale from a header or caption, and none that the row or cell has itself.
    scale = "%" if cell["text"].endswith("%") and label["scale"] else cell["scale"]
    has_scale = scale == label["scale"] or (
        not label["scale"] and f"({scale})" in label["row"].replace("\u2019", "'")
    )
    return has_row and has_scale and column == words(" ".join(label["column"]))


def main(folder: Path, labelled: Path = HELD_OUT) -> None:
    labels = [json.loads(line) for line in labelled.read_text().splitlines()]
    names = sorted({label["file"] for label in labels})
    corpus = CORPUS.frame(read_pdf(folder / name).as_row() | {"doc_id": name} for name in names)
    cells, right = pl.concat(structure_of(corpus.lazy())[2]), 0
    for label in labels:
        found = cells.filter(doc_id=label["file"], page=label["page"], text=label["value"])
        if any(is_right(cell, label) for cell in found.to_dicts()):
            right += 1
        else:
            print(label, "was read as", found.select("row_label", "column_label", "scale").rows())
    print(f"{right} of {len(labels)} cells have the right row, column and scale.")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
