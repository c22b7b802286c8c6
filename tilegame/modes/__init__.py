"""The ways to play. Each mode is one module with a `Session` in it."""
