"""Rebuilds everything in models/: `python -m rosacea.build DATA`. Needs the dev extra."""
