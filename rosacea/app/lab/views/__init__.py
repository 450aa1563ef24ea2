"""The parts of the researcher page."""
