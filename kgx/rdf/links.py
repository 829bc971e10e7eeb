"""A profile's accepted mappings as SKOS mapping triples."""

from collections.abc import Iterator

from kgx.profile import Profile
from kgx.profile.mappings import ACCEPTED, REJECTED
from kgx.rdf.terms import Terms


def links(profile: Profile) -> Iterator[str]:
    """Turtle statements, each once. A link that any row rejects is left out."""
    terms = Terms(profile.settings)
    rejected = {mapping[:4] for mapping in profile.mappings if mapping.status == REJECTED}
    accepted = dict.fromkeys(m[:4] for m in profile.mappings if m.status == ACCEPTED)
    for link in accepted:
        kind, slug, predicate, target = link
        if (kind, slug) in profile.by_slug and link not in rejected:
            yield f"{terms.concept(kind, slug)} {predicate} <{target}> ."
