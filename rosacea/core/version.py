"""The release's number. The wheel reads it here."""

__version__ = "0.8.0"
