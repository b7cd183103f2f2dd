"""The half of a demo that draws and takes input."""

from typing import Generic, TypeVar

from ecsphys.viewer import Game

from .scene import Scene

S = TypeVar("S", bound=Scene)


class View(Game, Generic[S]):
    """Shows one scene. A reset makes a new scene and a new view."""

    def __init__(self, scene: S, library: str) -> None:
        self.scene, self.library = scene, library
        super().__init__(scene.physics)

    @property
    def seconds(self) -> float:
        """Of play, so far."""
        return self.scene.frame * self.scene.dt

    def status(self) -> str:
        return self.scene.status()
