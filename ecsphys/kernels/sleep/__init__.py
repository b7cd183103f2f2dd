"""Puts islands that rest to sleep, and wakes them before anything could move them."""
