"""Colours the constraint graph, so that four constraints can be solved in each instruction.

A constraint takes the first colour after those of all earlier ones that share a body with it.
Colour by colour, each body then meets its constraints in their first order. So the result is that
of solving them one by one, whatever the number of lanes, and terrain still comes last.
"""

from ..base.decorators import inline, kernel
from ..base.lanes import LANES
from ..state.rigid import Colouring, Rigid


@inline
def start_colouring(colouring: Colouring, bodies: int) -> None:
    colouring.next_colours.resize(bodies)
    for body in range(bodies):
        colouring.next_colours[body] = 0
    colouring.starts.clear()
    colouring.places.clear()


@inline
def colour_next(colouring: Colouring, a: int, b: int, pushes_a: bool, pushes_b: bool) -> None:
    """Add a constraint between two bodies. Any number may share one that they can't push."""
    colour = max(colouring.next_colours[a], colouring.next_colours[b])
    colouring.next_colours[a] = (colour + 1) * pushes_a
    colouring.next_colours[b] = (colour + 1) * pushes_b
    if colour == len(colouring.starts):
        colouring.starts.append(0)
    colouring.starts[colour] += 1
    colouring.places.append(colour)


@inline
def colour_rigid(colouring: Colouring, rigid: Rigid, a: int, b: int) -> None:
    """The same for two of the rigid solver's bodies, which may be newer than the colouring."""
    while len(colouring.next_colours) <= max(a, b):
        colouring.next_colours.append(0)
    first, second = rigid.bodies[a], rigid.bodies[b]
    colour_next(colouring, a, b, first.inverse_mass > 0.0, second.inverse_mass > 0.0)


@kernel
def fill_batches(colouring: Colouring) -> int:
    """Sort by colour, with idle lanes to fill each colour's last batch. It gives their number."""
    starts, order, count = colouring.starts, colouring.order, 0
    for colour in range(len(starts)):
        starts[colour], count = count, count + (starts[colour] + LANES - 1 & -LANES)
    order.resize(count)
    for place in range(count):
        order[place] = -1
    for number in range(len(colouring.places)):
        colour = colouring.places[number]
        if colour >= 0:
            order[starts[colour]], colouring.places[number] = number, starts[colour]
            starts[colour] += 1
    return count // LANES
