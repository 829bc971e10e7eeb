"""The errors that kgx reports to its user. Each names its cause and, where it can, the remedy."""

from collections.abc import Iterable


class KgxError(Exception):
    """Something the user can put right. The command prints it without a traceback."""


class UsageError(KgxError):
    """A wrong call: an unknown name, question, filter or format."""


class InputError(KgxError):
    """A file, or one line of it, that cannot be used."""

    def __init__(self, path: object, cause: str, line: int | None = None) -> None:
        super().__init__(str(path), cause, line)
        self.path, self.cause, self.line = str(path), cause, line

    def __str__(self) -> str:
        place = self.path if self.line is None else f"{self.path}:{self.line}"
        return f"{place}: {self.cause}"


class ProfileError(KgxError):
    """All the faults found in a profile, a dictionary or a grammar, one a line."""

    def __init__(self, faults: Iterable[InputError]) -> None:
        self.faults = list(faults)
        super().__init__(self.faults)

    def __str__(self) -> str:
        return "\n".join(map(str, self.faults))


class GraphError(KgxError):
    """A graph folder that cannot be opened or written."""


class RemoteError(KgxError):
    """A server that cannot be reached, refuses a request, or gives only part of an answer."""


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """Say that `name` is unknown, with the nearest known name, or all of them if they are few."""
    from difflib import get_close_matches

    names = {option.lower(): option for option in known}
    message = f'unknown {kind} "{name}"'
    if near := get_close_matches(name.lower(), names, n=1):
        return f'{message}; did you mean "{names[near[0]]}"?'
    if 0 < len(names) <= 12:
        return f"{message}; expected one of: {', '.join(names.values())}"
    return message
