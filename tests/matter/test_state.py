"""Stored samples, and calls that are interrupted."""

import pickle
from pathlib import Path

import esper
import numpy as np
import pytest
from pytest import approx

from ecsphys import Body, Fluid, ForceField, PixelMap, Shape, Transform
from tests.helpers import get, place, spawn, start, step, tumbler
from tests.interrupts import at_every_line
from tests.matter.helpers import flat, ground, pool

HERE = Path(__file__).parent
PIXELS = np.arange(240, dtype=np.uint8).reshape(12, 20)


def components():
    return [
        PixelMap(PIXELS, 2, bounce=0.5),
        Fluid(2, drag=3, flow=(4, 5)),
        ForceField((1, 2), pull=3),
    ]


def test_the_stored_pickles_open():
    assert pickle.loads((HERE / "format_2_matter.pickle").read_bytes()) == components()


def test_the_stored_save_opens_whole():
    physics = start()
    physics.load(HERE / "format_2_matter.save")
    assert [get(1, PixelMap), get(2, Fluid), get(2, ForceField)] == components()
    assert physics.at_point((20, 2)) == [1] and get(3, Body).spin != 0
    step(300)
    assert place(3).y == approx(0, abs=3)


def test_a_map_of_faint_pixels_can_be_copied():
    made = PixelMap([[1, 0, 0, 0, 0, 0, 0, 255]])
    made.carve(Shape.box(4, 4), Transform(8, 0))
    assert pickle.loads(pickle.dumps(made)).pixels.tolist() == [[1, 0, 0, 0, 0, 0, 0, 0]]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["carve", "split", "explode", "water", "restore"])
def test_an_interrupted_call_is_done_or_not_done(name):
    def scene():
        physics = start(gravity=(0, -900), sleep=True)
        _, made = ground(flat(20, width=60, height=40))
        rock, water = tumbler(Shape.box(10, 10), 30, 25), pool(1e-4, 30)
        step(40)
        snapshot = physics.snapshot()
        if name == "restore":
            made.carve(Shape.circle(9), Transform(10, 20))

        def flood():
            spawn(Shape.box(90, 20, sensor=True), 30, 40, Fluid(1))
            get(water, Fluid).density = 0.02
            physics.at_point((0, 0))

        def ending():
            if name == "water" and get(water, Fluid).density < 0.02:
                return None
            step(5)
            return (
                physics.bodies().position.round(1).tolist(),
                made.quads().tolist(),
                len(esper.get_component(Body)),
            )

        return {
            "carve": lambda: made.carve(Shape.circle(12), Transform(30, 20)),
            "split": lambda: physics.split(rock, (30, 0), (31, 99)),
            "explode": lambda: physics.explode((20, 30), 40, 90),
            "water": flood,
            "restore": lambda: physics.restore(snapshot),
        }[name], ending

    done, *others = at_every_line(scene)
    assert all(each in (done, others[0]) for each in others) and done != others[0]
