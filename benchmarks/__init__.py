"""Measurements of speed, growth and match strength. Run them from the top of the checkout."""
