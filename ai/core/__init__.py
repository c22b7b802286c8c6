"""What the agents share: plans, observations, model files and compiled play."""
