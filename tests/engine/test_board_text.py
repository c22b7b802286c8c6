import random
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import position, random_rows
from tilegame.engine.rules import full_lines
from tilegame.errors import TilegameError
from tilegame.io.board_text import parse_board

ROWS = random_rows(random.Random(1), 0.5)


@given(
    st.integers(0, 1000),
    st.sampled_from("#xX1"),
    st.sampled_from(".-0"),
    st.sampled_from(["", " ", "\t", ",", ";", ", "]),
    st.sampled_from(["\n", "\r\n", "\n\n", " \r\n;;;\r\n"]),
    st.sampled_from(["", "My board\n", "# level 1010\n", "1010!\n\n", "1010\n", "é,,,\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "cp1252"]),
)
def test_every_way_of_typing_gives_one_board(seed, filled, empty, comma, newline, title, encoding):
    rows = random_rows(random.Random(seed), 0.4)
    typed = newline.join(comma.join(filled if m == "#" else empty for m in row) for row in rows)
    assert parse_board((title + typed).encode(encoding)) == position(rows).board


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (ROWS[:9], "9 rows, not 10: row 9 is missing"),
        ([*ROWS, ROWS[0]], "row 10 \\(line 11\\) is one too many"),
        (["title", *ROWS[:3], "#...", *ROWS[4:]], "row 3 \\(line 5\\) has 4 cells"),
        ([ROWS[0][1:], *ROWS[1:]], "row 0 .* has 9 cells"),
        (["#..", *ROWS[1:]], "row 0 .* has 3 cells"),
        (["o.........", *ROWS[1:]], "row 0 .* has 'o'"),
        ([*ROWS[:6], "#" * 10, *ROWS[7:]], "row 6 is already full"),
        (["..#......."] * 10, "column 2 is already full"),
    ],
)
def test_a_bad_board_names_the_row(rows, cause):
    with pytest.raises(TilegameError, match=cause):
        parse_board("\n".join(rows).encode())


@given(st.integers(0, 109), st.integers(0, 12), st.binary(max_size=12))
def test_damage_gives_a_plain_error_or_a_playable_board(start, length, junk):
    clean = "\n".join(ROWS).encode()
    with suppress(TilegameError):
        assert full_lines(parse_board(clean[:start] + junk + clean[start + length :]))[1] == 0
