"""A document's architecture: its header, its headings and sections, and what to avoid."""

from kgx.lexicon.tokens import Tokens
from kgx.model import Mention
from kgx.model.mention import BY_POSITION
from kgx.profile import Profile
from kgx.structure.chains import with_chains
from kgx.structure.header import read_header, with_places
from kgx.structure.outline import Outline
from kgx.structure.passages import read_passages
from kgx.structure.places import find_places
from kgx.structure.sections import nest
from kgx.structure.toponyms import with_toponyms
from kgx.structure.values import worked_out

__all__ = ["Outline", "segment"]


def segment(tokens: Tokens, mentions: list[Mention], profile: Profile) -> Outline:
    header = read_header(tokens, mentions, profile)
    mentions = worked_out(tokens, mentions, header.date, profile)
    for kind in profile.worlds:
        mentions = with_toponyms(tokens, mentions, kind, profile)
    if chains := profile.settings.chains:
        mentions = with_chains(tokens, mentions, chains, profile)
    if places := find_places(tokens, header, mentions, profile):
        header = with_places(header, places, profile)
        mentions = sorted([*mentions, *places], key=BY_POSITION)
    outline = Outline(tokens, header, mentions)
    read_passages(outline, profile)
    if subjects := profile.settings.structure.subjects:
        outline.sections = nest(outline, profile.dictionaries[subjects].members)
    return outline
