"""What the user keeps: saved games, puzzles and settings."""
