"""A small shooter: a ship, a cave, asteroids, turrets and a great many missiles."""
