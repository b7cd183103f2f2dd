"""A platformer on a Tiled map: slopes, ladders, coins, crates and platforms that move."""
