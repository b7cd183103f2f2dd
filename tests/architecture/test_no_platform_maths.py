"""Nothing that builds or steps a scene calls a function that rounds as its platform likes."""

import ast

from tests.architecture.sources import TREES, within

INEXACT = {
    *("sin", "cos", "tan", "asin", "acos", "atan", "atan2", "arctan", "arctan2", "angle"),
    *("exp", "log", "log2", "pow", "power", "hypot", "dist", "dot", "matmul", "linalg"),
}
ONLY_DRAWS = (
    *("ecsphys.drawing", "ecsphys.arcade.sprites", "ecsphys.arcade.canvas"),
    *("ecsphys.pygame.discs", "ecsphys.pygame.polygons"),
)


def inexact_lines(tree):
    for node in ast.walk(tree):
        library = isinstance(node, ast.Attribute) and getattr(node.value, "id", "")
        is_inexact = library in ("math", "np") and node.attr in INEXACT
        if is_inexact or isinstance(getattr(node, "op", None), ast.MatMult):
            yield node.lineno


def test_only_drawing_uses_the_platforms_own_mathematics():
    found = [
        f"{name}:{line}"
        for name, tree in TREES.items()
        if within(name, "ecsphys") and not any(within(name, each) for each in ONLY_DRAWS)
        for line in inexact_lines(tree)
    ]
    assert found == []


def test_they_are_noticed():
    assert sorted(inexact_lines(ast.parse("math.sin(x)\na @ b\nmath.sqrt(x)"))) == [1, 2]
