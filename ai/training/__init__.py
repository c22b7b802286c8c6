"""What every training run shares: its loop, its folder and the list of runs."""
