"""A tree of bounding boxes over a shape's pieces, so that a search can skip the distant ones."""

from collections.abc import Sequence

Bounds = tuple[float, float, float, float]
Node = tuple[tuple[float, float], tuple[float, float], int, int]


def piece_tree(bounds: Sequence[Bounds]) -> list[Node]:
    """Build the kernels' `PieceNode`s from the (left, bottom, right, top) of each piece."""
    nodes: list[Node] = []

    def grow(numbers: list[int]) -> None:
        left, bottom, right, top = zip(*(bounds[number] for number in numbers), strict=True)
        low, high = (min(left), min(bottom)), (max(right), max(top))
        after = len(nodes) + 2 * len(numbers) - 1
        nodes.append((low, high, after, numbers[0] if len(numbers) == 1 else -1))
        if len(numbers) > 1:
            axis = int(high[1] - low[1] > high[0] - low[0])
            numbers.sort(key=lambda number: bounds[number][axis] + bounds[number][axis + 2])
            grow(numbers[: len(numbers) // 2])
            grow(numbers[len(numbers) // 2 :])

    grow(list(range(len(bounds))))
    return nodes
