"""Multi-armed bandits: four policies, an agent that uses them, and a testbed."""
