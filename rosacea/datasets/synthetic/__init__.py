"""Made-up photos: changes to a photo, paint on its skin, and the demo set."""
