"""Consoles, tables and progress bars that look the same in every command."""

import json
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress
    from rich.table import Table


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


def progress_bar() -> "Progress":
    """On standard error, and only in a terminal. Each task's `unit` names what it counts."""
    from rich import progress

    console = new_console(stderr=True)
    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TextColumn("{task.completed:,} of {task.total:,} {task.fields[unit]}"),
        progress.TimeRemainingColumn(),
        console=console,
        transient=True,
        refresh_per_second=4,
        redirect_stdout=False,
        disable=not console.is_terminal,
    )
