"""Pairs a level with itself, testing the bounds of eight entries at once.

Few tests pass, and no processor can predict which. So the loops run eight tests with no branch and
note the blocks in which any passed, and the notes are turned into pairs afterwards.
"""

from ..base.columns import EIGHT, Eight, eight_from, eight_of, lowest_bit, same_tags
from ..base.decorators import inline, wide
from ..base.memory import floors
from ..base.tuning import UNFILTERED_PAIRS
from ..state.grid import GridLevel
from ..state.pairs import Pairs
from ..state.world import World
from .filtering import overflowed
from .level import (
    FIRST_CELL,
    PLACE_BITS,
    PLACE_SHIFT,
    ROW_SHIFT,
    TAG_BITS,
    bucket_of,
    entry_bounds,
)

_NOTES = UNFILTERED_PAIRS // EIGHT  # that may pile up before they are read
_ALL = (1 << EIGHT) - 1
_NOT_EARLIER = sum((_ALL << test + 1 & _ALL) << test * EIGHT for test in range(EIGHT))
"""A byte for each entry after the first of eight, with the lanes that don't come before it."""


@inline
def _note(pairs: Pairs, count: int, first: int, second: int, bits: int) -> int:
    """It gives the new count. The next note overwrites one with no bits."""
    note = pairs.meetings[count]
    note.first, note.second, note.bits = first, second, bits
    return count + (bits != 0)


@inline
def _makes_regular_pair(level: GridLevel, own: int, other: int) -> bool:
    """Only the first cell that two shapes share does."""
    a, b = level.entries[own].tag, level.entries[other].tag
    return (a ^ b <= FIRST_CELL) & ((a | b) & FIRST_CELL == FIRST_CELL)


@inline
def _makes_loose_pair(level: GridLevel, own: int, other: int) -> bool:
    """Only the entry in the earlier cell does, with just one of the other and its copy."""
    a, b = level.entries[own].tag, level.entries[other].tag
    up = (b >> ROW_SHIFT) - (a >> ROW_SHIFT) & TAG_BITS
    along = (b >> PLACE_SHIFT) - (a >> PLACE_SHIFT) & TAG_BITS
    later = (up == 1) | (up == 0) & (along == 1) | (a == b) & (other < level.count)
    return later & (own < min(other, level.count)) & (other < own + level.count)


@inline
def _read_notes(world: World, level: GridLevel, count: int, loose: bool) -> bool:
    """Make the pairs. True after a fault."""
    pairs, candidates = world.pairs, world.pairs.candidates
    found = len(candidates)
    while count:
        candidates.resize(found + count)
        kept = 0
        for number in range(count):
            note = pairs.meetings[number]
            first, second, bits, bit = note.first, note.second, note.bits, lowest_bit(note.bits)
            test, lane = bit >> 3, bit & EIGHT - 1
            own, other = first + lane, second + test + (0 if loose else lane)
            pair = candidates[found]
            pair.a, pair.b = level.entries[own].row, level.entries[other].row
            if loose:
                found += _makes_loose_pair(level, own, other)
            else:
                found += _makes_regular_pair(level, own, other)
            kept = _note(pairs, kept, first, second, bits & bits - 1)
        count = kept
    candidates.resize(found)
    return overflowed(world)


@inline
def _eight_bounds(level: GridLevel, first: int) -> tuple[Eight, Eight, Eight, Eight]:
    left, bottom = eight_from(level.lefts, first), eight_from(level.bottoms, first)
    return left, bottom, eight_from(level.rights, first), eight_from(level.tops, first)


@inline
def _one_bounds(level: GridLevel, index: int) -> tuple[Eight, Eight, Eight, Eight]:
    left, bottom = eight_of(level.lefts[index]), eight_of(level.bottoms[index])
    return left, bottom, eight_of(level.rights[index]), eight_of(level.tops[index])


@inline
def _meet(a: tuple[Eight, Eight, Eight, Eight], b: tuple[Eight, Eight, Eight, Eight]) -> int:
    return (a[0] <= b[2]) & (a[1] <= b[3]) & (b[0] <= a[2]) & (b[1] <= a[3])


@inline
def _list_followed(pairs: Pairs, level: GridLevel) -> None:
    """Set the bit of each entry that is followed by another of its bucket."""
    last, bucket_bits = (level.count - 1) >> 3, level.mask << PLACE_SHIFT & PLACE_BITS
    pairs.followed.resize(last + 3)
    for byte in range(last + 1):
        pairs.followed[byte] = same_tags(level.entries, byte * EIGHT, byte * EIGHT + 1, bucket_bits)
    pairs.followed[last] &= (1 << level.count - 1 - last * EIGHT) - 1
    pairs.followed[last + 1] = pairs.followed[last + 2] = 0


@inline
def _note_regular(pairs: Pairs, level: GridLevel, first: int) -> tuple[int, int]:
    """Test eight entries against those one place on, then two, until all leave their buckets.

    It gives the count of notes, and the entry to go on from.
    """
    count = 0
    while first < level.count and count < _NOTES:
        own, reached, together = _eight_bounds(level, first), first, _ALL
        while together:
            byte, bits = reached >> 3, 0
            followed = pairs.followed[byte] | pairs.followed[byte + 1] << EIGHT
            for test in range(EIGHT):
                together &= followed >> test
                met = _meet(own, _eight_bounds(level, reached + 1 + test))
                bits |= (met & together) << test * EIGHT
            count, reached = _note(pairs, count, first, reached + 1, bits), reached + EIGHT
        first += EIGHT
    return count, first


@wide
def _pair_regular(world: World, level: GridLevel) -> None:
    _list_followed(world.pairs, level)
    first = 0
    while first < level.count:
        count, first = _note_regular(world.pairs, level, first)
        if _read_notes(world, level, count, False):
            return


@inline
def _bucket_at(level: GridLevel, index: int) -> int:
    low, high = entry_bounds(level, index)
    column, row = floors((low + high) * 0.5 * level.scale)
    return bucket_of(level, column, row)


@inline
def _note_loose(pairs: Pairs, level: GridLevel, first: int) -> tuple[int, int]:
    """Test eight entries against half of each one's 3×3 block; the other half is tested by others.

    Those halves are two runs: up to the cell after the last one's, and the cells above them all.
    It gives the count of notes, and the entry to go on from.
    """
    starts, count = level.starts, 0
    while first < level.count and count < _NOTES:
        own, second = _eight_bounds(level, first), first + 1
        last = _bucket_at(level, min(first + EIGHT, level.count) - 1)
        beside_stop, stop = starts[last + 2], starts[last + level.stride + 2]
        above = starts[_bucket_at(level, first) + level.stride - 1]
        while second < stop:
            bits = 0
            for test in range(EIGHT):
                bits |= _meet(own, _one_bounds(level, second + test)) << test * EIGHT
            bits &= ~_NOT_EARLIER if second == first + 1 else -1
            count, second = _note(pairs, count, first, second, bits), second + EIGHT
            second = second if second < beside_stop else max(second, above)
        first += EIGHT
    return count, first


@wide
def _pair_loose(world: World, level: GridLevel) -> None:
    first = 0
    while first < level.count:
        count, first = _note_loose(world.pairs, level, first)
        if _read_notes(world, level, count, True):
            return


@inline
def pair_within(world: World, level: GridLevel) -> None:
    # The last eight before the notes are read may meet every entry.
    world.pairs.meetings.resize(_NOTES + len(level.entries) // EIGHT + 2)
    if world.settings.loose:
        _pair_loose(world, level)
    else:
        _pair_regular(world, level)
