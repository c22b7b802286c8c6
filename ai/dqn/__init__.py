"""A deep Q-network: what it sees, how it plays and how it learns."""
