"""Runs the stages of a step in order, and sends its events."""
