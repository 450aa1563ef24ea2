"""One module for each subcommand. Its `run` takes the parsed arguments."""
