"""What the user keeps: saved games, settings and training runs."""
