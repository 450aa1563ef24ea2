"""The mean face, its regions, and the place of each feature on it."""
