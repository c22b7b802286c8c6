"""The rules on a plain grid, written apart from the engine so that it can be held to them."""

SIZE = 10


def _corner(arm, row, col):
    return sorted({(row, c) for c in range(arm)} | {(r, col) for r in range(arm)})


SHAPES = {"dot": [(0, 0)]}
for _n in range(2, 6):
    SHAPES[f"h{_n}"] = [(0, c) for c in range(_n)]
    SHAPES[f"v{_n}"] = [(r, 0) for r in range(_n)]
for _n in (2, 3):
    SHAPES[f"square{_n}"] = [(r, c) for r in range(_n) for c in range(_n)]
    for _side, _row in (("n", 0), ("s", _n - 1)):
        for _end, _col in (("w", 0), ("e", _n - 1)):
            SHAPES[f"corner{_n}-{_side}{_end}"] = _corner(_n, _row, _col)
NAMES = sorted(SHAPES)


def empty_grid():
    return [[False] * SIZE for _ in range(SIZE)]


def grid_of(rows):
    return [[mark == "#" for mark in row] for row in rows]


def rows_of(grid):
    return ["".join("#" if filled else "." for filled in row) for row in grid]


def fits(grid, name, row, col):
    return all(
        0 <= row + r < SIZE and 0 <= col + c < SIZE and not grid[row + r][col + c]
        for r, c in SHAPES[name]
    )


def legal_moves(grid, hand):
    return [
        (slot, row, col)
        for slot, name in enumerate(hand)
        if name
        for row in range(SIZE)
        for col in range(SIZE)
        if fits(grid, name, row, col)
    ]


def place(grid, name, row, col):
    """Changes the grid, and returns the points."""
    assert fits(grid, name, row, col)
    for r, c in SHAPES[name]:
        grid[row + r][col + c] = True
    rows = [r for r in range(SIZE) if all(grid[r])]
    cols = [c for c in range(SIZE) if all(line[c] for line in grid)]
    for other in range(SIZE):
        for r in rows:
            grid[r][other] = False
        for c in cols:
            grid[other][c] = False
    lines = len(rows) + len(cols)
    return len(SHAPES[name]) + 5 * lines * (lines + 1)


def outcomes(grid, hand):
    """(pieces placed, points) for every way to play some of the hand."""
    yield 0, 0
    for slot, row, col in legal_moves(grid, hand):
        after = [line[:] for line in grid]
        points = place(after, hand[slot], row, col)
        for placed, more in outcomes(after, hand[:slot] + hand[slot + 1 :]):
            yield placed + 1, points + more


def can_place_all(grid, hand):
    return any(placed == len(hand) for placed, _ in outcomes(grid, list(hand)))


def replay(record):
    """The score, the rows, and whether the game is over."""
    grid = empty_grid()
    score = 0
    hand = []
    for entry in record["rounds"]:
        assert not hand
        hand = list(entry["hand"])
        for name, row, col in entry["moves"]:
            hand.remove(name)
            score += place(grid, name, row, col)
    return score, rows_of(grid), bool(hand) and not legal_moves(grid, hand)


def duel(hands, choose, grid=None):
    """Yields (round, player, move) as `choose` picks them, and then the two scores and the rows."""
    grid = grid or empty_grid()
    scores = [0, 0]
    for number, dealt in enumerate(hands, 1):
        held = [list(dealt), list(dealt)]
        player = (number - 1) % 2
        while any(legal_moves(grid, hand) for hand in held):
            if legal := legal_moves(grid, held[player]):
                slot, row, col = move = choose(legal)
                scores[player] += place(grid, held[player][slot], row, col)
                held[player][slot] = None
                yield number, player, move
            player = 1 - player
    yield scores, rows_of(grid)


def best_lead(grid, own, other):
    """The most that the player to move can gain on the other in what is left of a round."""
    leads = []
    for slot, row, col in legal_moves(grid, own):
        after = [line[:] for line in grid]
        points = place(after, own[slot], row, col)
        leads.append(points - best_lead(after, other, own[:slot] + own[slot + 1 :]))
    if leads:
        return max(leads)
    return -best_lead(grid, other, own) if legal_moves(grid, other) else 0
