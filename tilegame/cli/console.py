"""Consoles, tables and progress bars that look the same in every command."""

import json
import os
import re
import shlex
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from typing import TYPE_CHECKING

from tilegame.errors import harmless

if TYPE_CHECKING:
    from rich.console import Console
    from rich.table import Table

_MOMENT = 0.4
_LOG_SECONDS = 15


def new_console(stderr: bool = False) -> "Console":
    """Names and paths are the user's text, so nothing printed is read as markup."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def say(text: str) -> None:
    print(harmless(text), flush=True)


@contextmanager
def output_to_stderr() -> Iterator[None]:
    """What a user's code prints, or a child process of it, must not spoil the results."""
    sys.stdout.flush()
    saved = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        sys.stdout.flush()
        os.dup2(saved, 1)
        os.close(saved)


@contextmanager
def waiting(message: str) -> Iterator[None]:
    """On a terminal, say what is going on if it takes more than a moment."""
    line = f"{message}..."
    was_shown = False

    def show() -> None:
        nonlocal was_shown
        was_shown = True
        print(line, end="\r", file=sys.stderr, flush=True)

    if not sys.stderr.isatty():
        yield
        return
    timer = threading.Timer(_MOMENT, show)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()
        if was_shown:
            print(" " * len(line), end="\r", file=sys.stderr, flush=True)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def new_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> "Table":
    """A name, then figures."""
    from rich import box
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column(headings[0], overflow="fold")
    for heading in headings[1:]:
        table.add_column(harmless(heading), justify="right", overflow="fold")
    for row in rows:
        table.add_row(*map(harmless, row))
    return table


@contextmanager
def progress_bar(total: int, unit: str) -> Iterator[Callable[[str, int], None]]:
    """Gives a function to call with what is running and how much of the total is done.

    It draws a bar on standard error, or without a terminal prints a line now and then.
    """
    from rich import progress

    console = new_console(stderr=True)
    logged_at = time.monotonic()
    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TextColumn(f"{{task.completed:,}} of {total:,} {unit}"),
        progress.TimeRemainingColumn(),
        console=console,
        transient=True,
        refresh_per_second=4,
        redirect_stdout=False,
        disable=not console.is_terminal,
    )
    task = bar.add_task("", total=total)

    def report(name: str, done: int) -> None:
        nonlocal logged_at
        bar.update(task, description=harmless(name), completed=done)
        if bar.disable and time.monotonic() > logged_at + _LOG_SECONDS:
            logged_at = time.monotonic()
            console.print(f"{harmless(name)}: {done:,} of {total:,} {unit}")

    with bar:
        yield report


def quoted(word: object) -> str:
    """For a command that the user can copy into their shell."""
    text = str(word)
    if sys.platform != "win32":
        return shlex.quote(text)
    # cmd and PowerShell both take double quotes, which no Windows path can hold.
    return text if re.fullmatch(r"[\w.:\\/-]+", text) else f'"{text}"'
