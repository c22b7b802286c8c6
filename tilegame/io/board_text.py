"""Reads a board as people write it: typed, saved from a spreadsheet, or printed by code."""

import json
import re
from contextlib import suppress
from typing import NamedTuple

from tilegame.errors import TilegameError, excerpt

MAX_BYTES = 65_536
SIZE = 10

_FILLED = "#x1*@■█▓▪◼◾●✓✔✕×❌🟥🟧🟨🟩🟦🟪🟫🔴🟠🟡🟢🔵🟣🟤"
_EMPTY = ".-0_·□░▫◻◽○⬜⚪"
_BLACK = "⬛⚫"
"""Filled beside white squares, and the background beside coloured ones."""
_MARKS = frozenset(_FILLED + _EMPTY + _BLACK)
_WORDS = {"true": "1", "false": "0"}
_DECIMAL = re.compile(r"([01])(\.0*(e[-+]0+)?|,0+)")
_FRAME = re.compile(r"[-+=:|\s─-╋]*([+=:─-╋])[-+=:|\s─-╋]*")
_MARKDOWN_RULE = re.compile(r"\s*\|?(\s*-{3,}\s*\|)+\s*-*\s*")
_CODE = re.compile(r"[\w.]*(array|tensor)\(|,?\s*dtype=[\w.']+|\w+\s*=\s*(?=[\[(\w])")
"""What NumPy, torch or an assignment puts round a board."""
_FLAT_LIST = re.compile(r"\[(\s*(?:[\w.]+[\s,]+){99}[\w.]+\s*)\][\s)]*")
"""A hundred cells, which NumPy prints over several lines."""
_NUMBERED_ROW = re.compile(r"\s*(\d+)\.\s+(\S{10})\s*")
_EMOJI_SELECTOR = "\ufe0f"
_UNCLEAR_MARGIN = (
    "it is unclear which blank rows or columns belong to the board: write . in its empty cells"
)
_LABELS = (list("0123456789"), [*"123456789", "10"], list("abcdefghij"))


class _Line(NamedTuple):
    number: int
    text: str
    cells: list[str]
    """One mark for each cell, "" for a spreadsheet's empty one, and any other word as it is."""


def decode_board(content: bytes) -> str:
    if b"\0" in content:
        raise TilegameError("this is not UTF-8 text, and pictures are not read")
    return content.decode("utf-8-sig", errors="replace")


def read_rows(text: str) -> list[str]:
    """Ten strings of `#` and `.`. Titles, labels, separators and blank lines do not count."""
    if len(text) > MAX_BYTES:
        raise TilegameError(f"the board is larger than the limit of {MAX_BYTES:,} characters")
    lines = [_Line(n, line, _cells(line)) for n, line in enumerate(_split_lines(text), 1)]
    rows = _without_titles(_without_rules(lines))
    rows = _without_labels(_without_margins(_without_walls(rows)))
    if len(rows) == 1 and len(rows[0].cells) == SIZE * SIZE:
        starts = range(0, SIZE * SIZE, SIZE)
        rows = [rows[0]._replace(cells=rows[0].cells[at : at + SIZE]) for at in starts]
    _check_shape(rows)
    marks = {cell for row in rows for cell in row.cells}
    filled = _FILLED + ("" if marks & set(_FILLED) else _BLACK)
    return ["".join("#" if cell and cell in filled else "." for cell in row.cells) for row in rows]


