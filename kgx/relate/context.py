"""Complete relations with their codes, and with what the document says of their subjects."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from kgx.model import Mention, Relation
from kgx.profile import Profile, RelationType


def completed(
    relations: Iterable[Relation],
    types: Mapping[str, RelationType],
    of_subject: set[Mention],
    profile: Profile,
) -> list[Relation]:
    """`of_subject` holds the mentions that lie in no topic's passage: only they are context."""
    relations = list(relations)
    facts: dict[tuple[str, str], list[Mention]] = defaultdict(list)
    """By subject and type, what is present."""
    for relation in relations:
        subject, other = (relation.roles[role][0] for role in types[relation.type].roles)
        for name in types[relation.type].codes:
            code = profile.codes[relation.type, name].of(subject.label, other.label)
            relation.attributes[name] = dict(other.values).get(name, code)
        if relation.attributes["status"] == "present":
            mentions = relation.roles[list(types[relation.type].roles)[1]]
            facts[subject.label, other.type] += [m for m in mentions if m in of_subject][:1]
    for relation in relations:
        kind = types[relation.type]
        subject = relation.roles[next(iter(kind.roles))][0]
        for role, filler in kind.context.items():
            relation.roles[role] = tuple(facts.get((subject.label, filler), ()))
    return relations
