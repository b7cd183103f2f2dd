"""Two peers, each with a world of its own, and the link between them."""

import dataclasses
import random

import esper

import ecsphys
from ecsphys import Config, Physics

from ..scene import Scene
from .arena import BOUNDS
from .bot import Bot
from .game import Game
from .link import Link
from .parts import Buttons
from .peer import Peer


class DuelScene(Scene):
    """The left peer plays in the scene's own world, and the right in another, on the other grid."""

    config = Config(gravity=(0, -1500), bounds=BOUNDS)

    def build(self) -> None:
        self.buttons = Buttons.NONE
        """What the left player holds."""
        self.link = Link(self._dice())
        self.peers = [
            Peer(side, Game(physics, self.options.seed, self.dt), self.link)
            for side, physics in enumerate((self.physics, self._install_right()))
        ]
        self._bots = [Bot(peer.game, peer.side, self._dice()) for peer in self.peers]

    def _dice(self) -> random.Random:
        return random.Random(self.random.getrandbits(64))

    @property
    def _right_world(self) -> str:
        return f"{self._world}, right peer"

    @property
    def _right_grid(self) -> str:
        return "loose" if self.physics.config.grid == "regular" else "regular"

    def _install_right(self) -> Physics:
        config = dataclasses.replace(self.physics.config, grid=self._right_grid)
        esper.switch_world(self._right_world)
        physics = ecsphys.install(config)
        esper.switch_world(self._world)
        return physics

    def step(self) -> None:
        left, right = self.peers
        self.link.tick()
        left.tick(self.buttons)
        right.tick(self._bots[1].buttons())
        self.count_step()

    def autoplay(self) -> None:
        self.buttons = self._bots[0].buttons()

    def corrupt(self) -> None:
        """Roll the right peer's dice once too often. Its crates then fall in other places."""
        right = self.peers[1]
        right.tamper(right.game.match.dice.random)

    @property
    def confirmed(self) -> int:
        """The latest frame that is final on both peers."""
        return min(peer.confirmed for peer in self.peers)

    def status(self) -> str:
        match, link = self.peers[0].game.match, self.link
        in_sync = all(peer.desync is None for peer in self.peers)
        return (
            f"round {match.round}   score {match.wins[0]} : {match.wins[1]}   "
            f"lag {link.lag * self.dt * 1000:.0f} ms each way   loss {link.loss}%   "
            f"{'in sync' if in_sync else 'out of sync: R starts again'}"
        )

    def swap_grid(self) -> None:
        super().swap_grid()
        self.peers[1].game.physics.configure(grid=self._right_grid)

    def close(self) -> None:
        esper.switch_world(self._right_world)
        esper.event_registry.clear()  # for the reason that `Scene.close` gives
        super().close()
        esper.delete_world(self._right_world)
