import esper

from ecsphys import Body, ChildOf, Transform


def root(x=0, y=0, *others, angle=0, **settings):
    """A body with no shape of its own."""
    return esper.create_entity(Transform(x, y, angle), Body(**settings), *others)


def child(parent, shape, x=0, y=0, *others, angle=0, mass=0):
    return esper.create_entity(ChildOf(parent, (x, y), angle, mass=mass), shape, *others)
