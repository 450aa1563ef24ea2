"""The `rosacea` command: its parser, and a module for each subcommand, with a `run` function."""
