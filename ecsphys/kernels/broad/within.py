"""Pairs a level with itself, testing the bounds of eight entries at once.

Few tests pass, and no processor can predict which. So the loops only note those that did, and the
notes are turned into pairs afterwards.
"""

from ..base.columns import EIGHT, eight_from, lowest_bit, same_tags
from ..base.decorators import inline, wide
from ..base.memory import floors
from ..base.tuning import UNFILTERED_PAIRS
from ..state.grid import GridLevel
from ..state.pairs import Pairs
from ..state.world import World
from .filtering import overflowed
from .level import FIRST_CELL, PLACE_BITS, PLACE_SHIFT, bucket_of, entry_bounds, meeting_bits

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
            # Past the last bucket come copies of the first, whose pairs are made already.
            found += is_first & (second + place < level.count) if in_step else 1
            kept = _note(pairs, kept, first, second, bits & bits - 1)
        count = kept
    candidates.resize(found)
    return overflowed(world)


@inline
def _note_regular(pairs: Pairs, level: GridLevel, first: int, second: int) -> tuple[int, int, int]:
    """Test eight entries against those one place on, then two, until all leave their buckets.

    It gives the count of notes and, if they are full, the two places to go on from.
    """
    count, bucket_bits = 0, level.mask << PLACE_SHIFT & PLACE_BITS
    while first < level.count:
        left, bottom = eight_from(level.lefts, first), eight_from(level.bottoms, first)
        right, top = eight_from(level.rights, first), eight_from(level.tops, first)
        while second < level.count:
            together = same_tags(level.entries, first, second, bucket_bits)
            bits = (
                (left <= eight_from(level.rights, second))
                & (bottom <= eight_from(level.tops, second))
                & (eight_from(level.lefts, second) <= right)
                & (eight_from(level.bottoms, second) <= top)
            )
            count, second = _note(pairs, count, first, second, bits & together), second + 1
            if count == _NOTES:
                return count, first, second
            if not together:
                break
        first, second = first + EIGHT, first + EIGHT + 1
    return count, first, second


@wide
def _pair_regular(world: World, level: GridLevel) -> None:
    first, second = 0, 1
    while first < level.count:
        count, first, second = _note_regular(world.pairs, level, first, second)
        if _read_notes(world, level, count, True):
            return


@inline
def _note_run(pairs: Pairs, level: GridLevel, count: int, index: int, first: int, stop: int) -> int:
    """Test one entry against up to eight of a run."""
    low, high = entry_bounds(level, index)
    return _note(pairs, count, index, first, meeting_bits(level, first, stop, low, high))


@inline
def _note_loose(pairs: Pairs, level: GridLevel, index: int) -> tuple[int, int]:
    """Test each entry against half of its 3×3 block; the other half is tested against it.

    That half is two runs: the rest of its own cell with the next cell, and the three above. It
    gives the count of notes, and the entry to go on from.
    """
    starts, count = level.starts, 0
    while index < level.count and count < _NOTES:
        low, high = entry_bounds(level, index)
        column, row = floors((low + high) * 0.5 * level.scale)
        bucket = bucket_of(level, column, row)
        beside, beside_stop = index + 1, starts[bucket + 2]
        above, above_stop = starts[bucket + level.stride - 1], starts[bucket + level.stride + 2]
        count = _note_run(pairs, level, count, index, beside, beside_stop)
        count = _note_run(pairs, level, count, index, above, above_stop)
        if max(beside_stop - beside, above_stop - above) > EIGHT:
            for first in range(beside + EIGHT, beside_stop, EIGHT):
                count = _note_run(pairs, level, count, index, first, beside_stop)
            for first in range(above + EIGHT, above_stop, EIGHT):
                count = _note_run(pairs, level, count, index, first, above_stop)
        index += 1
    return count, index


@wide
def _pair_loose(world: World, level: GridLevel) -> None:
    index = 0
    while index < level.count:
        count, index = _note_loose(world.pairs, level, index)
        if _read_notes(world, level, count, False):
            return


@inline
def pair_within(world: World, level: GridLevel) -> None:
    # The last entry before the notes are read may meet two runs, each as long as the level.
    world.pairs.meetings.resize(_NOTES + 2 * (len(level.entries) // EIGHT + 1))
    if world.settings.loose:
        _pair_loose(world, level)
    else:
        _pair_regular(world, level)
