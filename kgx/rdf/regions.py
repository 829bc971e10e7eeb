"""Link each former region to the one that replaced it, and each country to its gazetteer."""

from collections.abc import Iterator

from kgx.profile import Profile
from kgx.rdf.terms import Terms, literal, named_node


def successors(profile: Profile) -> Iterator[str]:
    """Where `header.regions-merged` is set, each group of regions has replaced its members."""
    header, terms = profile.settings.header, Terms(profile.settings)
    if not (header.regions and header.regions_merged):
        return
    for kind in _dictionaries_in(header.regions, profile):
        concepts = profile.dictionaries[kind].concepts
        for group in concepts.values():
            new = terms.concept(kind, group.slug)
            for member in group.children:
                yield f"{terms.concept(kind, concepts[member].slug)} dct:isReplacedBy {new} ."


def countries(profile: Profile) -> Iterator[str]:
    terms = Terms(profile.settings)
    for name, world in profile.worlds.items():
        listed = profile.dictionaries[profile.settings.types[name].countries or name]
        for code, country in world.countries.items():
            concept = terms.concept(listed.type, listed.concepts[country.name].slug)
            yield f"{concept} skos:notation {literal(code)} ."
            if iri := world.iri(country):
                yield f"{concept} skos:exactMatch {named_node(iri)} ."


def _dictionaries_in(pattern: str, profile: Profile) -> list[str]:
    grammar, names = profile.grammar, [pattern]
    for name in names:
        names += {used for rule in grammar.get(name, ()) for used in rule.references} - {*names}
    return [kind for kind in profile.dictionaries if kind in names]
