"""Pairs a level with itself, testing the quantised bounds of many entries at once.

Few tests pass, and no processor can predict which. So the loops run their tests with no branch and
note the blocks in which any passed, and the notes are turned into pairs afterwards.
"""

from ..base.bounds import bounds_meet, corners_of, read_bounds
from ..base.columns import EIGHT, Ints, ints_from, ints_of, lowest_bit, same_tags
from ..base.decorators import inline, wide
from ..base.memory import prefetch
from ..base.octets import OCTETS, octets_from, split_octets, write_octets
from ..base.tuning import UNFILTERED_PAIRS, WORD
from ..state.grid import GridLevel
from ..state.pairs import Pairs
from ..state.rows import is_past_cache
from ..state.world import World
from .cells import FIRST_CELL, PLACE_BITS, PLACE_SHIFT, bucket_holding, is_flat
from .columns import meeting_bits
from .filtering import overflowed
from .proxies import bounds_at
from .quantised import OctetSides, columns_meet, may_meet
from .static_pairs import add_pair, keep_pairs

_NOTES = UNFILTERED_PAIRS // EIGHT  # that may pile up before they are read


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
def _entries_at(first: int, second: int, bit: int, loose: bool) -> tuple[int, int]:
    """The two that a bit of a note stands for."""
    if loose:
        return first, bit + (first + 1 if bit < EIGHT else second - EIGHT)
    test, lane = bit >> 5, bit & OCTETS - 1
    return first + lane, second + test + lane


@inline
def _drop_near_misses(world: World, first: int) -> None:
    candidates, proxies, kept = world.pairs.candidates, world.grid.proxies, first
    for start in range(first, len(candidates), WORD):
        bits = 0
        for number in range(start, min(start + WORD, len(candidates))):
            a, b = proxies[candidates[number].a], proxies[candidates[number].b]
            bits |= bounds_meet(read_bounds(a), read_bounds(b)) << number - start
        kept = keep_pairs(candidates, kept, start, bits)
    candidates.resize(kept)


@inline
def _read_notes(world: World, level: GridLevel, count: int, loose: bool) -> bool:
    """Make pairs of those whose proxies do meet. True after a fault."""
    pairs, candidates = world.pairs, world.pairs.candidates
    found = known = len(candidates)
    while count:
        candidates.resize(found + count)
        kept = 0
        for number in range(count):
            note = pairs.meetings[number]
            first, second, bits = note.first, note.second, note.bits
            own, other = _entries_at(first, second, lowest_bit(bits), loose)
            kept = _note(pairs, kept, first, second, bits & bits - 1)
            pair = candidates[found]
            pair.a, pair.b = level.entries[own].row, level.entries[other].row
            if is_past_cache(world):
                prefetch(world.grid.proxies[pair.a])
                prefetch(world.grid.proxies[pair.b])
            found += loose or _makes_regular_pair(level, own, other)
        count = kept
    candidates.resize(found)
    _drop_near_misses(world, known)
    return overflowed(world)


@inline
def _test(level: GridLevel, own: Ints, first: int) -> int:
    return may_meet(own, ints_from(level.quantised, first))


@inline
def _split_sides(pairs: Pairs, level: GridLevel) -> None:
    for column in (pairs.lefts, pairs.bottoms, pairs.rights, pairs.tops):
        column.resize(level.count + 2 * OCTETS)
    for first in range(0, level.count, OCTETS):
        lefts, bottoms, rights, tops = split_octets(level.quantised, first)
        write_octets(pairs.lefts, first, lefts)
        write_octets(pairs.bottoms, first, bottoms)
        write_octets(pairs.rights, first, rights)
        write_octets(pairs.tops, first, tops)


