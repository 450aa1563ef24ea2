"""What a model is, what it says of itself, and the file that holds it."""
