"""A team's own Python function, named in the settings as `module:function`."""

import runpy
import sys
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from threading import RLock
from typing import Annotated, Any, Self, cast

from pydantic import Field

from veracity_assets.errors import VeracityError
from veracity_assets.hashing import file_digest
from veracity_assets.project.validation import Strict

FunctionName = Annotated[str, Field(pattern=r"^\w+(\.\w+)*:\w+$")]
_LOADING = RLock()


class Plugin(Strict):
    name: str
    revision: str
    """A hash of the module's file, so that editing it invalidates cached results."""
    file: Path = Field(exclude=True, repr=False)

    @classmethod
    def find(cls, name: str, root: Path) -> Self:
        """Look for the module in the project's folder, then among the installed packages."""
        sys.path += [str(root)] * (str(root) not in sys.path)  # for what the module imports
        module = name.partition(":")[0]
        stem = root.joinpath(*module.split("."))
        local = filter(Path.is_file, (stem / "__init__.py", stem.with_suffix(".py")))
        if not (file := next(local, None) or _installed(module)):
            raise VeracityError(f"veracity.toml: '{name}': no module '{module}' is in {root}.")
        return cls(name=name, revision=file_digest(file)[:16], file=file)

    def load(self) -> Callable[..., Any]:
        module, _, function = self.name.partition(":")
        try:
            with _LOADING:
                return cast(Callable[..., Any], _names(module, self.file, self.revision)[function])
        except Exception as error:  # a team's module may fail in any way
            raise VeracityError(
                f"veracity.toml: '{self.name}' cannot be loaded: {error!r}"
            ) from None


def _installed(module: str) -> Path | None:
    try:
        spec = find_spec(module)
    except ModuleNotFoundError:
        return None
    except Exception as error:  # finding it runs the packages above it
        raise VeracityError(f"veracity.toml: '{module}' cannot be loaded: {error!r}") from None
    return Path(spec.origin) if spec and spec.has_location and spec.origin else None


@cache
def _names(module: str, file: Path, revision: str) -> dict[str, Any]:
    """Run the module afresh. With `import`, a long-lived process would keep the old code."""
    return runpy.run_path(str(file), run_name=module + ".__init__" * (file.stem == "__init__"))
