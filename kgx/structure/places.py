"""Find the places of a profile's gazetteers, once the header has told the regions."""

import re
from typing import Final

from kgx.lexicon import shapes as shape
from kgx.lexicon.tokens import Tokens
from kgx.model import Header, Mention
from kgx.profile import Profile

_LONGEST_CUE: Final = 3
_NAME_START: Final = shape.CAPITAL + shape.CAPITAL_LINK + shape.UPPER + shape.INITIAL
_CUE_END: Final = shape.SMALL + shape.CAPITAL + shape.CAPITAL_LINK + shape.INITIAL + shape.COLON
_AFTER_WORD: Final = re.compile(f"[{_NAME_START}](?<=[{_CUE_END}].)")


def find_places(
    tokens: Tokens, header: Header, names: list[Mention], profile: Profile
) -> list[Mention]:
    """Places that overlap none of the `names`."""
    if not profile.gazetteers:
        return []
    pattern = profile.lexicon.patterns.get(profile.settings.structure.place_cues or "")
    capitals = [found.start() for found in _AFTER_WORD.finditer(tokens.shapes)]
    cued = {at for at in capitals if pattern and pattern.ends_at(tokens, at, _LONGEST_CUE)}
    dictionaries = profile.dictionaries
    regions = {label for r in header.regions for label in dictionaries[r.type].members[r.label]}
    places = [place for index in profile.gazetteers for place in index.find(tokens, cued, regions)]
    if not places:
        return []
    taken = {at for m in names if m.type in dictionaries for at in range(m.first, m.stop)}
    return [place for place in places if taken.isdisjoint(range(place.first, place.stop))]
