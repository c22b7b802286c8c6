"""The 19 pieces. Every other piece table in the project is derived from the pictures here."""

from dataclasses import dataclass

from tilegame.errors import TilegameError, excerpt

# Name, picture (a slash between rows), weight in the classic deal.
# The order is part of the deal: changing it changes every seed's hands.
_DEFINITIONS = (
    ("dot", "#", 2),
    ("h2", "##", 3),
    ("v2", "#/#", 3),
    ("h3", "###", 3),
    ("v3", "#/#/#", 3),
    ("corner2-nw", "##/#.", 2),
    ("corner2-ne", "##/.#", 2),
    ("corner2-sw", "#./##", 2),
    ("corner2-se", ".#/##", 2),
    ("square2", "##/##", 6),
    ("h4", "####", 2),
    ("v4", "#/#/#/#", 2),
    ("h5", "#####", 2),
    ("v5", "#/#/#/#/#", 2),
    ("corner3-nw", "###/#../#..", 1),
    ("corner3-ne", "###/..#/..#", 1),
    ("corner3-sw", "#../#../###", 1),
    ("corner3-se", "..#/..#/###", 1),
    ("square3", "###/###/###", 2),
)


@dataclass(frozen=True, slots=True)
class Piece:
    id: int
    """From 1 up. Kernels know a piece by this number, and an empty slot as 0."""
    name: str
    cells: tuple[tuple[int, int], ...]
    """(row, column) pairs, from the top-left corner of the bounding box."""
    height: int
    width: int
    classic_weight: int

    @property
    def size(self) -> int:
        return len(self.cells)

    @property
    def plain_name(self) -> str:
        """What a player would call it."""
        if self.size == 1:
            return "dot"
        if self.size == self.height * self.width:
            return f"{self.height}×{self.width}" if self.height == self.width else self._bar_name
        return "small corner" if self.width == 2 else "big corner"

    @property
    def _bar_name(self) -> str:
        return f"{'flat' if self.height == 1 else 'upright'} {self.size}-bar"

    def __repr__(self) -> str:
        return self.name


class UnknownPieceError(TilegameError):
    """A name that no piece has."""


def _define(number: int, name: str, picture: str, weight: int) -> Piece:
    rows = picture.split("/")
    cells = tuple(
        (row, col) for row, line in enumerate(rows) for col, mark in enumerate(line) if mark == "#"
    )
    return Piece(number, name, cells, len(rows), len(rows[0]), weight)


PIECES = tuple(_define(number, *definition) for number, definition in enumerate(_DEFINITIONS, 1))
BY_ID: tuple[Piece | None, ...] = (None, *PIECES)
PIECE_IDS = len(BY_ID)


def _spellings() -> dict[str, Piece]:
    found: dict[str, Piece] = {}
    for piece, (name, picture, _) in zip(PIECES, _DEFINITIONS, strict=True):
        trimmed = "/".join(row.rstrip(".") for row in picture.split("/"))
        found |= dict.fromkeys([name, picture, trimmed], piece)
        if piece.size == piece.height * piece.width:
            found[f"{piece.height}x{piece.width}"] = piece
    return found


_BY_NAME = _spellings()
_USUAL_MARKS = str.maketrans({"_": "-", "×": "x", "*": "x"})
_PICTURE_MARKS = str.maketrans("x10-", "##..")


def piece_named(name: object) -> Piece:
    """The piece with this name, size (rows first, as in `1x4`) or picture (`##/#.`)."""
    if isinstance(name, Piece):
        return name
    if isinstance(name, str):
        typed = name.strip().lower().translate(_USUAL_MARKS)
        if piece := _BY_NAME.get(typed) or _BY_NAME.get(typed.translate(_PICTURE_MARKS)):
            return piece
    raise UnknownPieceError(f"there is no piece called {excerpt(name)}")
