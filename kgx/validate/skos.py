"""The integrity conditions of the SKOS Reference, and a sound hierarchy."""

from typing import cast

from pyoxigraph import QuerySolutions, Store

from kgx.rdf.terms import PREFIXES
from kgx.validate.outcome import Fault, Outcome

_UP = "(skos:broader|^skos:narrower)+"
_RULES = {
    "is both a concept and a scheme (S9)": "?c a skos:Concept, skos:ConceptScheme",
    "has one label in two ranks (S13)": """
        { ?c skos:prefLabel ?x ; skos:altLabel|skos:hiddenLabel ?x }
        UNION { ?c skos:altLabel ?x ; skos:hiddenLabel ?x }""",
    "has two preferred labels in one language (S14)": """
        ?c skos:prefLabel ?x, ?y FILTER (STR(?x) < STR(?y) && LANG(?x) = LANG(?y))""",
    "is related to a concept above it (S27)": f"?c skos:related|^skos:related ?x . ?c {_UP} ?x",
    "has an exact match that is also a broad, narrow or related one (S46)": """
        ?c skos:exactMatch ?x ; skos:broadMatch|skos:narrowMatch|skos:relatedMatch ?x""",
    "has no preferred label": "?c a skos:Concept MINUS { ?c skos:prefLabel ?y }",
    "is in no scheme": """
        ?c a skos:Concept MINUS { ?c skos:inScheme ?y . ?y a skos:ConceptScheme }""",
    "is above itself": f"?c {_UP} ?y FILTER (?c = ?y)",
    "is above or below something that is no concept": """
        ?c skos:broader|skos:narrower ?x MINUS { ?x a skos:Concept }""",
    "has a broader or narrower concept that does not link back": """
        { ?c skos:broader ?x MINUS { ?x skos:narrower ?c } }
        UNION { ?c skos:narrower ?x MINUS { ?x skos:broader ?c } }""",
    "is a top concept, yet has a broader one": "?c skos:topConceptOf ?y ; skos:broader ?x",
    "is neither a top concept nor below another": """
        ?c a skos:Concept MINUS { ?c skos:topConceptOf|skos:broader ?y }""",
}


def check(store: Store) -> Outcome:
    def ask(variables: str, pattern: str) -> QuerySolutions:
        query = f"SELECT DISTINCT {variables} {{ {pattern} }}"
        return cast(QuerySolutions, store.query(query, prefixes=PREFIXES))

    faults = [
        Fault(concept.value, f"{rule}: {other}" if other else rule)
        for rule, pattern in _RULES.items()
        for concept, other in ask("?c ?x", pattern)
    ]
    return Outcome.of("skos", f"concepts: {len(list(ask('?c', '?c a skos:Concept'))):,}", faults)
