"""The panels beside the table: the score on the left, and what scores on the right."""

import arcade
from pyglet.graphics import Batch

from ..view import FONT, GREEN, GREY, ORANGE, RED, STONE, TEAL, WHITE, YELLOW, Color
from .rules import BALLS_A_GAME, MULTIBALL_POINTS, ROLLOVER_POINTS, TARGET_POINTS, Rules
from .table import BUMPER_POINTS, SLINGSHOT_POINTS

SCORE_X, CARD_X, PANEL_WIDTH = 185, 1095, 290
PANEL: Color = (25, 28, 46)
CARD = (
    (ORANGE, f"Slingshot  {SLINGSHOT_POINTS}", "Kicks the ball across"),
    (RED, f"Bumper  {BUMPER_POINTS}", "Kicks it harder"),
    (TEAL, f"Top lane  {ROLLOVER_POINTS}", "All three raise the multiplier"),
    (GREEN, f"Target  {TARGET_POINTS}", f"All four: multiball and {MULTIBALL_POINTS:,}"),
)


class Backglass:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self._batch = Batch()
        self._score = self._label("", SCORE_X, 440, 36, YELLOW)
        self._best = self._label("", SCORE_X, 405, 12, GREY)
        self._news = self._label("", SCORE_X, 262, 19, WHITE)
        self._hint = self._label("", SCORE_X, 232, 12, GREY)
        self._fixed = [self._label("SCORE", SCORE_X, 498, 13, GREY)]
        for row, (color, title, effect) in enumerate(CARD):
            self._fixed.append(self._label(title, CARD_X, 486 - 78 * row, 16, color))
            self._fixed.append(self._label(effect, CARD_X, 462 - 78 * row, 11, GREY))

    def _label(self, text: str, x: float, y: float, size: int, color: Color) -> arcade.Text:
        return arcade.Text(
            text, x, y, color, size, font_name=FONT, anchor_x="center", batch=self._batch
        )

    def draw(self, loaded: bool) -> None:
        """`loaded` says that a ball waits on the plunger."""
        rules = self.rules
        for x in (SCORE_X, CARD_X):
            panel = arcade.XYWH(x, 368, PANEL_WIDTH, 350)
            arcade.draw_rect_filled(panel, PANEL)
            arcade.draw_rect_outline(panel, STONE, 2)
        for number in range(1, BALLS_A_GAME + 1):
            spent = rules.over or number < rules.ball_number
            across = SCORE_X + 36 * (number - (BALLS_A_GAME + 1) / 2)
            arcade.draw_circle_filled(across, 335, 11, STONE if spent else WHITE, num_segments=32)
        self._score.text, self._best.text = f"{rules.score:,}", f"best {rules.best:,}"
        if rules.over:
            self._news.text, self._hint.text = "GAME OVER", "Enter starts a new game"
        else:
            self._news.text = (
                "MULTIBALL" if rules.balls_in_play > 1 else f"BALL {rules.ball_number}"
            )
            self._hint.text = "Hold Space, then let go" if loaded else ""
        self._batch.draw()
