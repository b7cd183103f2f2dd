"""Pieces, separating axes, casts and tiles: tests between two pieces, with no search."""
