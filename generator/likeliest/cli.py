"""The `likeliest` command: gathers the modules of `commands/`, and turns errors into one message."""

import importlib
import pkgutil
import sys

import typer

from likeliest import commands
from likeliest.errors import InputError


def application(wanted: str | None = None) -> typer.Typer:
    """Every command, or the `wanted` one alone, which starts sooner."""
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)

    @app.callback()
    def likeliest() -> None:
        """Learn how language models decode, and what their training objectives teach them."""

    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    for name in [wanted] if wanted in names else names:
        app.command()(getattr(importlib.import_module(f"{commands.__name__}.{name}"), name))
    return app


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # A pipe on Windows defaults to a code page that has no Chinese.
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    try:
        application(next(iter(sys.argv[1:]), None))(prog_name="likeliest")
    except InputError as error:
        print(f"likeliest: {error}", file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        place = f": {error.filename}" if error.filename else ""
        print(f"likeliest: {error.strerror or error}{place}", file=sys.stderr)
        sys.exit(2)
