"""`tune` and `train`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from veracity_assets.cli.evaluating import print_fit
from veracity_assets.cli.job import Opened
from veracity_assets.cli.options import AsJson, DatasetName, ProjectFolder, open_results
from veracity_assets.cli.output import counted, figure, note, print_gain, print_json, say
from veracity_assets.jobs.verify.learning import training
from veracity_assets.jobs.verify.reports.recorded import Recorded
from veracity_assets.jobs.verify.reports.tuning import validation
from veracity_assets.jobs.verify.rubric_files import write_profile
from veracity_assets.models.training import Recipe
from veracity_assets.project.validation import validate

USUAL = Recipe()


def tune(opened: Opened, target_error: float | None) -> None:
    loaded, dataset = opened.project, opened.dataset
    recorded = Recorded(opened.published, dataset)
    tuned = validation.tune(recorded, target_error)
    rows, voters = counted(tuned.n, "labelled claim"), recorded.manifest.voters
    models = ", ".join(f"{name} ({voter.model})" for name, voter in voters.items())
    fitted_on = (
        f"{rows} of the dataset '{dataset}', judged by {models}; snapshot {recorded.snapshot_id}; "
        f"cross-validated macro-F1 {figure(tuned.cross_validated['macro_f1'])}"
    )
    path = write_profile(loaded, f"{dataset[:50]}_tuned", tuned.dials, fitted_on)
    saved = {"profile": path.stem, "path": path, "fitted_on": fitted_on}
    usage = f'Wrote {path}. To use it, give a dataset rubric = "{path.stem}".'
    changed = print_fit(opened, rows, tuned, dict(recorded.manifest.rubric.dials), saved, usage)
    if tuned.trained_on:
        note(f"Left out: {counted(tuned.trained_on, 'claim')} that a judge was trained on.")
    if tuned.target_met is False:
        note("No confidence reaches that error rate, so `safe_min` is 1: nothing is safe.")
    if (tuned.cross_validated["macro_f1"] or 0) < (tuned.before["macro_f1"] or 0):
        note("On claims that a fit did not see, its macro-F1 was lower than that of today's dials.")
    if overriding := sorted(changed.keys() & loaded.dataset(dataset).dials.keys()):
        note(f"The dataset's own `dials` would override the profile's: {', '.join(overriding)}.")


def train(
    dataset: DatasetName,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="Where to save the judge. By default, models/DATASET in the project.",
        ),
    ] = None,
    judge: Annotated[str, typer.Option(metavar="NAME", help="The judge to start from.")] = "local",
    epochs: Annotated[
        int, typer.Option(min=1, max=100, help="The number of passes over the training pairs.")
    ] = USUAL.epochs,
    layers: Annotated[
        int, typer.Option(min=1, help="How many of the model's top layers to train.")
    ] = USUAL.layers,
    learning_rate: Annotated[
        float, typer.Option(min=0, max=1, help="The peak learning rate, for the AdamW optimizer.")
    ] = USUAL.learning_rate,
    project: ProjectFolder = None,
    as_json: AsJson = False,
) -> None:
    """Fine-tune the built-in judge on a dataset's labelled evidence and corrections."""
    opened = open_results(project, dataset, job="verify")
    published, loaded = opened.published, opened.project
    folder = out.expanduser().absolute() if out else loaded.root / "models" / dataset
    stated = {"epochs": epochs, "layers": layers, "learning_rate": learning_rate}
    report = training.train(
        loaded, published, dataset, judge, validate(Recipe, stated, "train"), folder
    )
    if absent := report["absent_documents"]:
        named = counted(len(absent), "labelled document")
        note(f"Left out, because no collection has them: {named}, such as '{absent[0]}'.")
    if as_json:
        print_json(report)
        return
    say(f"Trained on {counted(report['pairs'], 'pair')}, {report['corrections']:,} by editors.")
    if report["held_out_pairs"]:
        say(f"On {report['held_out_pairs']:,} held out:\n")
        print_gain(report["before"], report["after"], "after")
    else:
        note("No labelled evidence was held out, so the new judge was not measured.")
    path = folder.relative_to(loaded.root) if folder.is_relative_to(loaded.root) else folder
    say('\nTo use it, add this to veracity.toml, and give a dataset judges = ["trained"]:\n')
    say(f"  [judges.trained]\n  model = {json.dumps(path.as_posix())}\n")
    say(f"Then `veracity run {dataset}` and `veracity tune {dataset}` fit a rubric to it.")
