"""The extraction of one document, from its text to its relations."""

from collections.abc import Collection

from kgx.model import Document, Extraction
from kgx.profile import Profile
from kgx.relate import METHODS, relate
from kgx.structure import Outline, segment
from kgx.structure.labelled import with_labelled


def extract(document: Document, profile: Profile, only: Collection[str] = METHODS) -> Extraction:
    """With the relations of `only` some methods, if the others are of no use."""
    return conclude(outline_of(document, profile), profile, only)


def outline_of(document: Document, profile: Profile) -> Outline:
    """The first half: the names and sections, which an `Extraction` does not keep whole."""
    tokens = profile.lexicon.tokenize(document)
    return segment(tokens, with_labelled(tokens, profile.lexicon.find(tokens), profile), profile)


def conclude(outline: Outline, profile: Profile, only: Collection[str] = METHODS) -> Extraction:
    relations = tuple(relate(outline, profile, only))
    if (
        relations
        and profile.relevance
        and not profile.relevance.holds(outline.tokens.document.text)
    ):
        relations = ()
    return Extraction(outline.tokens.document, outline.header, outline.kept_mentions(), relations)
