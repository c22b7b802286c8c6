"""Game records: a game as JSON, with every hand written out."""

import json
from pathlib import Path
from typing import Any

from tilegame.engine.deal import DEALS, Deal, Dealer
from tilegame.engine.game import Game
from tilegame.engine.pieces import piece_named
from tilegame.engine.position import Move, hand_of, pieces_of
from tilegame.engine.rules import SLOTS
from tilegame.errors import IllegalMoveError, TilegameError, excerpt
from tilegame.io.files import parse_json, read_file

FORMAT = 1
MAX_MOVES = 1_000_000
MAX_ROUNDS = MAX_MOVES // SLOTS + 1
MAX_BYTES = 100_000_000


def record_text(game: Game, rounds: int | None = None) -> str:
    """The record of a game's first `rounds` rounds; by default, of every hand dealt."""
    position, dealer = game.position, game.dealer
    if rounds is None:
        rounds = position.round if position.hand else position.round - 1
    lines = []
    for number in range(1, rounds + 1):
        hand = [str(piece) for piece in pieces_of(dealer.hand(number))]
        played = map(Move.from_action, game.actions[(number - 1) * SLOTS : number * SLOTS])
        moves = [[hand[slot], row, col] for slot, row, col in played]
        lines.append(json.dumps({"hand": hand, "moves": moves}))
    seed = None if dealer.written_hands else dealer.seed
    head = f'"format": {FORMAT}, "deal": "{dealer.deal}", "seed": {json.dumps(seed)}'
    return "{" + head + ', "rounds": [\n' + ",\n".join(lines) + "\n]}\n"


def load_record(path: Path) -> Game:
    return parse_record(read_file(path, MAX_BYTES, "record"), f"the record {path}")


def parse_record(content: bytes, name: str = "the record") -> Game:
    """Replay a record. Its written hands are all that count, so the game has no seed."""
    too_long = TilegameError(f"{name} is longer than the limit of {MAX_MOVES:,} moves")
    if content.count(b'"hand"') > MAX_ROUNDS:  # far quicker than parsing
        raise too_long
    deal, rounds = _read_outline(content, name)
    if (len(rounds) - 1) * SLOTS + _move_count(rounds[-1:]) > MAX_MOVES:
        raise too_long
    number = 0
    try:
        hands = []
        for number, entry in enumerate(rounds, 1):
            hands.append(_read_hand(entry, is_last=number == len(rounds)))
        game = Game(Dealer(deal, None, hands))
        for number, entry in enumerate(rounds, 1):  # noqa: B007 - the message below names it
            for move in entry["moves"]:
                _play(game, move)
    except TilegameError as error:
        raise TilegameError(f"{name}, round {number}: {error}") from error
    return game


def _move_count(rounds: list[Any]) -> int:
    listed = (entry.get("moves") for entry in rounds if isinstance(entry, dict))
    return sum(min(len(moves), SLOTS) for moves in listed if isinstance(moves, list))


def _read_outline(content: bytes, name: str) -> tuple[Deal, list[Any]]:
    record = parse_json(content, FORMAT, name)
    if not isinstance(record.get("rounds"), list):
        raise TilegameError(f'{name} is not a game record: it has no list of "rounds"')
    if record.get("seed") is not None and type(record["seed"]) is not int:
        raise TilegameError(f"{name} has a seed that is neither a whole number nor null")
    for deal in DEALS:
        if str(record.get("deal")).strip().lower() == deal:
            return deal, record["rounds"]
    found = excerpt(record.get("deal"))
    raise TilegameError(f"{name} has the deal {found}, not {' or '.join(DEALS)}")


def _read_hand(entry: Any, is_last: bool) -> int:
    match entry:
        case {"hand": [first, second, third], "moves": list(moves)}:
            if len(moves) > SLOTS:
                raise TilegameError(f"it has {len(moves)} moves, but a hand has three pieces")
            if len(moves) < SLOTS and not is_last:
                raise TilegameError("only the last round may have fewer than three moves")
            return hand_of([piece_named(name) for name in (first, second, third)])
    raise TilegameError('it needs a "hand" of three pieces and a list of "moves"')


def _play(game: Game, entry: Any) -> None:
    match entry:
        case [name, row, col] if type(row) is int and type(col) is int:
            piece, hand = piece_named(name), game.position.pieces
            if piece not in hand:
                raise IllegalMoveError(f"{piece} is not in the hand, or is already placed")
            game.play(Move(hand.index(piece), row, col))
        case _:
            raise TilegameError(f"the move {excerpt(entry)} is not [piece, row, column]")
