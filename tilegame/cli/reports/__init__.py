"""What the commands print and plot."""
