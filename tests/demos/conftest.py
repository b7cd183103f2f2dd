import pytest

from demos.scene import Options
from tests.arcade.gl import window  # noqa: F401


@pytest.fixture
def start(grid):
    """Builds a scene on each grid in turn, and closes it after the test."""
    scenes = []

    def build(scene_type, **options):
        scenes.append(scene_type(Options({"grid": grid}, **options)))
        return scenes[-1]

    yield build
    for scene in reversed(scenes):
        scene.close()
