"""The time and memory that reading PDFs takes: real ones, and 10 to 100 pages of one report.

python benchmarks/pdf_speed.py DATA/factsheets [CHECKOUT]

CHECKOUT is another version's source, whose reader is then timed in the same run.
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pypdfium2

READ = """
import atexit, resource, sys
from pathlib import Path

def used():
    both = [resource.getrusage(x) for x in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    return sum(x.ru_utime + x.ru_stime for x in both), sum(x.ru_maxrss for x in both) / 1000

from veracity_assets.documents.file_formats import pdf
start, _ = used()
atexit.register(lambda: print(used()[0] - start, used()[1]))  # after the reader's process ends
for name in sys.argv[1:]:
    pdf(Path(name))
"""


def cost(source: Path, *files: Path) -> str:
    """The best of three runs, with the start of the reader's own process."""
    command = [sys.executable, "-c", READ, *map(Path.resolve, files)]
    runs = (subprocess.check_output(command, cwd=source).split() for _ in range(3))
    seconds, megabytes = min(tuple(map(float, run)) for run in runs)
    return f"{seconds:6.2f} CPU s {megabytes:5.0f} MB"


def main(folder: Path, *others: Path) -> None:
    sources = [Path(__file__).parent.parent, *others]
    print(f"{'the PDFs':10}", *(cost(x, *sorted(folder.glob("*.pdf"))) for x in sources), sep=" | ")
    report = pypdfium2.PdfDocument(folder / "half-year-report.pdf")
    with TemporaryDirectory() as scratch:
        for pages in (10, 50, 100):
            longer, path = pypdfium2.PdfDocument.new(), Path(scratch) / f"{pages}.pdf"
            longer.import_pages(report, [*range(12, 22)] * (pages // 10))
            longer.save(path)
            print(f"{pages:4} pages", *(cost(source, path) for source in sources), sep=" | ")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
