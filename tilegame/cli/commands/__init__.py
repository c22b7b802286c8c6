"""One module a subcommand. Each imports its heavy parts when run, to keep `--help` instant."""
