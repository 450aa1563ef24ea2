"""The whitened cosine classifier, its calibration, its decision and its explanation."""
