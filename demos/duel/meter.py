"""The panel under a peer's pane: its rollbacks, and whether it agrees with the other peer."""

from ecsphys import Vec2
from ecsphys.viewer import Pen

from ..style import GREEN, GREY, ORANGE, RED, VIOLET, WHITE, Color
from .parts import COLORS, NAMES
from .peer import HISTORY, MOST_AHEAD, Peer

MARGIN, STRIP_HEIGHT = 14, 48
TROUGH: Color = (30, 35, 52)


class Meter:
    def __init__(self, peer: Peer, top_left: Vec2, width: float) -> None:
        self._peer, self._width = peer, width - 2 * MARGIN
        self._corner = top_left + Vec2(MARGIN, 0)
        self.checksum = self.verdict = ""
        self._rows: list[tuple[float, str, Color, str, Color]] = []
        """How far down each row is, and the words and the colour at its left and at its right."""

    def refresh(self, confirmed: int) -> None:
        """Change the words. The checksum is that of a frame which both peers have confirmed."""
        peer, in_sync = self._peer, self._peer.desync is None
        who = "the bot" if peer.side else "you"
        title = f"{NAMES[peer.side]}: {who}, on the {peer.game.physics.config.grid} grid"
        frames = f"frame {peer.frame:,}   guessed {peer.frame - peer.confirmed}"
        depths = (
            f"rollbacks {peer.rollbacks:,}   latest depth {peer.latest}   deepest {peer.deepest}"
        )
        self.checksum = f"checksum {peer.checksums[confirmed]:016x} at frame {confirmed:,}"
        self.verdict = "in sync" if in_sync else f"out of sync at {peer.desync:,}"
        self._rows = [
            (23, title, COLORS[peer.side], frames, GREY),
            (47, depths, ORANGE, f"stalls {peer.stalls:,}", VIOLET),
            (129, self.checksum, WHITE, self.verdict, GREEN if in_sync else RED),
        ]

    def draw(self, pen: Pen) -> None:
        """The strip has a bar for each recent step that rolled back or stalled, newest last."""
        foot, pitch = self._corner - (0, 56 + STRIP_HEIGHT), self._width / HISTORY
        pen.box(foot, (self._width, STRIP_HEIGHT), TROUGH)
        for age, tick in enumerate(reversed(self._peer.history), 1):
            corner = foot + Vec2(self._width - age * pitch, 0)
            if tick.stalled:
                pen.box(corner, (pitch - 1, STRIP_HEIGHT), (*VIOLET, 110))
            if tick.depth:
                pen.box(corner, (pitch - 1, STRIP_HEIGHT * tick.depth / MOST_AHEAD), ORANGE)
        for down, left, left_color, right, right_color in self._rows:
            pen.text(left, self._corner - (0, down), left_color)
            pen.text(right, self._corner + Vec2(self._width, -down), right_color, align="right")
