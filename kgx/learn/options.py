"""The settings of learning."""

from dataclasses import dataclass
from pathlib import Path

import msgspec

METHODS = ("combined", "kernel", "rules")
"""Those that learn relations."""
PEOPLE_METHODS = ("persons", "attributes", "identity")
PLAIN_METHODS = ("names", "relevance", *PEOPLE_METHODS)
"""Those that take none of the `Options`."""
FORMAT = 1


@dataclass(frozen=True)
class Options:
    """docs/learning.md describes them."""

    method: str = METHODS[0]
    language: str = "en"
    parser: str | None = None
    ontology: str | Path | None = None
    background: str | Path | None = None
    classes: bool = False
    reduction: bool = True
    ensemble: int = 30
    minpos: int = 3
    minprec: float = 0.5
    noise: float = 0.3
    depth: int = 3
    beam: int = 2
    jobs: int = 1


class Reading(msgspec.Struct, frozen=True):
    """How a model reads a sentence."""

    language: str
    parser: str
    reduction: bool
