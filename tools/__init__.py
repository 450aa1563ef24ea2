"""What builds the files in models/. None of it runs for a user, so the wheel leaves it out."""
