"""`extends`: a dataset that has another's settings, but for those that it gives itself."""

from typing import Any

from veracity_assets.errors import suggest


def with_inherited(datasets: dict[str, Any]) -> dict[str, Any]:
    """A table such as `dials` or `prompts` is inherited key by key."""

    def resolved(name: str, heirs: tuple[str, ...]) -> Any:
        own = datasets[name]
        if not isinstance(own, dict) or not isinstance(parent := own.get("extends"), str):
            return own
        if parent not in datasets:
            raise ValueError(
                f"'{name}' extends '{parent}', which is no dataset. {suggest(parent, datasets)}"
            )
        if parent in (*heirs, name):
            raise ValueError(f"`extends` goes in a circle: {', '.join([*heirs, name, parent])}")
        if not isinstance(base := resolved(parent, (*heirs, name)), dict):
            return own
        tables = (key for key in own if all(isinstance(x.get(key), dict) for x in (own, base)))
        return base | own | {key: base[key] | own[key] for key in tables}

    return {name: resolved(name, ()) for name in datasets}
