"""Photos as vectors of raw pixels: their store, and the geometry that the pixel methods share."""
