"""Functions from game state to lines of text. They need Rich only, so commands use them too."""
