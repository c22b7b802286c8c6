"""Every agent and every trainer by name. Add yours here."""
