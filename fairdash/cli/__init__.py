"""The `fairdash` command."""

import argparse
import io
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from importlib.metadata import version

import fairdash
from fairdash import progress
from fairdash.cli.file_options import add_file_options, file_options, named_study
from fairdash.errors import InputError
from fairdash.escaping import for_terminal
from fairdash.launcher import launch

# Each is a module of this package. It is imported only when it is used, so the dashboard starts
# sooner.
_COMMANDS = ("analyze", "report")
_SECONDS_BEFORE_PROGRESS = 2.0


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status. `arguments` default to those of the process."""
    given = list(sys.argv[1:] if arguments is None else arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A pipe on Windows may not accept "χ²".
    try:
        if given and given[0] in _COMMANDS:
            with _showing_progress():
                import_module(f"fairdash.cli.{given[0]}").run(given[1:])
        else:
            _dashboard(given)
    except InputError as error:
        print(f"fairdash: {for_terminal(str(error))}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("fairdash: stopped.", file=sys.stderr)
        return 130
    except BrokenPipeError:  # The output was cut short, as in `fairdash analyze … | head`.
        sys.stderr.close()
    return 0


@contextmanager
def _showing_progress() -> Iterator[None]:
    """Show the current stage of the work on a terminal, once it has taken a while."""
    started = time.monotonic()

    def show(stage: str) -> None:
        if sys.stderr.isatty() and time.monotonic() - started > _SECONDS_BEFORE_PROGRESS:
            print(f"\x1b[K{for_terminal(stage)[:78]}", end="\r", file=sys.stderr, flush=True)

    try:
        with progress.watched(show):
            yield
    finally:
        show("")


def _dashboard(arguments: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="fairdash",
        description="Open the dashboard, on a study, on ratings, or on the two papers.",
        epilog="Also: `fairdash analyze` prints the comparisons; `fairdash report` writes a page.",
    )
    parser.add_argument("file", nargs="*", metavar="FILE", help="a study, or ratings files")
    parser.add_argument("--port", type=int, metavar="N", help="default: the first free from 8501")
    parser.add_argument("--host", default="127.0.0.1", metavar="ADDRESS", help="default: loopback")
    parser.add_argument("--version", action="version", version=version("fairdash"))
    add_file_options(parser)
    options = parser.parse_args(arguments)
    has_ratings = bool(options.file) and not named_study(options)
    if has_ratings:
        # Read the files now, so that a bad one is refused before the browser opens.
        fairdash.read_ratings(options.file, **file_options(options))
    launch(options.file, file_options(options), options.host, options.port, has_author=has_ratings)
