"""Agents that play 1010!, and the code that trains and measures them."""
