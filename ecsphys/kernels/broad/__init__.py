"""The grids, and the pairs that they find."""
