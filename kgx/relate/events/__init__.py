"""Events in news: what happened where, when and to how many. docs/events.md gives the rules.

Clauses are read one by one, then completed from their neighbours, then merged.
"""

from collections.abc import Iterator, Mapping

from kgx.model import Relation
from kgx.profile import Profile, RelationType
from kgx.relate.events.merging import merged
from kgx.relate.events.statements import read_statements
from kgx.relate.events.story import Story
from kgx.structure import Outline


def relate(
    outline: Outline, types: Mapping[str, RelationType], profile: Profile
) -> Iterator[Relation]:
    events = profile.settings.events
    topics = {name: next(iter(kind.roles.values())) for name, kind in types.items()}
    named = {mention.type for mentions in outline.mentions.values() for mention in mentions}
    for topic in dict.fromkeys(topics.values()):
        if events and topic in named:
            statements = read_statements(outline, topic, events, profile)
            facts = Story(statements, profile).facts()
            for name in (name for name in types if topics[name] == topic):
                yield from merged(facts, name, outline, events, profile)
