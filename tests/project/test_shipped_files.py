import re
from pathlib import Path

import pytest

from docs.generate import pages
from veracity_assets.cli.app import commands
from veracity_assets.jobs.verify.dials import Dials
from veracity_assets.jobs.verify.rubric_files import RubricFile
from veracity_assets.project import settings, shipped
from veracity_assets.project.jobs import all_jobs
from veracity_assets.project.ladder import Ladder, SourcesFile
from veracity_assets.project.validation import Strict, read_toml

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("folder", ["rubric", "prompts"])
def test_the_repositorys_project_has_the_shipped_files(folder):
    copies = {path.name: path.read_text() for path in (ROOT / folder).iterdir()}
    assert copies == {name: path.read_text() for name, path in shipped.files(folder).items()}


def test_the_locked_files_state_every_default():
    assert (
        read_toml(RubricFile, shipped.file("rubric", "locked.toml")).stated()
        == Dials().model_dump()
    )
    assert read_toml(SourcesFile, shipped.file("rubric", "sources.toml")).ladder == Ladder()


def test_the_reference_is_current():
    assert {path: path.read_text() for path in pages()} == pages(), "run `make docs`"


def test_every_link_in_the_docs_leads_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*/README.md")]:
        prose = re.sub(r"(?ms)^```.*?^```", "", page.read_text())
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name}: {path}"
            titles = re.findall(r"^#+ (.*)", target.read_text() if anchor else "", re.M)
            anchors = [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]
            assert not anchor or anchor in anchors, f"{page.name}: {path}#{anchor}"


def test_the_docs_name_every_command_setting_and_dial():
    docs = " ".join(path.read_text() for path in (ROOT / "docs").glob("*.md"))
    quoted = set(re.findall(r"\w+", " ".join(re.findall(r"```.*?```|`.*?`", docs, re.S))))
    models = [m for m in vars(settings).values() if isinstance(m, type) and issubclass(m, Strict)]
    keys = {
        key
        for model in [*models, Dials, *(x.settings for x in all_jobs())]
        for key in model.model_fields
    }
    assert not (keys | set(commands())) - quoted
