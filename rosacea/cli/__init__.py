"""The `rosacea` command: its parser, and a function for each subcommand."""
