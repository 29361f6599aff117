"""What reaches the terminal."""

import json
import os
import shutil
import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import click

from bot.core.doc import Doc
from bot.render.escape import printable
from bot.render.terminal import terminal


def as_json(data: Mapping[str, Any]) -> str:
    return json.dumps({"version": 1, **data}, indent=2, default=str)


def say(text: str) -> None:
    """Print a text. Ignore a reader that has left, as `head` does: exit code 1 would read as a failed check."""
    try:
        click.echo(text)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def show(doc: Doc) -> None:
    if not sys.stdout:
        return
    width = None
    if sys.stdout.isatty():
        width = min(shutil.get_terminal_size().columns, 120)
    if text := terminal(doc, width):
        encoding = sys.stdout.encoding or "utf-8"
        say(text.encode(encoding, "replace").decode(encoding))


def fail(message: str, json_too: bool) -> None:
    click.echo(printable(message), err=True)
    if json_too:
        say(as_json({"error": message}))


def progress(text: str) -> None:
    """Show one line on a terminal that the next call replaces. An empty text clears it."""
    if not sys.stderr.isatty():
        return
    with suppress(OSError):  # the terminal has just been closed
        click.echo(f"\r\x1b[K{printable(text)[: shutil.get_terminal_size().columns - 1]}", err=True, nl=False)


def live_line(text: str) -> None:
    """Show a line of a worker's output on a terminal, in place of the line of progress."""
    if sys.stderr.isatty():
        with suppress(OSError):
            click.echo(f"\r\x1b[K{printable(text)}", err=True)
