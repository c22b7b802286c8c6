"""Dialogs that open over a screen and take all input until they close."""
