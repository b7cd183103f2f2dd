"""Every tolerance is in the one file."""

import ast

from tests.architecture.sources import TREES, within

HOMES = {f"ecsphys.kernels.base.{name}" for name in ("tolerances", "limits", "tuning", "constants")}
ARITHMETIC = {0.0, 0.5, 1.0, 2.0, 3.0, 4.0, 5.0, 8.0}


def strays(tree, is_stray):
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and type(node.value) is float and is_stray(node.value):
            yield node.lineno
        elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
            sides = node.left, node.right
            scaled = any(getattr(side, "attr", None) == "tolerance" for side in sides)
            if scaled and any(isinstance(side, ast.Constant) for side in sides):
                yield node.lineno


def test_kernels_hold_no_number_but_those_of_plain_arithmetic():
    found = [
        f"{name}:{line}"
        for name, tree in TREES.items()
        if within(name, "ecsphys.kernels") and name not in HOMES
        for line in strays(tree, lambda value: value not in ARITHMETIC)
    ]
    assert found == []


def test_no_other_module_has_a_tiny_number_of_its_own():
    found = [
        f"{name}:{line}"
        for name, tree in TREES.items()
        if within(name, "ecsphys") and name not in HOMES
        for line in strays(tree, lambda value: 0 < value < 0.1)
    ]
    assert found == []


def test_strays_are_noticed():
    tree = ast.parse("a < 1e-9\nb < 2.0 * probe.tolerance\nc < 0.5 * d")
    assert sorted(strays(tree, lambda value: value not in ARITHMETIC)) == [1, 2]
