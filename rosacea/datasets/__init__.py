"""Labelled photos: from folders, archives, the demo set and the paper's download."""
