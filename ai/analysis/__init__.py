"""Advice for people: hints, reviews and puzzles."""
