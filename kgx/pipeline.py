"""The extraction of one document, from its text to its relations."""

from kgx.model import Document, Extraction
from kgx.profile import Profile
from kgx.relate import relate
from kgx.structure import segment


def extract(document: Document, profile: Profile) -> Extraction:
    tokens = profile.lexicon.tokenize(document)
    mentions = profile.lexicon.find(tokens)
    outline = segment(tokens, mentions, profile)
    relations = relate(outline, profile)
    return Extraction(document, outline.header, outline.kept_mentions(), tuple(relations))
