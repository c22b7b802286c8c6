"""The parts that screens are composed of. Each keeps its own state, and posts messages."""
