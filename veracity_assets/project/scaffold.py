"""Making a new project from the files that the package ships."""

import shutil
from pathlib import Path

from veracity_assets.errors import VeracityError
from veracity_assets.project import shipped
from veracity_assets.project.project import SETTINGS_FILE
from veracity_assets.project.shipped import SHIPPED


def create_project(folder: Path, *, demo: bool) -> None:
    """Write a project into `folder`, leaving any file that is already there as it is."""
    if (folder / SETTINGS_FILE).exists():
        raise VeracityError(f"{folder / SETTINGS_FILE} already exists. Choose another folder.")
    starter = SHIPPED / "starter"
    content = _demo() if demo else starter
    files = {
        Path(SETTINGS_FILE): content / SETTINGS_FILE,
        Path("workspace.yaml"): starter / "workspace.yaml",
        Path("dagster.yaml"): starter / "dagster.yaml",
        Path(".gitignore"): starter / "gitignore",
    }
    for kind in ("rubric", "prompts"):
        files |= {Path(kind, name): path for name, path in shipped.files(kind).items()}
    files |= {path.relative_to(content): path for path in (content / "data").rglob("*.*")}

    if not demo:
        (folder / "data" / "documents").mkdir(parents=True, exist_ok=True)
    for target, source in files.items():
        if source.is_file() and not (folder / target).exists():
            (folder / target).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, folder / target)


def _demo() -> Path:
    """A wheel carries a copy of the demo; in a checkout it is the repository's own project."""
    packaged = SHIPPED / "demo"
    return packaged if packaged.is_dir() else SHIPPED.parents[1]
