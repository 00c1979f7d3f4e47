"""Each job's module of `print_summary` and `print_moves`."""

from veracity_assets.cli import sheets, units, verdicts

PRINTERS = {"verify": verdicts, "ground": units, "worksheet": sheets}
