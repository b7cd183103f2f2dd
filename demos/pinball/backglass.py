"""The panels beside the table: the score on the left, and what scores on the right."""

from ecsphys.viewer import Pen

from ..style import GREEN, GREY, ORANGE, RED, STONE, TEAL, WHITE, YELLOW, Color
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


def draw_backglass(pen: Pen, rules: Rules, loaded: bool) -> None:
    """`loaded` says that a ball waits on the plunger."""
    for x in (SCORE_X, CARD_X):
        pen.box((x - PANEL_WIDTH / 2 - 1, 192), (PANEL_WIDTH + 2, 352), STONE)
        pen.box((x - PANEL_WIDTH / 2 + 1, 194), (PANEL_WIDTH - 2, 348), PANEL)
    for number in range(1, BALLS_A_GAME + 1):
        spent = rules.over or number < rules.ball_number
        across = SCORE_X + 36 * (number - (BALLS_A_GAME + 1) / 2)
        pen.disc((across, 335), 11, STONE if spent else WHITE)
    news = "MULTIBALL" if rules.balls_in_play > 1 else f"BALL {rules.ball_number}"
    hint = "Hold Space, then let go" if loaded else ""
    if rules.over:
        news, hint = "GAME OVER", "Enter starts a new game"
    for words, y, size, color in (
        ("SCORE", 498, 17, GREY),
        (f"{rules.score:,}", 440, 48, YELLOW),
        (f"best {rules.best:,}", 405, 16, GREY),
        (news, 262, 25, WHITE),
        (hint, 232, 16, GREY),
    ):
        pen.text(words, (SCORE_X, y), color, size, align="center")
    for row, (color, title, effect) in enumerate(CARD):
        pen.text(title, (CARD_X, 486 - 78 * row), color, 21, align="center")
        pen.text(effect, (CARD_X, 462 - 78 * row), GREY, align="center")
