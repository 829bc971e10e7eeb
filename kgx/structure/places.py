"""Find the places of a profile's gazetteers, once the header has told the regions."""

from collections.abc import Sequence

from kgx.lexicon.tokens import Tokens
from kgx.model import Header, Mention
from kgx.profile import Profile


def find_places(
    tokens: Tokens, header: Header, names: Sequence[Mention], profile: Profile
) -> list[Mention]:
    """Places that overlap none of the `names`."""
    if not profile.gazetteers:
        return []
    pattern = profile.lexicon.patterns.get(profile.settings.structure.place_cues or "")
    cues = pattern.scan(tokens, 0, tokens.count) if pattern else ()
    cued = {cue.stop for cue in cues if cue.value != "ignore"}
    members = (profile.dictionaries[region.type].members[region.label] for region in header.regions)
    regions = frozenset[str]().union(*members)
    places = [place for index in profile.gazetteers for place in index.find(tokens, cued, regions)]
    listed = (name for name in names if name.type in profile.dictionaries) if places else ()
    taken = {at for name in listed for at in range(name.first, name.stop)}
    return [place for place in places if taken.isdisjoint(range(place.first, place.stop))]
