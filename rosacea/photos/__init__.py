"""From a file's bytes to upright sRGB pixels, and back."""