def _split_lines(text: str) -> list[str]:
    with suppress(ValueError, RecursionError, TypeError, KeyError):
        parsed = json.loads(text)
        rows = parsed["board"] if isinstance(parsed, dict) else parsed
        if all(isinstance(row, str | list) for row in rows) and isinstance(rows, list):
            return [row if isinstance(row, str) else " ".join(map(str, row)) for row in rows]
    text = _CODE.sub("", text).replace(_EMOJI_SELECTOR, "")
    if re.search(r"[\[(]\s*[\[(]", text):  # nested lists, whose rows may share or span lines
        title, body = re.split(r"(?=[\[(]\s*[\[(])", text, maxsplit=1)
        rows = re.findall(r"[\[(]([^\[\]()]*)[\])]", body)
        return [*title.splitlines(), *(" ".join(row.split()).rstrip(",") for row in rows)]
    if flat := _FLAT_LIST.fullmatch(text.strip()):
        return [" ".join(flat[1].split())]
    lines = text.splitlines()
    for separator in (r"/", r"""["'],\s*["']""", r"[;|,]|\s+"):
        for index, line in enumerate(lines):
            parts = re.split(separator, line.strip())
            if len(parts) > 2 and all(map(_is_run_of_marks, parts)):
                return [*lines[:index], *parts, *lines[index + 1 :]]
    return lines


def _is_run_of_marks(text: str) -> bool:
    return not _DECIMAL.fullmatch(text) and sum(mark in _MARKS for mark in text.lower()) > SIZE // 2


def _cells(line: str) -> list[str]:
    line = re.sub(r"""["'`\[\]()]""", "", line.lower())
    if _FRAME.fullmatch(line) or _MARKDOWN_RULE.fullmatch(line):
        return []
    if numbered := _NUMBERED_ROW.fullmatch(line):
        return [numbered[1], *numbered[2]]
    line = re.sub("[│┃]", "|", line)
    for separator in "\t;|,":
        if line.count(separator) >= SIZE // 2 + 1:
            fields = [field.strip() for field in line.split(separator)]
            if not any(" " in field for field in fields):
                return list(map(_mark, fields))
    words = re.findall(r"[^\s,;|:]+", line)
    if len(words) > SIZE // 2:
        return list(map(_mark, words))
    if len(words) > 1 and words[0].rstrip(".") == "10":  # the last row's label
        return ["10", *"".join(words[1:])]
    return list("".join(words))


def _mark(word: str) -> str:
    if decimal := _DECIMAL.fullmatch(word):
        return decimal[1]
    return _WORDS.get(word, word)


