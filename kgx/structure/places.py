"""Find the places of a profile's gazetteers, once the header has told the regions."""

from typing import Final

from kgx.lexicon import shapes as shape
from kgx.lexicon.automaton import Automaton
from kgx.lexicon.tokens import Tokens
from kgx.model import Header, Mention
from kgx.profile import Profile

_LONGEST_CUE: Final = 3
_NAME_START: Final = shape.CAPITAL + shape.CAPITAL_LINK + shape.UPPER + shape.INITIAL
_CUE_END: Final = shape.SMALL + shape.CAPITAL + shape.CAPITAL_LINK + shape.INITIAL + shape.COLON


def find_places(
    tokens: Tokens, header: Header, names: list[Mention], profile: Profile
) -> list[Mention]:
    """Places that overlap none of the `names`."""
    if not profile.gazetteers:
        return []
    pattern = profile.lexicon.patterns.get(profile.settings.structure.place_cues or "")
    cued = _cued(tokens, pattern) if pattern else set()
    dictionaries = profile.dictionaries
    regions = {label for r in header.regions for label in dictionaries[r.type].members[r.label]}
    places = [place for index in profile.gazetteers for place in index.find(tokens, cued, regions)]
    if not places:
        return []
    taken = {at for m in names if m.type in dictionaries for at in range(m.first, m.stop)}
    return [place for place in places if taken.isdisjoint(range(place.first, place.stop))]


def _cued(tokens: Tokens, cues: Automaton) -> set[int]:
    """The capitals that follow a cue."""
    shapes = tokens.shapes
    return {
        at
        for at in range(1, tokens.count)
        if shapes[at] != shape.LOWER and shapes[at] in _NAME_START and shapes[at - 1] in _CUE_END
        if cues.ends_at(tokens, at, _LONGEST_CUE)
    }
