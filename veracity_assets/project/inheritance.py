"""`extends`: a dataset inherits another's settings, and overrides some."""

from typing import Any

from veracity_assets.errors import suggest


def with_inherited(datasets: dict[str, Any]) -> dict[str, Any]:
    """A table such as `dials` or `prompts` is inherited key by key."""

    def resolved(name: str, heirs: tuple[str, ...]) -> Any:
        settings = datasets[name]
        if not isinstance(settings, dict) or not isinstance(parent := settings.get("extends"), str):
            return settings
        if parent not in datasets:
            raise ValueError(
                f"'{name}' extends '{parent}', which is no dataset. {suggest(parent, datasets)}"
            )
        if parent in (*heirs, name):
            raise ValueError(f"`extends` goes in a circle: {', '.join([*heirs, name, parent])}")
        if not isinstance(base := resolved(parent, (*heirs, name)), dict):
            return settings
        tables = (k for k in settings if all(isinstance(x.get(k), dict) for x in (settings, base)))
        return base | settings | {key: base[key] | settings[key] for key in tables}

    return {name: resolved(name, ()) for name in datasets}
