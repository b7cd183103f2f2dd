"""Saves and restores whole worlds, as snapshots with entities and as save files."""
