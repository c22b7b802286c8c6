"""Consoles, tables and progress bars that look the same in every command."""

import json
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console
    from rich.table import Table

_LOG_SECONDS = 15


def new_console(stderr: bool = False) -> "Console":
    """Names and paths are the user's text, so nothing printed is read as markup."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def new_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> "Table":
    """A name, then figures."""
    from rich import box
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.add_column(headings[0], overflow="fold")
    for heading in headings[1:]:
        table.add_column(heading, justify="right", no_wrap=True)
    for row in rows:
        table.add_row(*row)
    return table


@contextmanager
def progress_bar(total: int, unit: str) -> Iterator[Callable[[str, int], None]]:
    """Gives a function to call with what is running and how much of the total is done.

    It draws a bar on standard error, or without a terminal prints a line now and then.
    """
    from rich import progress

    console, logged_at = new_console(stderr=True), time.monotonic()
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
        bar.update(task, description=name, completed=done)
        if bar.disable and time.monotonic() > logged_at + _LOG_SECONDS:
            logged_at = time.monotonic()
            console.print(f"{name}: {done:,} of {total:,} {unit}")

    with bar:
        yield report
