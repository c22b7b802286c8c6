"""Matches and duels between agents, with ratings on the levels' scale."""
