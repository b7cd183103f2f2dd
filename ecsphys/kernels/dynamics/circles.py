"""Gives two circles the normal of their first touch, or of the start if they began together.

Along the later normal a glancing hit would depend on the step's length, and a crowd that is driven
together would sink a little deeper in every step. Each pair takes two roots and two divisions, one
after another, so four pairs are worked out at once.
"""

from ..base.decorators import inline
from ..base.lanes import LANES, Lanes, VecLanes, dots, four, roots, where
from ..base.memory import Vec
from ..state.contacts import SWEPT, ContactRecord
from ..state.parts import is_circle
from ..state.rows import centre_of, margin_between, row_of
from ..state.world import World

SAME_SIDE = 0.5
"""They take the earlier normal if its dot product with the later one is above this."""


@inline
def is_between_circles(world: World, contact: ContactRecord) -> bool:
    """For a contact of two dynamic bodies. A swept one has the normal of its first touch."""
    a, b = row_of(world, contact.row).shape, row_of(world, contact.other_row).shape
    return is_circle(a) and is_circle(b) and world.step.moved and not contact.flags & SWEPT


@inline
def _read(world: World, place: int) -> tuple[Vec, Vec, Vec, float, Vec]:
    """The normal, the relative move, the sum of the radii with the margin, and the overlap.

    Last is the way between the centres. A contact that is kept from the last step isn't along that.
    """
    contact = world.contacts.current[world.solver.circles[place]]
    a, b = row_of(world, contact.row), row_of(world, contact.other_row)
    sizes = Vec(a.shape.half.x + b.shape.half.x, margin_between(a, b))
    between = centre_of(world, contact.row) - centre_of(world, contact.other_row)
    move = (a.velocity - b.velocity) * world.step.dt
    return contact.normal, move, sizes, contact.overlap, between


@inline
def _first_faces(
    normal: VecLanes, move: VecLanes, radii: Lanes, margin: Lanes, overlap: Lanes, between: VecLanes
) -> tuple[VecLanes, Lanes]:
    before = between - move
    distance, closing = roots(dots(before, before)), -dots(before, move)
    was_apart, outside = distance > radii + margin, (distance - radii) * (distance + radii)
    room = closing * closing - dots(move, move) * outside
    misses = was_apart & ((overlap <= 0.0) | (room < 0.0) | (closing <= 0.0))
    before = where(was_apart, before + move * (outside / (closing + roots(room))), before)
    distance = where(was_apart, radii, distance)
    turns = ~misses & (dots(before, normal) > SAME_SIDE * distance)
    first = VecLanes(before.x / distance, before.y / distance)
    return where(turns, first, normal), where(turns, radii - dots(between, first), overlap)


@inline
def face_circles(world: World) -> None:
    """Fill `solver.faces` for the contacts in `solver.circles`. Spare lanes repeat the last."""
    listed, faces = world.solver.circles, world.solver.faces
    faces.resize(len(world.contacts.current) if len(listed) else 0)
    last = len(listed) - 1
    for first in range(0, len(listed), LANES):
        p, q = _read(world, first), _read(world, min(first + 1, last))
        r, s = _read(world, min(first + 2, last)), _read(world, min(first + 3, last))
        sizes = four(p[2], q[2], r[2], s[2])
        normals, overlaps = _first_faces(
            four(p[0], q[0], r[0], s[0]),
            four(p[1], q[1], r[1], s[1]),
            sizes.x,
            sizes.y,
            Lanes(p[3], q[3], r[3], s[3]),
            four(p[4], q[4], r[4], s[4]),
        )
        for lane in range(min(len(listed) - first, LANES)):
            face = faces[listed[first + lane]]
            face.normal, face.overlap = normals[lane], overlaps[lane]
