"""`eval`."""

from veracity_assets.cli.jobs import PRINTERS
from veracity_assets.cli.options import AsJson, DatasetName, ProjectFolder, job_of, results_of
from veracity_assets.cli.output import counted, note, print_json
from veracity_assets.report.jobs import REPORTS


def evaluate(dataset: DatasetName, project: ProjectFolder = None, as_json: AsJson = False) -> None:
    """Score a dataset's verdicts against its labels, or its worksheets against their gold."""
    reports = REPORTS[job := job_of(project, dataset)]
    report = reports.evaluate(results_of(project, dataset, job), dataset)
    (print_json if as_json else PRINTERS[job].evaluation)(report)
    if report.get("trained_on"):
        note(
            f"A judge was trained on {report['trained_on']:,} of these claims, so these figures "
            "flatter it. The `training` cut gives the rest apart."
        )
    if missing := report.get("incomplete") or report.get("unanswered"):
        note(f"{counted(missing, reports.entry)} had an answer missing, and count as wrong.")
