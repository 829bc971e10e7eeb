"""Complete relations with their codes, and with what the document says of their subjects."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from kgx.model import Mention, Relation
from kgx.profile import Profile, RelationType


def completed(
    relations: Iterable[Relation], types: Mapping[str, RelationType], profile: Profile
) -> list[Relation]:
    relations = list(relations)
    facts: dict[tuple[str, str], list[Mention]] = defaultdict(list)
    """By subject and type, what is present."""
    for relation in relations:
        subject, other = (relation.roles[role][0] for role in types[relation.type].roles)
        for name in types[relation.type].codes:
            code = profile.codes[relation.type, name].of(subject.label, other.label)
            relation.attributes[name] = dict(other.values).get(name, code)
        if relation.attributes["status"] == "present":
            facts[subject.label, other.type].append(other)
    for relation in relations:
        kind = types[relation.type]
        subject = relation.roles[next(iter(kind.roles))][0]
        for role, filler in kind.context.items():
            relation.roles[role] = tuple(facts.get((subject.label, filler), ()))
    return relations
