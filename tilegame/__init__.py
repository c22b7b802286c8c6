"""The 1010! block puzzle in the terminal."""
