"""The duel's AI: an alpha-beta search, and a learned value for the end of a round."""
