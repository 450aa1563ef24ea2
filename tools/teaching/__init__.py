"""Teaches the skin network. Only `make models` runs this, and only this needs PyTorch."""
