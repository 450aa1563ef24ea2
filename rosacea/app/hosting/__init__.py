"""What keeps a public server within its memory and its limits."""
