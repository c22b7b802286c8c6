"""Slow work, kept off the thread that draws."""
