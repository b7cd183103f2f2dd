"""Pairs a level with itself, testing the bounds of eight entries at once.

Few tests pass, and no processor can predict which. So the loops only note those that did, and the
notes are turned into pairs afterwards.
"""

from ..base.columns import EIGHT, eight_from, eight_of, lowest_bit, same_tags
from ..base.decorators import inline, wide
from ..base.memory import floors
from ..base.tuning import UNFILTERED_PAIRS
from ..state.grid import GridLevel
from ..state.pairs import Pairs
from ..state.world import World
from .filtering import overflowed
from .level import FIRST_CELL, PLACE_BITS, PLACE_SHIFT, bucket_of, entry_bounds

_NOTES = UNFILTERED_PAIRS // EIGHT  # that may pile up before they are read


@inline
def _note(pairs: Pairs, count: int, first: int, second: int, bits: int) -> int:
    """It gives the new count. The next note overwrites one with no bits."""
    note = pairs.meetings[count]
    note.first, note.second, note.bits = first, second, bits
    return count + (bits != 0)


@inline
def _read_notes(world: World, level: GridLevel, count: int, in_step: bool) -> bool:
    """Make the pairs. Only the first cell that two shapes share does. True after a fault.

    If the tests went `in_step`, both entries advance with the bit, and otherwise only the second.
    """
    pairs, candidates = world.pairs, world.pairs.candidates
    found = len(candidates)
    while count:
        candidates.resize(found + count)
        kept = 0
        for number in range(count):
            note = pairs.meetings[number]
            first, second, bits, place = note.first, note.second, note.bits, lowest_bit(note.bits)
            own, other = level.entries[first + place * in_step], level.entries[second + place]
            candidates[found].a, candidates[found].b = own.row, other.row
            same_cell = (own.tag ^ other.tag) <= FIRST_CELL
            is_first = same_cell & ((own.tag | other.tag) & FIRST_CELL == FIRST_CELL)
            found += is_first | (not in_step)
            kept = _note(pairs, kept, first, second, bits & bits - 1)
        count = kept
    candidates.resize(found)
    return overflowed(world)


@wide
def _pair_regular(world: World, level: GridLevel) -> None:
    """Test eight entries against those one place on, then two, until all leave their buckets."""
    pairs, count, bucket_bits = world.pairs, 0, level.mask << PLACE_SHIFT & PLACE_BITS
    for first in range(0, level.count, EIGHT):
        left, bottom = eight_from(level.lefts, first), eight_from(level.bottoms, first)
        right, top = eight_from(level.rights, first), eight_from(level.tops, first)
        for second in range(first + 1, level.count):
            together = same_tags(level.entries, first, second, bucket_bits)
            if not together:
                break
            together &= (1 << min(level.count - second, EIGHT)) - 1
            bits = (
                (left <= eight_from(level.rights, second))
                & (bottom <= eight_from(level.tops, second))
                & (eight_from(level.lefts, second) <= right)
                & (eight_from(level.bottoms, second) <= top)
            )
            count = _note(pairs, count, first, second, bits & together)
            if count == _NOTES:
                if _read_notes(world, level, count, True):
                    return
                count = 0
    _read_notes(world, level, count, True)


@inline
def _note_run(pairs: Pairs, level: GridLevel, count: int, index: int, first: int, stop: int) -> int:
    """Test one entry against up to eight of a run."""
    bits = (
        (eight_of(level.lefts[index]) <= eight_from(level.rights, first))
        & (eight_of(level.bottoms[index]) <= eight_from(level.tops, first))
        & (eight_from(level.lefts, first) <= eight_of(level.rights[index]))
        & (eight_from(level.bottoms, first) <= eight_of(level.tops[index]))
    )
    return _note(pairs, count, index, first, bits & (1 << min(stop - first, EIGHT)) - 1)


@wide
def _pair_loose(world: World, level: GridLevel) -> None:
    """Pair each entry with half of its 3×3 block; the other half pairs with it.

    That half is two runs: the rest of its own cell with the next cell, and the three above.
    """
    pairs, starts, count = world.pairs, level.starts, 0
    for index in range(level.count):
        low, high = entry_bounds(level, index)
        column, row = floors((low + high) * 0.5 * level.scale)
        bucket = bucket_of(level, column, row)
        beside, beside_stop = index + 1, starts[bucket + 2]
        above, above_stop = starts[bucket + level.stride - 1], starts[bucket + level.stride + 2]
        while True:
            count = _note_run(pairs, level, count, index, beside, beside_stop)
            count = _note_run(pairs, level, count, index, above, above_stop)
            if count >= _NOTES:
                if _read_notes(world, level, count, False):
                    return
                count = 0
            if max(beside_stop - beside, above_stop - above) <= EIGHT:
                break
            beside, above = min(beside + EIGHT, beside_stop), min(above + EIGHT, above_stop)
    _read_notes(world, level, count, False)


@inline
def pair_within(world: World, level: GridLevel) -> None:
    world.pairs.meetings.resize(_NOTES + 2)
    if world.settings.loose:
        _pair_loose(world, level)
    else:
        _pair_regular(world, level)
