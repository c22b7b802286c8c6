"""The functions behind `ai.evaluate` and `ai.train`, which the commands call too."""
