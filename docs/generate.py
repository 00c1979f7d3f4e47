"""Generates the reference pages from the code. `make docs` runs it; a test checks the result."""

import ast
import inspect
import json
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Literal, get_args, get_origin, get_type_hints

import typer.main
from pydantic import BaseModel
from typer.core import TyperArgument, TyperOption

from veracity_assets.cli.app import build_app
from veracity_assets.engine.graph import all_tables
from veracity_assets.models.chat.model import ChatJudgeSettings
from veracity_assets.models.judges.local import LocalJudgeSettings
from veracity_assets.project import services, settings
from veracity_assets.project.automation import SensorSettings
from veracity_assets.project.cluster import ClusterSettings
from veracity_assets.project.gates import Gates
from veracity_assets.project.jobs import all_jobs
from veracity_assets.project.serving import ServeSettings
from veracity_assets.store.schema import sql_type

DOCS = Path(__file__).parent
MARK = "<!-- `make docs` writes the rest of this page. -->\n"
JOB_PAGES = {
    "verify": "verifying",
    "ground": "grounding",
    "worksheet": "worksheets",
    "policy": "policy",
    "actions": "policy",
}
SETTINGS = {
    settings.Collection: ("A collection of files", "collections.NAME", "inputs"),
    services.WebCollection: ("A collection on the web", "collections.NAME", "inputs"),
    settings.Dataset: ("Every dataset", "datasets.NAME", "inputs"),
    **{
        job.settings: (f"Datasets of the {job.name} job", "datasets.NAME", JOB_PAGES[job.name])
        for job in all_jobs()
    },
    Gates: ("Gates", "datasets.NAME.gates", "evaluation"),
    LocalJudgeSettings: ("A built-in judge", "judges.NAME", "judges"),
    ChatJudgeSettings: ("A chat judge", "judges.NAME", "judges"),
    settings.SearchSettings: ("Search", "search", "scoring"),
    settings.PrivacySettings: ("Privacy", "privacy", "inputs"),
    settings.StorageSettings: ("Storage", "storage", "operations"),
    SensorSettings: ("Unattended runs", "sensor", "dagster"),
    ServeSettings: ("The server", "serve", "serving"),
    ClusterSettings: ("A cluster", "cluster", "scale"),
}


def section(title: str, about: str, header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in rows]
    head = [f"| {' | '.join(header)} |", "|" + "---|" * len(list(header))] if lines else []
    return "\n\n".join(filter(None, [f"## {title}", about, "\n".join(head + lines)])) + "\n"


def tables() -> Iterator[str]:
    for table in (table for table in all_tables().values() if table.public):
        rows = (
            (
                f"`{column.name}`",
                sql_type(column.dtype) + ", or null" * column.nullable,
                column.doc + (f" One of: {', '.join(column.among)}." if column.among else ""),
            )
            for column in table.columns
        )
        yield section(table.name, table.doc, ("column", "type", "meaning"), rows)


def commands() -> Iterator[str]:
    for name, command in typer.main.get_command(build_app()).commands.items():
        parameters = [x for x in command.params if x.name not in ("project", "as_json")]
        given = [x for x in parameters if x.param_type_name == "argument"]
        usage = [x.name.upper() + "..." * (x.nargs < 0) for x in given]
        usage = [word if x.required else f"[{word}]" for word, x in zip(usage, given, strict=True)]
        types = get_type_hints(command.callback)
        rows = ((_as_typed(x), _help(x) + _choices(types[x.name])) for x in parameters)
        about = f"`veracity {' '.join([name, *usage])}`\n\n{command.help}"
        yield section(name, about, ("argument", "meaning"), rows)


def keys() -> Iterator[str]:
    shared = settings.Dataset.model_fields.keys() - {"rubric"}
    for model, (title, table, page) in SETTINGS.items():
        texts = {k: v for base in reversed(model.__mro__) for k, v in _texts(base).items()}
        rows = []
        for name, field in model.model_fields.items():
            usual = None if field.is_required() or field.default_factory else field.default
            default = "" if usual in (None, (), "", {}, []) else f"`{json.dumps(usual)}`"
            default = "" if (model, name) == (settings.Dataset, "rubric") else default
            if settings.Dataset in model.__mro__[1:] and name in shared:
                continue
            rows.append(
                (
                    f"`{name}`",
                    "required" if field.is_required() else default,
                    texts[name] + _choices(field.annotation),
                )
            )
        about = f"Keys under `[{table}]`. See [{page}.md]({page}.md)."
        yield section(title, about, ("key", "default", "meaning"), rows)


def pages() -> dict[Path, str]:
    written = {"tables.md": tables(), "commands.md": commands(), "settings.md": keys()}
    return {
        DOCS / name: "\n".join([(DOCS / name).read_text().partition(MARK)[0] + MARK, *sections])
        for name, sections in written.items()
    }


def _as_typed(parameter: TyperArgument | TyperOption) -> str:
    if parameter.param_type_name == "argument":
        return f"`{parameter.name.upper()}`"
    names = " / ".join([*parameter.opts, *parameter.secondary_opts])
    return f"`{' '.join(filter(None, [names, parameter.metavar]))}`"


def _help(parameter: TyperArgument | TyperOption) -> str:
    has_default = parameter.default is not None and not isinstance(parameter.default, bool)
    return (parameter.help or "") + f" By default, `{parameter.default}`." * has_default


def _choices(annotation: object) -> str:
    for member in (annotation, *get_args(annotation)):
        if get_origin(member) is Literal and len(get_args(member)) > 1:
            return f" One of: {', '.join(get_args(member))}."
    return ""


def _texts(model: type) -> dict[str, str]:
    """The docstring of each of a class's fields."""
    if not issubclass(model, BaseModel) or model is BaseModel:
        return {}
    (definition,) = ast.parse(inspect.getsource(model)).body
    return {
        field.target.id: text.value.value
        for field, text in pairwise(definition.body)
        if isinstance(field, ast.AnnAssign) and isinstance(text, ast.Expr)
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text)
