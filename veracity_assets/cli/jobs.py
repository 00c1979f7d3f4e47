"""How each job's reports are printed."""

from collections.abc import Callable
from typing import NamedTuple

from veracity_assets.cli import calibration, sheets, units, verdicts
from veracity_assets.store.snapshots import Json


class Printers(NamedTuple):
    summary: Callable[[str, Json], None]
    moves: Callable[[Json], None]
    evaluation: Callable[[Json], None]


PRINTERS = {
    "verify": Printers(verdicts.print_summary, verdicts.print_moves, calibration.print_evaluation),
    "ground": Printers(units.print_summary, units.print_moves, units.print_evaluation),
    "worksheet": Printers(sheets.print_summary, sheets.print_moves, sheets.print_evaluation),
}
