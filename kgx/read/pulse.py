"""Signs of life from a long read, for a caller that ends the processes that fall silent."""

from collections.abc import Callable

_listener: Callable[[], object] | None = None


def listen(callback: Callable[[], object] | None) -> None:
    """Have `callback` called at each beat in this process. None stops the calls."""
    global _listener
    _listener = callback


def beat() -> None:
    """Say that one more step is done, such as a page."""
    if _listener is not None:
        _listener()
