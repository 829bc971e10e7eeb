"""Fetch the statements of a thesaurus from a SPARQL endpoint, a batch at a time."""

import time
from collections.abc import Callable, Iterator
from typing import cast

from pyoxigraph import Literal

from kgx.link import thesaurus
from kgx.link.thesaurus import LABELS, SKOS, XL, Statement
from kgx.rdf.terms import literal
from kgx.remote.endpoint import Endpoint

AGROVOC = "https://agrovoc.fao.org/sparql"
BATCH = 10_000
_HINT = "give --source the thesaurus's present SPARQL address, or a dump of it"
_LINKS = (
    *(thesaurus.BROADER, thesaurus.NARROWER),
    *(thesaurus.REPLACED_BY, thesaurus.REPLACES, thesaurus.DEPRECATED),
)


def statements(
    url: str, languages: list[str], timeout: float, pause: float, progress: Callable[[int], object]
) -> Iterator[Statement]:
    """All the labels are fetched, because SPARQL cannot fold names as matching does."""
    # The password of the user's own store must not go to an address that they did not name.
    endpoint, fetched = Endpoint(url, None, timeout, hint=_HINT, anonymous=url == AGROVOC), 0
    for predicate, pattern in _patterns(languages):
        last = ""
        # Each batch starts after the last key, so a server's own row limit loses nothing.
        while rows := _batch(endpoint, pattern, last):
            yield from ((subject, predicate, value, tag) for _, subject, value, tag in rows)
            if (key := max(rows)[0]) <= last:
                raise endpoint.server.error(f"the server repeats a batch; {_HINT}")
            last, fetched = key, fetched + len(rows)
            progress(fetched)
            time.sleep(pause)


def _patterns(languages: list[str]) -> Iterator[tuple[str, str]]:
    tests = ['LANG(?o) = ""', *(f"LANGMATCHES(LANG(?o), {literal(tag)})" for tag in languages)]
    for name in LABELS:
        both = f"{{ ?s <{SKOS}{name}> ?o }} UNION {{ ?s <{XL}{name}>/<{XL}literalForm> ?o }}"
        yield SKOS + name, f"{both} FILTER({' || '.join(tests)})"
    yield from ((link, f"?s <{link}> ?o") for link in _LINKS)
    kinds = " ".join(f"<{kind}>" for kind in thesaurus.NOT_CONCEPTS)
    yield thesaurus.TYPE, f"VALUES ?o {{ {kinds} }} ?s a ?o"


def _batch(endpoint: Endpoint, pattern: str, last: str) -> list[tuple[str, ...]]:
    sparql = f"""SELECT DISTINCT ?key ?subject ?value ?tag {{
      {pattern}
      FILTER(isIRI(?s) && !isBlank(?o))
      BIND(STR(?s) AS ?subject) BIND(STR(?o) AS ?value)
      BIND(IF(isLiteral(?o), LANG(?o), "") AS ?tag)
      BIND(MD5(CONCAT(?subject, " ", ?tag, " ", ?value)) AS ?key)
      FILTER(?key > {literal(last)})
    }} ORDER BY ?key LIMIT {BATCH}"""
    _, rows = cast(tuple[object, list[tuple[Literal, ...]]], endpoint.query(sparql, {}))
    return [tuple(term.value if term else "" for term in row) for row in rows]
