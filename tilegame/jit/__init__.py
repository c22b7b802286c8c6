"""Compiles the rules and the agents with Numba."""
