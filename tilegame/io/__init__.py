"""Files, folders and typed boards. Nothing here knows the rules."""
