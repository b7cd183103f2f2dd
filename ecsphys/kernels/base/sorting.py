"""Sorting by entity id, which is what makes results independent of the grid."""

from typing import NamedTuple

from .decorators import inline, kernel
from .keys import Keyed, KeyList
from .memory import Int32, Table

INSERTION_SORT_ITEMS = 24
"""A list of up to this many items is sorted by insertion."""


@inline
def add_key(keys: KeyList, key: int, index: int) -> None:
    item = keys.items.push()
    item.key = key
    item.index = index


@inline
def _bisect(items: Table[Keyed], key: int, low: int, high: int) -> int:
    while low < high:
        if items[(low + high) >> 1].key < key:
            low = ((low + high) >> 1) + 1
        else:
            high = (low + high) >> 1
    return low


@inline
def first_at_least(items: Table[Keyed], key: int) -> int:
    """The place of the first of some sorted items whose key is no less."""
    return _bisect(items, key, 0, len(items))


@inline
def gallop_to(items: Table[Keyed], key: int, start: int) -> int:
    """The same among those from `start` on, in fewer steps the nearer to that it is."""
    low, high, stride = start, start, 1
    while high < len(items) and items[high].key < key:
        low, high, stride = high + 1, high + stride, 2 * stride
    return _bisect(items, key, low, min(high, len(items)))


@inline
def _insertion_sort(items: Table[Keyed]) -> None:
    for done in range(1, len(items)):
        key, index = items[done].key, items[done].index
        place = done
        while place > 0 and items[place - 1].key > key:
            items[place] = items[place - 1]
            place -= 1
        items[place].key = key
        items[place].index = index


@inline
def count_four(tally: Table[Int32], buckets: tuple[int, int, int, int]) -> None:
    tally[buckets[0]] += 1
    tally[buckets[1]] += 1
    tally[buckets[2]] += 1
    tally[buckets[3]] += 1


@inline
def take_place(tally: Table[Int32], bucket: int) -> int:
    """The last free one in a bucket."""
    place = tally[bucket] = tally[bucket] - 1
    return place


@inline
def take_four(tally: Table[Int32], buckets: tuple[int, int, int, int]) -> tuple[int, int, int, int]:
    p, q = take_place(tally, buckets[0]), take_place(tally, buckets[1])
    return p, q, take_place(tally, buckets[2]), take_place(tally, buckets[3])


class Digit(NamedTuple):
    """Some bits of a key's excess over the least."""

    least: int
    shift: int
    mask: int


@inline
def _digit_of(item: Keyed, digit: Digit) -> int:
    return (item.key - digit.least) >> digit.shift & digit.mask


@inline
def _four_digits(
    items: Table[Keyed], first: int, step: int, digit: Digit
) -> tuple[int, int, int, int]:
    p, q = _digit_of(items[first], digit), _digit_of(items[first + step], digit)
    r, s = _digit_of(items[first + 2 * step], digit), _digit_of(items[first + 3 * step], digit)
    return p, q, r, s


@inline
def _sort_by_digit(
    source: Table[Keyed], sink: Table[Keyed], tally: Table[Int32], digit: Digit
) -> None:
    """Buckets fill from their ends, so the items are taken last first.

    Four are read before any is written: on some processors, a read waits for the address of each
    write before it.
    """
    count, odd, total = len(source), len(source) & 3, 0
    tally.resize(digit.mask + 1)
    for bucket in range(digit.mask + 1):
        tally[bucket] = 0
    for place in range(odd):
        tally[_digit_of(source[place], digit)] += 1
    for place in range(odd, count, 4):
        count_four(tally, _four_digits(source, place, 1, digit))
    for bucket in range(digit.mask + 1):
        total += tally[bucket]
        tally[bucket] = total
    for place in range(count - 1, odd, -4):
        p, q, r, s = take_four(tally, _four_digits(source, place, -1, digit))
        a, b, c, d = source[place], source[place - 1], source[place - 2], source[place - 3]
        items = (a.key, a.index), (b.key, b.index), (c.key, c.index), (d.key, d.index)
        sink[p].key, sink[p].index = items[0]
        sink[q].key, sink[q].index = items[1]
        sink[r].key, sink[r].index = items[2]
        sink[s].key, sink[s].index = items[3]
    for place in range(odd - 1, -1, -1):
        sink[take_place(tally, _digit_of(source[place], digit))] = source[place]


@kernel
def sort_keys(keys: KeyList) -> None:
    """A stable radix sort, with digits as wide as the number of items can pay for."""
    items = keys.items
    count = len(items)
    if count <= INSERTION_SORT_ITEMS:
        _insertion_sort(items)
        return
    least = most = items[0].key
    for item in items:
        least, most = min(least, item.key), max(most, item.key)
    bits, affordable = 0, 6
    while (most - least) >> bits:
        bits += 1
    while affordable < 16 and 1 << affordable < 2 * count:
        affordable += 1
    passes = (bits + affordable - 1) // affordable
    source, sink, tally = items, keys.spare, keys.tally
    sink.resize(count)
    for number in range(passes):
        width = (bits + passes - 1) // passes
        _sort_by_digit(source, sink, tally, Digit(least, number * width, (1 << width) - 1))
        source, sink = sink, source
    if passes & 1:
        for index in range(count):
            items[index] = source[index]
