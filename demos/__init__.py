"""The ecsphys demos. Run them with `ecsphys-demo`, or from a checkout with `python -m demos`.

This folder is installed as `ecsphys_demos`, so its modules import each other relatively.

A demo is a folder with two modules, and a line in `catalog.DEMOS`:

- `scene.py` has a subclass of `scene.Scene`: the entities and the game's rules. It never imports
  what draws, so it needs no screen. It provides `build`, and may set `config`, `default_count`
  and `takes_map`, and override `autoplay` and `status`. Its rules are esper processors and
  handlers, and the player acts through its plain methods and attributes.
- `view.py` has a subclass of `view.View`: colours, camera and input. It lists its own `keys`, and
  overrides whichever hooks it needs. It draws with `ecsphys.viewer`'s pen, so it runs under arcade,
  under pygame and in a browser.

The player adds what all demos share: pause, single step, reset, the grid swap, the overlay, the
next demo, the key help and the readout. It keeps P, N, R, G, O, M, H and Escape for those.
"""
