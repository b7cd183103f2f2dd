"""Continuous collision: move-and-slide, characters, and the plans that they make."""
