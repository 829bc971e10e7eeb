"""numba's compiler, as a decorator that keeps a function's type."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])


def compiled(function: F) -> F:
    """It frees the interpreter's lock, so threads run it side by side."""
    return cast(F, numba.njit(cache=True, nogil=True)(function))
