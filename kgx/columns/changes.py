"""The facts in which two states of a graph differ."""

from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from kgx.columns.database import connect, named

# The base of a document's IRI may have changed, but not its key.
_FACTS = """
SELECT split_part(iri, '/', -1) AS key, fact FROM {0}.document
JOIN (SELECT "prov:wasDerivedFrom" AS id, fact FROM {0}.relation) USING (id)
WHERE key IN (SELECT split_part(iri, '/', -1) FROM {1}.document)"""
_ONLY_IN_THE_FIRST = """
SELECT fact, count(*) AS documents FROM ({}) ANTI JOIN ({}) USING (key, fact)
GROUP BY fact ORDER BY documents DESC, fact"""


class Changes(NamedTuple):
    """For each fact, how many of the documents in both states have gained or lost it."""

    gained: dict[str, int]
    lost: dict[str, int]


def compare(before: Path, after: Path) -> Changes:
    with closing(connect(after, "READ_ONLY")) as database:
        database.execute(f"ATTACH {named(before)} AS earlier (TYPE duckdb, READ_ONLY)")
        new, old = _FACTS.format("graph", "earlier"), _FACTS.format("earlier", "graph")
        queries = _ONLY_IN_THE_FIRST.format(new, old), _ONLY_IN_THE_FIRST.format(old, new)
        return Changes(*(dict(database.execute(query).fetchall()) for query in queries))
