"""The `veracity` command. Each module here parses arguments and prints; the work is elsewhere."""

import os
import sys
from collections.abc import Sequence

from veracity_assets.cli.failures import explain_failure
from veracity_assets.cli.output import BAD_INPUT, printable
from veracity_assets.progress import stderr


def main(arguments: Sequence[str] | None = None) -> None:
    from veracity_assets.cli.app import build_app  # it imports the jobs, which import this package

    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    try:
        build_app()(arguments, prog_name="veracity")
    except Exception as error:
        if (message := explain_failure(error)) is None:
            raise
        stderr.print(f"Error: {printable(message)}", style="red")
        sys.exit(BAD_INPUT)
