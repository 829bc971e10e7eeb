"""The list of persons, and the page of each."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor

from starlette.exceptions import HTTPException
from starlette.responses import Response

from kgx.errors import UsageError
from kgx.explore.charts.chart import Subject
from kgx.explore.families import RELATION
from kgx.explore.network import Network
from kgx.explore.persons import Persons
from kgx.explore.selection import variable
from kgx.output.tables import Cell
from kgx.web import networks
from kgx.web.views import Data, page_of
from kgx.web.visit import Visit

Row = dict[str, Cell]

_LONGEST_TYPED = 200
_TABLES = ("", "documents", "ties")


def _persons(visit: Visit) -> Persons:
    if not visit.explorer.persons:
        raise HTTPException(404)
    return visit.explorer.persons


def _words(visit: Visit) -> str:
    if len(words := " ".join(visit.given.get("name", ()))) > _LONGEST_TYPED:
        raise UsageError(visit.say("long-name", number=_LONGEST_TYPED))
    return words


def listed(visit: Visit) -> Data:
    return Data(_persons(visit).listed(_words(visit)))


def index(visit: Visit) -> Response:
    persons, words, answer = _persons(visit), _words(visit), visit.explorer.answer
    page, rows = page_of(visit)
    found = answer(persons.listed(words, rows))
    ((total,),) = answer(persons.counted(words)).rows
    shown = range(rows.start, rows.start + len(found))
    return visit.page("persons", words=words, rows=found, total=total, page=page, shown=shown)


def _find(visit: Visit, key: str) -> Row:
    persons = _persons(visit)
    for row in visit.explorer.answer(persons.these([visit.explorer.group_iri(persons.group, key)])):
        return row
    raise HTTPException(404)


def _subject(visit: Visit) -> Subject | None:
    """The relations between persons, if the profile has any."""
    explorer = visit.explorer
    for family in explorer.families:
        if family.ends and family.of_persons:
            return Subject(explorer, explorer.select({RELATION: family.name}), visit.say)
    return None


def _query(visit: Visit, iri: str, table: str) -> str | None:
    persons = _persons(visit)
    if table == "ties" and (subject := _subject(visit)) and subject.selection.family.ends:
        return persons.ties(iri, subject.selection.pattern(), subject.selection.family.ends[1])
    if table == "" and persons.attributes:
        return persons.stated(iri)
    return persons.mentions(iri) if table == "documents" else None


def _network(visit: Visit, subject: Subject, iri: str) -> Network:
    return Network(visit.explorer, subject.selection, networks.top_of(visit), around=iri)


def data(visit: Visit, key: str, table: str = "") -> Data:
    iri = str(_find(visit, key)["iri"])
    if table == "network" and (subject := _subject(visit)):
        network = _network(visit, subject, iri)
        return Data(network.sparql, network.answer)
    if not (sparql := _query(visit, iri, table)):
        raise HTTPException(404)
    return Data(sparql, visit.explorer.answer(sparql))


def show(visit: Visit, key: str) -> Response:
    explorer, persons, person = visit.explorer, _persons(visit), _find(visit, key)
    iri, subject = str(person["iri"]), _subject(visit)
    queries = [*(_query(visit, iri, t) for t in _TABLES), persons.namesakes(str(person["name"]))]
    with ThreadPoolExecutor() as pool:
        answers = pool.map(lambda sparql: list(explorer.answer(sparql)) if sparql else [], queries)
        stated, mentions, ties, namesakes = answers
    by_name = _grouped(stated, lambda row: row["relation"])
    attributes = {
        name: _values(by_name[name], person.get(variable(name)))
        for name in persons.attributes
        if name in by_name
    }

    def tie(row: Row) -> object:
        ends = row["one"], row["another"]
        return row["relation"], frozenset(ends) if row[
            "relation"
        ] in explorer.looks.mutual else ends

    network = _network(visit, subject, iri) if subject and ties else None
    return visit.page(
        "person",
        200,
        person=person,
        attributes=attributes,
        mentions=mentions,
        ties=list(_grouped(ties, tie).values()),
        namesakes=[row for row in namesakes if row["iri"] != iri],
        **(networks.shown(visit, subject, network) if subject and network else {}),
    )


def _values(rows: Iterable[Row], best: Cell) -> list[list[Row]]:
    """The sources of each value. The best value is first, then those with the most sources."""
    groups = _grouped(rows, lambda row: row["value"]).values()
    return sorted(groups, key=lambda group: (group[0]["value"] != best, -len(group)))


def _grouped(rows: Iterable[Row], key: Callable[[Row], object]) -> dict[object, list[Row]]:
    found = defaultdict(list)
    for row in rows:
        found[key(row)].append(row)
    return dict(found)
