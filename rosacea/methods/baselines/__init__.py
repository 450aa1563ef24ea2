"""The methods that the paper compares its own with."""
