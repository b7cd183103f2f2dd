"""Knock down towers of crates, planks and balls on a tiled hill."""