def _is_row(line: _Line) -> bool:
    """A row with a slip or two in it is still a row. Words are not."""
    written = [cell for cell in line.cells if cell]
    marks = sum(cell in _MARKS for cell in written)
    if len(line.cells) >= SIZE and len(written) == 1:  # a spreadsheet's row with one cell in use
        return written[0] in _MARKS or any(written[0] in labels for labels in _LABELS)
    is_long = len(line.cells) >= SIZE and marks > 0
    return len(written) - marks <= (2 if is_long else min(2, marks // 2))


def _is_header(line: _Line) -> bool:
    written = [cell for cell in line.cells if cell][-SIZE:]
    return written in _LABELS or "".join(line.cells).endswith("12345678910")


def _without_rules(lines: list[_Line]) -> list[_Line]:
    """Dashes that are too many for a row, or underline a title, are a rule.

    They are not if they are the whole board, or if dashes are its empty cells.
    """
    others = []
    is_under_title = False
    for line in lines:
        is_dashes = set(line.cells) == {"-"}
        if not (is_dashes and (len(line.cells) > SIZE or is_under_title)):
            others.append(line)
        is_under_title = not (_is_row(line) or _is_header(line))
    rows = [line for line in others if line.cells and _is_row(line)]
    if rows and not any("-" in row.cells for row in rows):
        return others
    return lines


def _without_titles(lines: list[_Line]) -> list[_Line]:
    """From the first row to the last. Words between them are left in, to be refused."""
    start = max((n + 1 for n, line in enumerate(lines[:SIZE]) if _is_header(line)), default=0)
    lines = [line for line in lines[start:] if line.cells and not _is_header(line)]
    rows = [n for n, line in enumerate(lines) if _is_row(line)]
    if not rows:
        return lines
    first = rows[0]
    last = rows[-1] + 1
    # A title may have a spreadsheet's empty rows above it.
    titles = [n for n in range(first, last) if not _is_row(lines[n])]
    if titles and not any(any(line.cells) for line in lines[first : titles[0]]):
        return _without_titles(lines[titles[0] :])
    # A short line such as `1010` is a title only if a whole board follows it.
    while len(lines[first].cells) <= SIZE // 2 and _cell_count(lines[first + 1 : last]) >= SIZE**2:
        first += 1
    # What looks like a title, but is needed and is as long as a row, is a row with slips in it.
    while last - first < SIZE and first and len(lines[first - 1].cells) == SIZE:
        first -= 1
    while last - first < SIZE and last < len(lines) and len(lines[last].cells) == SIZE:
        last += 1
    return lines[first:last]


def _cell_count(lines: list[_Line]) -> int:
    return sum(len(line.cells) for line in lines)


def _without_walls(rows: list[_Line]) -> list[_Line]:
    """Where each row of a ruled grid starts with its label, the bar at its end opens no cell."""
    unlabelled = _without_labels(rows)
    is_ruled = all(row.text.rstrip().endswith(("|", "│", "┃")) for row in rows)
    if unlabelled is not rows and is_ruled:
        return [row._replace(cells=_trimmed(row.cells)) for row in unlabelled]
    return rows


def _without_margins(rows: list[_Line]) -> list[_Line]:
    """Drop a spreadsheet's unused rows and columns, if it is plain which they are."""
    used = [row for row in rows if any(row.cells)]
    if any(cell and cell in _EMPTY for row in used for cell in row.cells) or len(used) >= SIZE:
        rows = used  # empty cells are written out, so a blank row is not the board's
    widths = {len(row.cells) for row in rows}
    if len(widths) != 1:
        return [row._replace(cells=_trimmed(row.cells)) for row in rows]
    columns = [n for n in range(widths.pop()) if any(row.cells[n] for row in rows)]
    if len(columns) >= SIZE:
        return [row._replace(cells=[row.cells[n] for n in columns]) for row in rows]
    if all(map(_is_between_bars, rows)):
        return [row._replace(cells=row.cells[1:-1]) for row in rows]
    return rows


def _is_between_bars(row: _Line) -> bool:
    text = row.text.strip()
    return text.startswith("|") and text.endswith("|") and row.cells[0] == ""


def _trimmed(cells: list[str]) -> list[str]:
    while len(cells) > SIZE and not cells[-1]:
        cells = cells[:-1]
    return cells


def _without_labels(rows: list[_Line]) -> list[_Line]:
    firsts = [row.cells[0].rstrip(".") for row in rows]
    if len(rows) > 2 and any(firsts[:SIZE] == labels[: len(rows)] for labels in _LABELS):
        return [row._replace(cells=row.cells[1:]) for row in rows]
    return rows


def _check_shape(rows: list[_Line]) -> None:
    widths = {len(row.cells) for row in rows}
    marks = {cell for row in rows for cell in row.cells}
    if not marks & (_MARKS | {""}):
        raise TilegameError("there is no board here: write ten rows of # (filled) and . (empty)")
    if marks <= set(_FILLED) and widths != {SIZE} and len(rows) > 1:
        raise TilegameError("a space cannot stand for an empty cell: write . for each one")
    for index, row in enumerate(rows):
        for cell in row.cells:
            if cell and cell not in _MARKS:
                raise TilegameError(
                    f"row {index} (line {row.number}) has {excerpt(cell)}: use #, x or 1 for a "
                    "filled cell, and ., - or 0 for an empty one"
                )
    if len(widths) == 1 and (width := widths.pop()) != SIZE:
        if "" in marks and min(len(rows), width) >= SIZE:
            raise TilegameError(_UNCLEAR_MARGIN)
        raise TilegameError(f"this board is {len(rows)}×{width}, and only 10×10 is solved")
    for index, row in enumerate(rows):
        if len(row.cells) != SIZE:
            raise TilegameError(
                f"row {index} (line {row.number}) has {len(row.cells)} cells, not 10"
            )
    if len(rows) > SIZE and not all(any(row.cells) for row in rows):
        raise TilegameError(_UNCLEAR_MARGIN)
    if len(rows) != SIZE:
        raise TilegameError(f"the board has {len(rows)} rows, not 10")
