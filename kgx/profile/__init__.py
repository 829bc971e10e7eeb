"""A profile is a folder of data that holds all that kgx knows of a language and a domain."""

from kgx.profile.manifest import DEFAULT_PROFILE, Manifest
from kgx.profile.profile import AnyProfile, Profile, as_profile
from kgx.profile.settings import RelationType, Settings

__all__ = [
    "DEFAULT_PROFILE",
    "AnyProfile",
    "Manifest",
    "Profile",
    "RelationType",
    "Settings",
    "as_profile",
]
