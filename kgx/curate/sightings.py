"""One place where a document holds a term that the dictionaries may lack."""

from typing import NamedTuple

from kgx.lexicon.tokens import Tokens

_MARGIN = 6
"""The tokens that an example shows on each side."""


class Sighting(NamedTuple):
    term: str
    reason: str
    type: str
    near: str
    example: str
    telling: bool = True
    """Whether it stands as a name does. The other sightings only add to its count."""


def sighted(
    tokens: Tokens, first: int, stop: int, reason: str, kind: str, near: str, telling: bool = True
) -> Sighting:
    quoted = example(tokens, first, stop) if telling else ""
    return Sighting(tokens.quote(first, stop), reason, kind, near, quoted, telling)


def example(tokens: Tokens, first: int, stop: int) -> str:
    return tokens.quote(max(first - _MARGIN, 0), min(stop + _MARGIN, tokens.count))
