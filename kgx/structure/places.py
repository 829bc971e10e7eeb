"""Find the places of a profile's gazetteers, once the header has told the regions."""

from collections.abc import Sequence

from kgx.lexicon.automaton import Automaton
from kgx.lexicon.tokens import Tokens
from kgx.model import Header, Mention
from kgx.profile import Profile

_LONGEST_CUE = 5


class _Cued:
    """The tokens that follow a cue. Few are asked about, so each is worked out on demand."""

    def __init__(self, tokens: Tokens, cues: Automaton | None) -> None:
        self._tokens, self._cues = tokens, cues

    def __contains__(self, token: object) -> bool:
        if not self._cues or not isinstance(token, int):
            return False
        found = self._cues.scan(self._tokens, max(token - _LONGEST_CUE, 0), token)
        return bool(found) and found[-1].stop == token and found[-1].value != "ignore"


def find_places(
    tokens: Tokens, header: Header, names: Sequence[Mention], profile: Profile
) -> list[Mention]:
    """Places that overlap none of the `names`."""
    cued = _Cued(tokens, profile.lexicon.patterns.get(profile.settings.structure.place_cues or ""))
    members = (profile.dictionaries[region.type].members[region.label] for region in header.regions)
    regions = frozenset().union(*members)
    places = [place for index in profile.gazetteers for place in index.find(tokens, cued, regions)]
    starts = {name.first for name in names if name.type in profile.dictionaries} if places else ()
    return [place for place in places if place.first not in starts]
