"""What several documents speak of. Each leaves notes, and a build makes groups of them all."""

from kgx.profile import Profile
from kgx.resolve.events import EventJoiner
from kgx.resolve.groups import Group, Joiner, group_nodes
from kgx.resolve.persons import PersonJoiner

__all__ = ["Group", "Joiner", "group_nodes", "joiner_of"]


def joiner_of(profile: Profile, base: str) -> Joiner | None:
    for name, kind in profile.settings.relations.items():
        if kind.linked:
            return (EventJoiner if kind.method == "event" else PersonJoiner)(name, profile, base)
    return None
