"""Input past a limit is refused, in a process that has little memory and little time."""

import gzip
import json
import resource
import zipfile

import polars as pl
import pytest
import xlsxwriter

pytestmark = pytest.mark.slow

MOST_BYTES, MOST_CPU_S = 1_500_000_000, 60
MEGABYTE = b"a" * 10**6


def huge(path):
    with path.open("wb") as file:
        file.truncate(3 * 10**9)


def gzip_bomb(path):
    path.write_bytes(gzip.compress(MEGABYTE) * 3000)


def zip_bomb(path):
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive,
        archive.open("x", "w") as file,
    ):
        file.writelines([MEGABYTE] * 150)


def many_tags(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b"<w:p/>" * 3_000_000)


def parquet_bomb(path):
    rows = pl.DataFrame({"claim": ["a" * 10**5]}).cast(pl.Categorical)
    rows.select(pl.col("claim").gather([0] * 30_000)).write_parquet(path)


def far_cell(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "claim")
        sheet.write("XFD1048576", "x")


def deep_tree(path):
    tree = '{"op": "and", "children": [' * 100_000 + '{"id": "a", "text": "x"}' + "]}" * 100_000
    path.write_text(json.dumps({"claim": "x", "tree": tree}))


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_CPU_S, MOST_CPU_S))


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("in.json", huge, "over 500 MB"),
        ("in.csv", huge, "a line is over the limit"),
        ("in.jsonl.gz", gzip_bomb, "unpacks to over"),
        ("in.xlsx", zip_bomb, "unpacks to over"),
        ("in.xlsx", far_cell, "spans over"),
        ("in.parquet", parquet_bomb, "unpacks to over"),
        ("in.txt", lambda path: path.write_bytes(MEGABYTE), "the limit is 2,000"),
        ("in.jsonl", deep_tree, "tree"),
        ("in.docx", zip_bomb, "unpacks to over"),
        ("in.docx", many_tags, "XML tags"),
        ("in.pptx", many_tags, "XML tags"),
        ("in.xlsx", many_tags, "XML tags"),
        ("in.pdf", huge, "over 500 MB"),
    ],
)
def test_it_is_refused_with_its_file_and_cause(project, monkeypatch, name, make, cause):
    # Arrow's usual allocator reserves a gigabyte that it never touches, which the cap would count.
    monkeypatch.setenv("ARROW_DEFAULT_MEMORY_POOL", "system")
    make(project.root / name)
    if name.endswith((".docx", ".pptx", ".pdf")):
        project.settings["collections"]["notes"]["path"] = name
    else:
        project.main["input"] = name
    refused = project.save().start("plan", preexec_fn=capped)
    try:
        _, said = refused.communicate(timeout=300)  # out of memory, a process may hang
    finally:
        refused.kill()
    (project.root / name).unlink()
    assert refused.returncode == 2 and name in said and cause in said, said[-500:]
