"""The panel under a peer's pane: its rollbacks, and whether it agrees with the other peer."""

import arcade
from pyglet.graphics import Batch

from ..view import FONT, GREEN, GREY, ORANGE, RED, VIOLET, WHITE, Color
from .parts import COLORS, NAMES
from .peer import HISTORY, MOST_AHEAD, Peer

MARGIN, STRIP_HEIGHT = 14, 48
TROUGH: Color = (30, 35, 52)
MONOSPACE = ("DejaVu Sans Mono", "Consolas", "Menlo", "Courier New")


class Meter:
    def __init__(self, peer: Peer, area: arcade.Rect) -> None:
        self._peer, self._batch = peer, Batch()
        left, right, top = area.left + MARGIN, area.right - MARGIN, area.top
        self._strip = arcade.LBWH(left, top - 56 - STRIP_HEIGHT, right - left, STRIP_HEIGHT)
        self._title = self._label(left, top - 23, COLORS[peer.side])
        self._frames = self._label(right, top - 23, GREY, "right")
        self._rollbacks = self._label(left, top - 47, ORANGE)
        self._stalls = self._label(right, top - 47, VIOLET, "right")
        self.checksum = self._label(left, top - 129, WHITE)
        self.verdict = self._label(right, top - 129, GREEN, "right")
        self._title.bold = self.verdict.bold = True
        self.checksum.font_name = MONOSPACE

    def _label(self, x: float, y: float, color: Color, anchor: str = "left") -> arcade.Text:
        return arcade.Text("", x, y, color, 11, font_name=FONT, anchor_x=anchor, batch=self._batch)

    def refresh(self, confirmed: int) -> None:
        """Change the words. The checksum is that of a frame which both peers have confirmed."""
        peer = self._peer
        who = "the bot" if peer.side else "you"
        self._title.text = f"{NAMES[peer.side]}: {who}, on the {peer.game.physics.config.grid} grid"
        self._frames.text = f"frame {peer.frame:,}   guessed {peer.frame - peer.confirmed}"
        self._rollbacks.text = (
            f"rollbacks {peer.rollbacks:,}   latest depth {peer.latest}   deepest {peer.deepest}"
        )
        self._stalls.text = f"stalls {peer.stalls:,}"
        self.checksum.text = f"checksum {peer.checksums[confirmed]:016x} at frame {confirmed:,}"
        in_sync = peer.desync is None
        self.verdict.text = "in sync" if in_sync else f"out of sync at {peer.desync:,}"
        self.verdict.color = GREEN if in_sync else RED

    def draw(self) -> None:
        """The strip has a bar for each recent step that rolled back or stalled, newest last."""
        strip, pitch = self._strip, self._strip.width / HISTORY
        rollbacks: list[tuple[float, float]] = []
        stalls: list[tuple[float, float]] = []
        for age, tick in enumerate(reversed(self._peer.history)):
            x = strip.right - (age + 0.5) * pitch
            if tick.depth:
                top = strip.bottom + strip.height * tick.depth / MOST_AHEAD
                rollbacks += [(x, strip.bottom), (x, top)]
            if tick.stalled:
                stalls += [(x, strip.bottom), (x, strip.top)]
        arcade.draw_rect_filled(strip, TROUGH)
        for ends, color in ((stalls, (*VIOLET, 110)), (rollbacks, (*ORANGE, 255))):
            if ends:
                arcade.draw_lines(ends, color, pitch - 1)
        self._batch.draw()
