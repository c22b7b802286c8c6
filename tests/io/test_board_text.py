import json
import random
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import random_rows
from tilegame.engine.position import Position
from tilegame.errors import TilegameError
from tilegame.io.board_text import decode_board, read_rows

ROWS = random_rows(random.Random(1), 0.5)
SPARSE = ["." * 10, "#" + "." * 9, *["." * 10] * 5, "....##....", ".........#", "." * 10]
RULE = "\n " + "-" * 41 + "\n"
CHECKERED = ["#." * 5, ".#" * 5] * 5


def written(rows, filled="#", empty=".", between="", labels=None, end="\n"):
    lines = [between.join(filled if mark == "#" else empty for mark in row) for row in rows]
    if labels:
        lines = [f"{n}{between or ' '}{line}" for n, line in zip(labels, lines, strict=True)]
    return end.join(lines)


def array(rows):
    return np.array([[mark == "#" for mark in row] for row in rows])


@given(
    st.integers(0, 1000),
    st.sampled_from("#xX1"),
    st.sampled_from(".-0"),
    st.sampled_from(["", " ", "\t", ",", ";", ", ", "|"]),
    st.sampled_from(["\n", "\r\n", "\n\n", " \r\n;;;\r\n", "\n,,,,,,,,,\n"]),
    st.sampled_from(["", "My board\n", "# level 1010\n", "1010!\n\n", "1010\n", "é,,,\n", "#1\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "cp1252"]),
)
def test_every_way_of_typing_gives_one_board(seed, filled, empty, comma, newline, title, encoding):
    rows = random_rows(random.Random(seed), 0.4)
    typed = title + written(rows, filled, empty, comma, end=newline)
    assert read_rows(decode_board(typed.encode(encoding))) == rows


FORMS = {
    "empty cells": lambda rows: written(rows, "x", "", ","),
    "empty cells, tabs": lambda rows: written(rows, "X", "", "\t") + "\n",
    "empty cells, a title": lambda rows: "My board;;;;;;;;;\n" + written(rows, "x", "", ";"),
    "empty cells, labels": lambda rows: (
        ",A,B,C,D,E,F,G,H,I,J\n" + written(rows, "x", "", ",", range(1, 11))
    ),
    "pandas": lambda rows: ",0,1,2,3,4,5,6,7,8,9\n" + written(rows, "1", "0", ",", range(10)),
    "a header": lambda rows: "1 2 3 4 5 6 7 8 9 10\n" + written(rows, between=" "),
    "a tight header": lambda rows: "  0123456789\n" + written(rows, labels=range(10)),
    "named columns": lambda rows: (
        ",".join(f"c{n}" for n in range(10)) + "\n" + written(rows, "1", "0", ",")
    ),
    "row numbers": lambda rows: written(rows, between=" ", labels=range(1, 11)),
    "tight row numbers": lambda rows: written(rows, "1", "0", labels=range(1, 11)),
    "a numbered list": lambda rows: written(rows, labels=[f"{n}." for n in range(1, 11)]),
    "an underlined title": lambda rows: "Board no 7\n----------\n" + written(rows),
    "NumPy's flat print": lambda rows: str(array(rows).astype(float).ravel()),
    "NumPy's flat repr": lambda rows: repr(array(rows).astype(np.int8).ravel()),
    "row letters": lambda rows: written(rows, labels="ABCDEFGHIJ"),
    "decimals": lambda rows: written(rows, "1.0", "0.0", ","),
    "decimal commas": lambda rows: written(rows, "1,00", "0,00", ";"),
    "savetxt": lambda rows: written(rows, f"{1:.18e}", f"{0:.18e}", " "),
    "true and false": lambda rows: written(rows, "TRUE", "FALSE", ","),
    "quoted": lambda rows: written(rows, '"x"', '""', ","),
    "a margin": lambda rows: "," + written(rows, "1", "0", ",", end=",,\n,") + ",,",
    "nested lists": lambda rows: f"board = {array(rows).astype(int).tolist()}",
    "nested booleans": lambda rows: str(array(rows).tolist()),
    "nested JSON": lambda rows: json.dumps(array(rows).tolist(), indent=1),
    "a flat list": lambda rows: str(array(rows).astype(int).ravel().tolist()),
    "NumPy's print": lambda rows: str(array(rows).astype(float)),
    "NumPy's repr": lambda rows: repr(array(rows).astype(np.int8)),
    "NumPy's wrapped repr": lambda rows: repr(array(rows)),
    "JSON rows": json.dumps,
    "Python rows": str,
    "our own output": lambda rows: json.dumps({"points": 1, "board": rows}, indent=2),
    "a printed position": lambda rows: str(Position.from_text("\n".join(rows), ["dot"])),
    "one line": lambda rows: written(rows, "1", "0", end=""),
    "slashes": "/".join,
    "spaces between rows": " ".join,
    "squares": lambda rows: written(rows, "■", "□"),
    "emoji": lambda rows: written(rows, "⬛\ufe0f", "⬜\ufe0f"),
    "coloured emoji": lambda rows: written(rows, "🟩", "⬛"),
    "a ruled grid": lambda rows: (
        "   "
        + "   ".join("0123456789")
        + RULE
        + written(rows, " X ", "   ", "|", range(10), "| " + RULE)
        + "| "
        + RULE
    ),
    "markdown": lambda rows: (
        "|a|b|c|d|e|f|g|h|i|j|\n"
        + "|---" * 10
        + "|\n|"
        + written(rows, "x", " ", "|", end="|\n|")
        + "|"
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_boards_from_spreadsheets_and_code(form):
    for rows in (ROWS, SPARSE, CHECKERED):
        assert read_rows(FORMS[form](rows)) == rows


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (ROWS[:9], "9 rows, not 10"),
        ([*ROWS, ROWS[0]], "11 rows, not 10"),
        (["#..", *ROWS[1:]], "row 0 .* has 3 cells"),
        (["title", *ROWS[:3], "#...", *ROWS[4:]], "row 3 \\(line 5\\) has 4 cells"),
        ([ROWS[0][1:], *ROWS[1:]], "row 0 .* has 9 cells"),
        (["o.........", *ROWS[1:]], "row 0 .* has 'o'"),
        (["ooo.......", *ROWS[1:]], "row 0 .* has 'o'"),
        ([*ROWS[:6], "#" * 10, *ROWS[7:]], "row 6 is already full"),
        (["..#......."] * 10, "column 2 is already full"),
        ([row[:8] for row in ROWS[:8]], "this board is 8×8"),
        ([row.replace(".", " ") for row in SPARSE], "a space cannot stand for an empty cell"),
        ([written(SPARSE, "x", "", ","), "," * 9], "unclear which blank rows"),
        (
            ["-   " * 12, *(f"|{row.replace('.', ' ')}|" for row in CHECKERED), "-   " * 12],
            "a space cannot stand for an empty cell",
        ),
        (["Dear diary"], "there is no board here"),
    ],
)
def test_a_bad_board_gets_its_cause(rows, cause):
    with pytest.raises(TilegameError, match=cause):
        Position.from_text("\n".join(rows))


@pytest.mark.parametrize("content", ["\n".join(ROWS).encode("utf-16"), b"\x89PNG\r\n\x1a\n\0\0\0"])
def test_what_is_not_text_is_named(content):
    with pytest.raises(TilegameError, match="not UTF-8 text, and pictures are not read"):
        decode_board(content)


@given(st.sampled_from(list(FORMS)), st.integers(0, 300), st.integers(0, 12), st.text(max_size=6))
def test_damage_gives_a_plain_error_or_a_board(form, start, length, junk):
    clean = FORMS[form](ROWS)
    with suppress(TilegameError):
        rows = read_rows(clean[:start] + junk + clean[start + length :])
        assert [len(row) for row in rows] == [10] * 10
