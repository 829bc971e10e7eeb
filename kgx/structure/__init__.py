"""A document's architecture: its header, its headings and sections, and what to avoid."""

from collections.abc import Sequence
from operator import attrgetter

from kgx.lexicon.tokens import Tokens
from kgx.model import Mention
from kgx.profile import Profile
from kgx.structure.header import read_header, with_places
from kgx.structure.outline import Outline
from kgx.structure.passages import read_passages
from kgx.structure.places import find_places
from kgx.structure.sections import nest

__all__ = ["Outline", "segment"]


def segment(tokens: Tokens, mentions: Sequence[Mention], profile: Profile) -> Outline:
    by_sentence: dict[int, list[Mention]] = {}
    header = read_header(tokens, mentions, profile)
    if places := find_places(tokens, header, mentions, profile):
        header = with_places(header, places, profile)
        mentions = sorted([*mentions, *places], key=attrgetter("first"))
    for mention in mentions:
        by_sentence.setdefault(tokens.sentence_of(mention.first), []).append(mention)
    layout = {}
    for mark, first, stop in tokens.marks:
        sentence = tokens.sentence_of(first)
        while tokens.sentences[sentence] < stop:
            layout[sentence] = mark
            sentence += 1
    outline = Outline(tokens, header, by_sentence, layout)
    read_passages(outline, profile)
    if subjects := profile.settings.structure.subjects:
        outline.sections = nest(outline, profile.dictionaries[subjects].members)
    return outline
