"""Find the places of a profile's gazetteers, once the header has told the regions."""

import re
from collections.abc import Sequence

from kgx.lexicon.tokens import CAPITAL, CAPITAL_LINK, COLON, INITIAL, LINK, LOWER, UPPER, Tokens
from kgx.model import Header, Mention
from kgx.profile import Profile

_LONGEST_CUE = 3
_BEFORE_CAPITAL = re.compile(
    f"[{LOWER}{LINK}{CAPITAL}{CAPITAL_LINK}{INITIAL}{COLON}](?=[{CAPITAL}{CAPITAL_LINK}{UPPER}{INITIAL}])"
)


def find_places(
    tokens: Tokens, header: Header, names: Sequence[Mention], profile: Profile
) -> list[Mention]:
    """Places that overlap none of the `names`."""
    if not profile.gazetteers:
        return []
    pattern = profile.lexicon.patterns.get(profile.settings.structure.place_cues or "")
    capitals = map(re.Match.end, _BEFORE_CAPITAL.finditer(tokens.shapes))
    cued = {at for at in capitals if pattern.ends_at(tokens, at, _LONGEST_CUE)} if pattern else ()
    members = (profile.dictionaries[region.type].members[region.label] for region in header.regions)
    regions = frozenset[str]().union(*members)
    places = [place for index in profile.gazetteers for place in index.find(tokens, cued, regions)]
    listed = (name for name in names if name.type in profile.dictionaries) if places else ()
    taken = {at for name in listed for at in range(name.first, name.stop)}
    return [place for place in places if taken.isdisjoint(range(place.first, place.stop))]
