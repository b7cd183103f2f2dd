"""Tells whether a scene is too chaotic for two runs of it to be compared."""

from tests.laws.scenes import distances, path_of


class Chaotic(Exception):
    pass


def require_steady(scene, path, nudge, allowed):
    """Two runs can be held to `allowed` only if a far smaller change stays far smaller."""
    for times in (1, -1, 1 / 3, -1 / 3, 5, -5):
        apart = distances(scene, path, path_of(scene.nudged(nudge * times))).max()
        if apart > allowed * max(abs(times), 1):
            raise Chaotic
