"""The command line. To add a command, write a module in `commands` and list it here."""

import io
import os
import re
import sys
from collections.abc import Callable, Sequence
from typing import Literal, get_args

from cyclopts import App, ArgumentCollection, CycloptsError, Parameter

from tilegame.cli.commands import bandit, evaluate, play, replay, solve, stats, study, train, watch
from tilegame.errors import TilegameError, excerpt

_INTERRUPTED, _BAD_USAGE, _CLOSED_PIPE = 130, 2, 141


def _version() -> str:
    from importlib.metadata import version

    return f"tilegame {version('tilegame')}"


def _refuse_fractions(_app: App, _commands: object, arguments: ArgumentCollection) -> None:
    """Cyclopts would round `--games 1.5` to 2."""
    for argument in arguments:
        if int in (argument.hint, *get_args(argument.hint)):
            for token in argument.tokens:
                if not re.fullmatch(r"[-+]?\d[\d_]{0,99}", token.value.strip()):
                    found = excerpt(token.value)
                    raise TilegameError(f"{argument.name} must be a whole number, not {found}")


app = App(
    name="tilegame",
    help="The 1010! block puzzle in the terminal, with AI opponents. With no command, it plays.",
    version=_version,
    help_format="plaintext",  # quicker to load than the Markdown that the commands use
    config=_refuse_fractions,
    default_parameter=Parameter(negative_iterable=(), negative_bool=()),
    result_action="return_value",
    suppress_keyboard_interrupt=False,
)
_COMMANDS: dict[str, Callable[..., None]] = {
    "play": play.play,
    "watch": watch.watch,
    "train": train.train,
    "eval": evaluate.evaluate,
    "solve": solve.solve,
    "replay": replay.replay,
    "stats": stats.stats,
    "bandit": bandit.bandit,
    "study": study.study,
}
for _order, (_name, _command) in enumerate(_COMMANDS.items()):
    app.command(_command, name=_name, sort_key=_order, help_format="markdown")


@app.command(sort_key=len(_COMMANDS))
def completion(shell: Literal["bash", "zsh", "fish"], /) -> None:
    """Print a tab-completion script for a shell."""
    print(app.generate_completion(shell=shell))


def run(arguments: Sequence[str]) -> int:
    """Returns the exit status."""
    first = arguments[0] if arguments else "--"
    if first.startswith("-") and first not in ("-h", "--help", "--version"):
        arguments = ["play", *arguments]
    try:
        app(arguments, exit_on_error=False, print_error=False)
        if arguments[0] == "solve" and {"-h", "--help"} & set(arguments):
            solve.show_pieces()
        sys.stdout.flush()
    except CycloptsError as error:
        print(f"tilegame: {error}", file=sys.stderr)
        return _BAD_USAGE
    except TilegameError as error:
        print(f"tilegame: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # for the flush at exit
        return _CLOSED_PIPE
    return 0


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    sys.exit(run(sys.argv[1:]))
