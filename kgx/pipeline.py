"""The extraction of one document, from its text to its relations."""

from itertools import chain

from kgx.model import Document, Extraction
from kgx.profile import Profile
from kgx.relate import relate
from kgx.structure import segment


def extract(document: Document, profile: Profile) -> Extraction:
    tokens = profile.lexicon.tokenize(document)
    mentions = profile.lexicon.find(tokens)
    outline = segment(tokens, mentions, profile)
    relations = relate(outline, profile)
    found = tuple(chain.from_iterable(outline.mentions.values()))
    return Extraction(document, outline.header, found, tuple(relations))
