"""Rollback netcode: guess the other side's buttons, and play again if the guess was wrong."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from ecsphys import Snapshot

from .game import Game
from .link import Link, Packet
from .parts import Buttons

INPUT_DELAY = 2
"""Frames between a press and its effect. That much of the lag needs no rollback."""
MOST_AHEAD = 12
"""The most frames that a peer plays on guesses. Then it stalls."""
HISTORY = 150


class Tick(NamedTuple):
    """What a peer did in one step of the scene."""

    depth: int
    """The frames that it rolled back, or 0."""
    stalled: bool


class Peer:
    """One player's machine. All that it learns of the other comes over the link."""

    def __init__(self, side: int, game: Game, link: Link) -> None:
        self.side, self.game, self._link = side, game, link
        self.frame = 0
        """The frames that it has played, with or without guessing."""
        self.own = [Buttons.NONE] * INPUT_DELAY
        self.theirs = [Buttons.NONE] * INPUT_DELAY
        """Each side's real buttons by frame, as far as they are known here."""
        self._acknowledged = INPUT_DELAY
        self._assumed: dict[int, Buttons] = {}
        """What each unconfirmed frame was played with, for the other side."""
        self._saved: dict[int, Snapshot] = {}
        """The world after so many frames, from `confirmed` to `frame`."""
        self._save()
        self.checksums = [self._saved[0].checksum()]
        """Of the world after 0, 1, 2... frames, as far as `confirmed`."""
        self._claims: dict[int, int] = {}
        """The other peer's checksums, until this one has confirmed the same frames."""
        self.desync: int | None = None
        """The frame at which the two peers' checksums were first seen to differ."""
        self.rollbacks = self.stalls = 0
        self.latest = self.deepest = 0
        """Depths of rollbacks, in frames."""
        self.history: deque[Tick] = deque(maxlen=HISTORY)

    @property
    def confirmed(self) -> int:
        """The frames that were played with both sides' real buttons, and so are final."""
        return len(self.checksums) - 1

    def tick(self, buttons: Buttons) -> None:
        """Read the link, correct the past, play a frame unless it is too far ahead, and send."""
        for packet in self._link.receive(self.side):
            self._read(packet)
        depth = self._correct()
        stalled = self.frame - len(self.theirs) >= MOST_AHEAD
        if not stalled:
            self.own.append(buttons)
            self._play()
        self._confirm()
        self._compare()
        self._send()
        self.rollbacks += depth > 0
        self.latest, self.deepest = depth or self.latest, max(self.deepest, depth)
        self.stalls += stalled
        self.history.append(Tick(depth, stalled))

    def tamper(self, change: Callable[[], object]) -> None:
        """Change the world as a bug would. It is done in the past, where no rollback undoes it."""
        now = self.frame
        self._rewind(self.confirmed)
        change()
        self._save()
        self._play_until(now)

    def _read(self, packet: Packet) -> None:
        self.theirs += packet.buttons[len(self.theirs) - packet.first :]
        self._acknowledged = max(self._acknowledged, packet.received)
        self._claims[packet.confirmed] = packet.checksum

    def _correct(self) -> int:
        """Play again from the first wrong guess, and return how many frames back that was."""
        now = self.frame
        for frame in range(self.confirmed, min(now, len(self.theirs))):
            if self._assumed[frame] != self.theirs[frame]:
                self._rewind(frame)
                self._play_until(now)
                return now - frame
        return 0

    def _rewind(self, frame: int) -> None:
        self.game.physics.restore(self._saved[frame])
        self.frame = frame

    def _play_until(self, frame: int) -> None:
        while self.frame < frame:
            self._play()

    def _play(self) -> None:
        """Where the other side's buttons aren't known, the guess is that they haven't changed."""
        own, theirs = self.own[self.frame], self.theirs[min(self.frame, len(self.theirs) - 1)]
        self._assumed[self.frame] = theirs
        self.game.step((theirs, own) if self.side else (own, theirs))
        self.frame += 1
        self._save()

    def _save(self) -> None:
        self._saved[self.frame] = self.game.physics.snapshot()

    def _confirm(self) -> None:
        for frame in range(self.confirmed, min(self.frame, len(self.theirs))):
            del self._saved[frame], self._assumed[frame]
            self.checksums.append(self._saved[frame + 1].checksum())

    def _compare(self) -> None:
        for frame in sorted(each for each in self._claims if each <= self.confirmed):
            if self._claims.pop(frame) != self.checksums[frame] and self.desync is None:
                self.desync = frame

    def _send(self) -> None:
        first = self._acknowledged
        buttons = tuple(self.own[first:])
        packet = Packet(first, buttons, len(self.theirs), self.confirmed, self.checksums[-1])
        self._link.send(1 - self.side, packet)
