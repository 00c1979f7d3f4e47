"""A team's own Python function, named in the settings as `module:function`."""

import sys
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any, Self, cast

from pydantic import Field

from veracity_assets.errors import VeracityError
from veracity_assets.hashing import file_digest
from veracity_assets.project.validation import Strict

FunctionName = Annotated[str, Field(pattern=r"^\w+(\.\w+)*:\w+$")]


class Plugin(Strict):
    name: str
    revision: str
    """A hash of its module's file, so that an edit there asks it again."""

    @classmethod
    def find(cls, name: str, root: Path) -> Self:
        """In the project's folder, or among the installed packages. The module is not run."""
        module = name.partition(":")[0]
        sys.path += [str(root)] * (str(root) not in sys.path)
        try:
            spec = find_spec(module)
        except ImportError:
            spec = None
        if not spec or not spec.has_location or not spec.origin:
            raise VeracityError(f"veracity.toml: '{name}': no module '{module}' is in {root}.")
        return cls(name=name, revision=file_digest(Path(spec.origin))[:16])

    def load(self) -> Callable[..., Any]:
        module, _, function = self.name.partition(":")
        try:
            return cast(Callable[..., Any], getattr(import_module(module), function))
        except Exception as error:  # a team's module may fail in any way
            raise VeracityError(
                f"veracity.toml: '{self.name}' cannot be loaded: {error!r}"
            ) from None
