"""Multi-armed bandits: five policies, an agent that uses them, and a testbed."""
