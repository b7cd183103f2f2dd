import pytest

from ecsphys import Body, Character, Shape, Transform
from tests.helpers import GRAVITY, get, spawn, start, step

SHAPES = {"box": Shape.box(16, 24), "circle": Shape.circle(12), "capsule": Shape.capsule(8, 24)}


class Game:
    """A world with gravity, at one rate, and a character 24 high."""

    def __init__(self, grid, hertz, shape):
        self.grid, self.dt, self.shape = grid, 1 / hertz, SHAPES[shape]
        self.half_width = 12 if shape == "circle" else 8

    def start(self, **settings):
        self.physics = start(self.grid, **{"gravity": GRAVITY} | settings)

    def add(self, x, y, **settings):
        """Put its centre there, and let it land."""
        self.body, self.character = Body(), Character(**settings)
        self.entity = spawn(self.shape, x, y, self.body, self.character)
        self.play(0.2)
        return self.character

    @property
    def place(self):
        return get(self.entity, Transform).position

    def step(self):
        step(1, self.dt)

    def play(self, seconds, vx=None):
        """It gives the place after each step."""
        path = []
        for _ in range(round(seconds / self.dt)):
            if vx is not None:
                self.body.vx = vx
            self.step()
            path.append(self.place)
        return path

    def land(self):
        """It gives the place after each step in the air."""
        path = []
        self.step()
        while not self.character.on_floor:
            path.append(self.place)
            self.step()
            assert len(path) * self.dt < 5
        return path


@pytest.fixture(params=[30, 60, 240])
def hertz(request):
    return request.param


@pytest.fixture(params=SHAPES)
def unstarted(request, grid, hertz):
    return Game(grid, hertz, request.param)


@pytest.fixture
def game(unstarted):
    unstarted.start()
    return unstarted
