"""Two of NumPy's type aliases, for what `import ecsphys` loads. `numpy.typing` would slow that."""

from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray
else:
    ArrayLike, NDArray = Any, np.ndarray[Any, np.dtype[TypeVar("Scalar")]]

__all__ = ["ArrayLike", "NDArray"]
