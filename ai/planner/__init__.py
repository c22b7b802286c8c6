"""The planner: a search over the whole hand, guided by learned tables."""
