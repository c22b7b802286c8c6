"""Plays agents many times, and measures them."""