@inline
def _list_followed(pairs: Pairs, level: GridLevel) -> None:
    """Set the bit of each entry that is followed by another of its bucket, 32 to an item."""
    last, bucket_bits = level.count - 1, level.mask << PLACE_SHIFT & PLACE_BITS
    pairs.followed.resize(last // OCTETS + 2)
    for first in range(0, level.count, OCTETS):
        bits = 0
        for lane in range(0, min(last - first, OCTETS), EIGHT):
            bits |= same_tags(level.entries, first + lane, first + lane + 1, bucket_bits) << lane
        pairs.followed[first // OCTETS] = bits & (1 << min(last - first, OCTETS)) - 1
    pairs.followed[last // OCTETS + 1] = 0


@inline
def _sides_from(pairs: Pairs, first: int) -> OctetSides:
    lefts, bottoms = octets_from(pairs.lefts, first), octets_from(pairs.bottoms, first)
    return lefts, bottoms, octets_from(pairs.rights, first), octets_from(pairs.tops, first)


@inline
def _note_regular(pairs: Pairs, level: GridLevel, first: int) -> tuple[int, int]:
    """Test 32 entries against those one place on, then two, until all have left their buckets.

    A note has two such tests. It gives the count of notes, and the entry to go on from.
    """
    count = 0
    while first < level.count and count < _NOTES:
        own, reached, together = _sides_from(pairs, first), first, (1 << OCTETS) - 1
        while together:
            item = reached // OCTETS
            followed = pairs.followed[item] | pairs.followed[item + 1] << OCTETS
            for second in range(reached + 1, reached + OCTETS, 2):
                bits = columns_meet(own, _sides_from(pairs, second)) & together & followed
                together, followed = together & followed & followed >> 1, followed >> 2
                bits |= (columns_meet(own, _sides_from(pairs, second + 1)) & together) << OCTETS
                count = _note(pairs, count, first, second, bits)
                if not together:
                    break
            reached += OCTETS
        first += OCTETS
    return count, first


@wide
def _pair_regular(world: World, level: GridLevel) -> None:
    _split_sides(world.pairs, level)
    _list_followed(world.pairs, level)
    first = 0
    while first < level.count:
        count, first = _note_regular(world.pairs, level, first)
        if _read_notes(world, level, count, False):
            return


@inline
def _note_run(pairs: Pairs, level: GridLevel, count: int, index: int, first: int, stop: int) -> int:
    own = ints_of(level.quantised[index])
    for second in range(first, stop, EIGHT):
        bits = _test(level, own, second) & (1 << min(stop - second, EIGHT)) - 1
        count = _note(pairs, count, index, second, bits << EIGHT)
    return count


@inline
def _note_loose(pairs: Pairs, level: GridLevel, first: int) -> tuple[int, int]:
    """Test each entry against half of its 3×3 block; the other half is tested by others.

    That half is two runs: up to the end of the next cell, and the three cells above. A note has a
    byte for each. It gives the count of notes, and the entry to go on from.
    """
    starts, count, bucket = level.starts, 0, 0
    for index in range(first, min(first + _NOTES, level.count)):
        bucket, own = bucket_holding(level, index, bucket), ints_of(level.quantised[index])
        above, stop = starts[bucket + level.stride - 1], starts[bucket + level.stride + 2]
        beside, over = starts[bucket + 2] - (index + 1), stop - above
        if beside | over >= EIGHT:
            count = _note_run(pairs, level, count, index, index + 1, index + 1 + beside)
            count = _note_run(pairs, level, count, index, above, stop)
            if count >= _NOTES:
                return count, index + 1
        else:
            bits = _test(level, own, index + 1) & (1 << beside) - 1
            bits |= (_test(level, own, above) & (1 << over) - 1) << EIGHT
            count = _note(pairs, count, index, above, bits)
    return count, first + _NOTES


@wide
def _pair_loose(world: World, level: GridLevel) -> None:
    first = 0
    while first < level.count:
        count, first = _note_loose(world.pairs, level, first)
        if _read_notes(world, level, count, True):
            return


@wide
def _pair_flat(world: World, level: GridLevel) -> None:
    for index in range(level.count - 1):
        own = level.entries[index].row
        low, high = corners_of(bounds_at(world, own, False))
        for first in range(index + 1, level.count, EIGHT):
            bits = meeting_bits(level, first, level.count, low, high)
            while bits:
                add_pair(world.pairs.candidates, own, level.entries[first + lowest_bit(bits)].row)
                bits &= bits - 1


@inline
def pair_within(world: World, level: GridLevel) -> None:
    if is_flat(level):
        _pair_flat(world, level)
        return
    # The last to be tested before the notes are read may meet every entry.
    world.pairs.meetings.resize(2 * _NOTES + len(level.entries) // 2 + 2)
    if world.settings.loose:
        _pair_loose(world, level)
    else:
        _pair_regular(world, level)
