"""What the commands print, on every platform."""

import subprocess
import sys

import pytest

from tests.helpers import TILEGAME
from tilegame.cli.console import quoted


def test_a_closed_pipe_ends_quietly():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*TILEGAME, "stats"], **pipes) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize("word", ["plain", "in parts", "a&b (1)", "it's", r"C:\runs\x"])
def test_a_quoted_word_comes_through_the_shell_whole(word):
    echo = f'{quoted(sys.executable)} -c "import sys; print(sys.argv[1])" {quoted(word)}'
    assert subprocess.check_output(echo, shell=True, text=True).strip() == word
