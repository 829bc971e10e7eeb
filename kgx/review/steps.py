"""The pipeline up to the outline, which an `Extraction` does not keep."""

from pathlib import Path

from kgx.model import Document
from kgx.profile import Profile
from kgx.structure import Outline, segment

AnyProfile = str | Path | Profile


def loaded(profile: AnyProfile) -> Profile:
    return profile if isinstance(profile, Profile) else Profile.load(profile)


def outlined(document: Document, profile: Profile) -> Outline:
    tokens = profile.lexicon.tokenize(document)
    return segment(tokens, profile.lexicon.find(tokens), profile)
