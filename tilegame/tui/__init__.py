"""The terminal interface. It draws and takes input, and decides no rule."""
