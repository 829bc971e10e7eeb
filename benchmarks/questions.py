"""Time every canned question, with filters drawn from what the graph holds."""

import random
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from measure import KGX, report, run

import kgx
from kgx.store.questions import Question

_DRAWS = 20
_EXAMPLES = """
SELECT ?name ?region (YEAR(?day) AS ?year) ?source ?iri {{
  ?report {role} ?concept ; prov:wasDerivedFrom ?bulletin .
  ?concept rdfs:label ?name ; a {kind} .
  ?bulletin dct:date ?day ; dct:spatial/rdfs:label ?region ; rdfs:label ?source .
  OPTIONAL {{ ?concept skos:exactMatch ?iri }}
}} ORDER BY ?report LIMIT 2000"""
_ROLES = {"crop": ":crop", "pest": ":agent", "disease": ":agent"}

Filters = dict[str, str]


def draws(graph: kgx.Graph, question: Question) -> Iterator[Filters]:
    """One name of a report taken at random, so the commonest come most often.

    Half the draws also have the report's region, and half its year.
    """
    chance = random.Random(question.name)
    kinds = [*_ROLES, "beneficial", "substance"]
    examples = {
        kind: graph.query(
            _EXAMPLES.format(role=_ROLES.get(kind, f":{kind}"), kind=f":{kind.title()}")
        )
        for kind in [kind for kind in kinds if kind in question.filters] or _ROLES
    }
    rows = [(kind, row) for kind, answer in examples.items() for row in answer]
    if "iri" in question.filters:
        rows = [(kind, row) for kind, row in rows if row["iri"]]
    for kind, row in chance.choices(rows, k=_DRAWS) if rows else ():
        filters = {kind: row["name"]} if kind in question.filters else {"iri": row["iri"]}
        if chance.random() < 0.5:
            filters["region"] = row["region"]
        if chance.random() < 0.5:
            filters["from"] = filters["to"] = row["year"]
        yield {name: str(value) for name, value in filters.items()}


def measure(folder: Path) -> None:
    graph = kgx.Graph(folder)

    def timed(name: str, filters: Filters) -> tuple[float, int]:
        started = time.perf_counter()
        rows = len(graph.query(name, **filters))
        return time.perf_counter() - started, rows

    added, unfiltered = [], []
    for question in kgx.questions(folder):
        cases = list(draws(graph, question))
        if not (times := [timed(question.name, filters) for filters in cases]):
            continue
        middle, (worst, rows) = median(seconds for seconds, _ in times), max(times)
        figure = f"median {middle * 1000:.0f} ms, worst {worst * 1000:.0f} ms ({rows:,} rows)"
        report(f"`{question.name}`", figure, "100 ms, 1 s", middle <= 0.1 and worst <= 1)
        options = [word for name, value in cases[0].items() for word in (f"--{name}", value)]
        command = run(*KGX, "query", question.name, "--graph", folder, "--format=csv", *options)
        added.append(command.seconds - timed(question.name, cases[0])[0])
        unfiltered.append((*timed(question.name, {}), question.name))
    extra = median(added)
    report("the command adds", f"{extra:.2f} s at the median", "0.4 s", extra <= 0.4)
    worst, rows, name = max(unfiltered)
    figure = f"median {median(t for t, *_ in unfiltered):.1f} s, worst {worst:.1f} s"
    report("questions with no filter", f"{figure} (`{name}`, {rows:,} rows)", "1 s", worst <= 1)
