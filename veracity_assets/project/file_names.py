"""Names that this system allows for a file."""

import re
import sys
from collections.abc import Iterable

FORBIDDEN_ON_WINDOWS = re.compile(
    r'[<>:"/\\|?*\x00-\x1f]|[. ]$|^(?=(?:con|prn|aux|nul|com\d|lpt\d) *(?:\.|$))', re.I
)


def allowed_name(name: str) -> str:
    """On Windows, `_` replaces each forbidden character, and goes before a device's name."""
    return FORBIDDEN_ON_WINDOWS.sub("_", name) if sys.platform == "win32" else name


def require_storable(names: Iterable[str]) -> None:
    """Raise ValueError unless each name can have a file of its own in one folder."""
    seen: dict[str, str] = {}
    for name in names:
        if allowed_name(name) != name:
            raise ValueError(f"Windows allows no file to be named '{name}'. Choose another name")
        if sys.platform != "linux" and (other := seen.setdefault(name.lower(), name)) != name:
            raise ValueError(
                f"'{other}' and '{name}' would share a file on this system. Choose another name"
            )
