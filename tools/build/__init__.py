"""Rebuilds everything in models/: `python -m tools.build DATA`. Needs the dev extra."""
