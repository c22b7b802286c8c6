"""A network that rates the board after each move, for the solo game and for the duel."""
