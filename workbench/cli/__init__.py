"""The `workbench` command."""

import logging
import os
import sys
from collections.abc import Sequence

from workbench.cli.arguments import parser
from workbench.cli.console import echo, progress_bar
from workbench.errors import WorkbenchError


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status. A user's mistake never shows a traceback."""
    options = parser().parse_args(arguments)
    log, warnings = logging.getLogger("workbench"), logging.StreamHandler(sys.stderr)
    log.addHandler(warnings)
    try:
        with progress_bar() as progress:
            output = options.run(options, progress)
        if output:
            echo(output)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (WorkbenchError, OSError) as error:
        print(f"workbench: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("workbench: stopped.", file=sys.stderr)
        return 130
    finally:
        log.removeHandler(warnings)
    return 0
