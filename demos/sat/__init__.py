"""The separating axis test, drawn: drag two shapes and watch each axis."""
