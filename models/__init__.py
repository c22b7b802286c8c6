"""The shipped weights and their cards, installed as `tilegame.models`."""
