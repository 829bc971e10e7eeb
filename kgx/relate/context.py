"""Complete relations with their codes, and with what the document says of their subjects."""

from collections.abc import Mapping

from kgx.model import Mention, Relation
from kgx.profile import Profile, RelationType


def completed(
    relations: list[Relation],
    types: Mapping[str, RelationType],
    of_subject: set[Mention],
    profile: Profile,
) -> list[Relation]:
    """`of_subject` holds the mentions that lie in no topic's passage: only they are context."""
    facts: dict[tuple[str, str], list[Mention]] = {}
    """By subject and type, what is present."""
    for relation in relations:
        kind = types[relation.type]
        subject_role, object_role = kind.roles
        subject, others = relation.roles[subject_role][0], relation.roles[object_role]
        other = others[0]
        for name in kind.codes:
            code = profile.codes[relation.type, name].of(subject.label, other.label)
            relation.attributes[name] = dict(other.values).get(name, code)
        if relation.attributes["status"] == "present":
            stated = [mention for mention in others if mention in of_subject]
            facts.setdefault((subject.label, other.type), []).extend(stated[:1])
    for relation in relations:
        kind = types[relation.type]
        subject = relation.roles[next(iter(kind.roles))][0]
        for role, filler in kind.context.items():
            relation.roles[role] = tuple(facts.get((subject.label, filler), []))
    return relations
