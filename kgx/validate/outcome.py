"""What a check found."""

from dataclasses import dataclass
from typing import Literal, NamedTuple


class Fault(NamedTuple):
    node: str
    """The IRI of what is at fault."""
    message: str


@dataclass(frozen=True)
class Outcome:
    check: str
    status: Literal["passed", "failed", "skipped"]
    detail: str
    """What was checked, or why nothing was."""
    faults: tuple[Fault, ...] = ()

    @classmethod
    def of(cls, check: str, detail: str, faults: list[Fault]) -> "Outcome":
        return cls(check, "failed" if faults else "passed", detail, tuple(sorted(faults)))
