"""What differs by job in the reports that every job has."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from veracity_assets.ground.snapshots import GroundSnapshot
from veracity_assets.report.grounding import comparison as of_units
from veracity_assets.report.grounding import evaluation as units_evaluation
from veracity_assets.report.grounding import summary as units_summary
from veracity_assets.report.published import Published
from veracity_assets.report.verdicts import difference, reproduction, rescoring, summary
from veracity_assets.report.verdicts.evaluation import report as of_verdicts
from veracity_assets.report.worksheets import comparison as of_sheets
from veracity_assets.report.worksheets import evaluation as sheets_evaluation
from veracity_assets.report.worksheets import summary as sheets_summary
from veracity_assets.store.snapshots import Json, Mismatch
from veracity_assets.verify.snapshots.folder import Snapshot
from veracity_assets.worksheet.snapshots import WorksheetSnapshot


class Reports(NamedTuple):
    entry: str
    """What a snapshot has an entry for."""
    compared: str
    """What a comparison counts."""
    open: Callable[[Path], Any]
    reproduce: Callable[[Any], list[Mismatch]]
    difference: Callable[[Any, Any], Json]
    rescore: Callable[[Published, str, Mapping[str, object]], Json]
    evaluate: Callable[[Published, str], Json]
    summarize: Callable[[Published, str], Json]


REPORTS = {
    "verify": Reports(
        entry="claim",
        compared="claim",
        open=Snapshot,
        reproduce=reproduction.reproduce,
        difference=difference.difference,
        rescore=rescoring.rescore,
        evaluate=of_verdicts.evaluate,
        summarize=summary.summarize,
    ),
    "ground": Reports(
        entry="text",
        compared="unit",
        open=GroundSnapshot,
        reproduce=GroundSnapshot.reproduce,
        difference=of_units.difference,
        rescore=of_units.rescore,
        evaluate=units_evaluation.evaluate,
        summarize=units_summary.summarize,
    ),
    "worksheet": Reports(
        entry="piece",
        compared="row",
        open=WorksheetSnapshot,
        reproduce=WorksheetSnapshot.reproduce,
        difference=of_sheets.difference,
        rescore=of_sheets.rescore,
        evaluate=sheets_evaluation.evaluate,
        summarize=sheets_summary.summarize,
    ),
}
