"""The SPARQL of each view. It keeps to what the tables of a graph can answer.

Counts are of documents. Twins count once: files with one id, date and set of regions that differ in
their extensions, such as a PDF and its HTML copy.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal

from kgx.explore.families import COUNTRY, REGION, STATUS, WHOLE, Family
from kgx.explore.selection import Selection, values, variable
from kgx.explore.sparql import block, select, subquery
from kgx.profile import Settings
from kgx.rdf.terms import Terms, literal

Step = Literal["year", "month", "date"]

_SAME = "?name ?date ?region"
_DATED = ["OPTIONAL { ?document dct:date ?date }"]
_NAMED = ["OPTIONAL { ?document rdfs:label ?source }", *_DATED]
_IDENTIFIED = [
    "?document dct:identifier ?id ; rdfs:label ?filed .",
    *_DATED,
    "OPTIONAL { ?document dct:coverage ?region }",
    """OPTIONAL {  # Files of one name, day and region are no twins.
  { SELECT DISTINCT ?file ?on WHERE {
    { SELECT ?file ?on (COUNT(*) AS ?alike) WHERE {
      ?namesake dct:date ?on ; rdfs:label ?file OPTIONAL { ?namesake dct:coverage ?at }
    } GROUP BY ?file ?on ?at }
    FILTER (?alike > 1)
  } }
  ?document rdfs:label ?file ; dct:date ?on .
}""",
    """BIND (IF(BOUND(?date) && !BOUND(?file) && !CONTAINS(?filed, CONCAT("#", ?id)),
  ?id, STR(?document)) AS ?name)""",
]
_STEPS = {"year": "YEAR(?date)", "month": "SUBSTR(STR(?date), 1, 7)"}


def _order(newest_first: bool) -> str:
    first = 'DESC(COALESCE(STR(?date), ""))' if newest_first else 'COALESCE(STR(?date), "~")'
    return f"ORDER BY {first} ?source ?document ?report"


_IDENTITY = subquery(f"?document {_SAME}", _IDENTIFIED)


class Queries:
    def __init__(self, settings: Settings) -> None:
        self._settings, self._terms = settings, Terms(settings)

    def whole(self, title: str, query: str) -> str:
        """With the prefixes that it uses, so that any store can run it."""
        prefixes = self._terms.prefixes.items()
        used = [f"PREFIX {p}: <{iri}>" for p, iri in prefixes if re.search(rf"[\s(/^]{p}:", query)]
        return "\n".join([f"# {title}", *used, "", query, ""])

    def levels(self, family: Family) -> dict[str, str]:
        """The values of a family's scale, worst first, each with its column."""
        scale = family.scale
        names = self._settings.scales[scale] if scale else ()
        return {name: variable(f"{scale}-{name}") for name in names}

    def _rank(self, family: Family) -> str:
        """A report's place on the scale. The last is for a report with no value."""
        names = list(self.levels(family))
        rank = str(len(names))
        for place, name in reversed(list(enumerate(names))):
            concept = self._terms.concept(family.attributes[0], name)
            rank = f"IF(?{variable(family.attributes[0])}Iri = {concept}, {place}, {rank})"
        return f"COALESCE({rank}, {len(names)})"

    def _by_level(self, family: Family) -> str:
        columns = enumerate(self.levels(family).values())
        return "".join(f"\n  (SUM(IF(?rank = {place}, 1, 0)) AS ?{c})" for place, c in columns)

    def summary(self, selection: Selection) -> str:
        counts = subquery("?document (COUNT(*) AS ?m)", selection.pattern(), "GROUP BY ?document")
        once = subquery(f"{_SAME} (SUM(?m) AS ?n)", [counts, *_IDENTIFIED], f"GROUP BY {_SAME}")
        shown = """(SUM(?n) AS ?observations) (COUNT(*) AS ?documents)
  (SUM(IF(BOUND(?date), 0, 1)) AS ?undated) (SUM(IF(BOUND(?region), 0, 1)) AS ?unplaced)"""
        return self.whole("How many observations and documents?", select(shown, [once]))

    def _tally(self, selection: Selection, key: str, keyed: Sequence[str]) -> str:
        """For each `key`: the documents that pass the filters, by their worst level; those that
        affirm or deny the same concepts at any level; and all those of the period and regions."""
        unkept = len(self.levels(selection.family)) + 1
        said = f"""?document (MIN(COALESCE(IF({selection.is_kept()},
    {self._rank(selection.family)}, {unkept}), {unkept})) AS ?worst)
  (MAX(IF(?statusIri = kgx:present, 2, IF(?statusIri = kgx:absent, 1, 0))) AS ?affirmed)"""
        reports = select(said, selection.reports(), "GROUP BY ?document")
        lines = [*selection.documents(), *keyed, *_IDENTIFIED, block("OPTIONAL", [reports])]
        keys = " ".join(dict.fromkeys([key, *_SAME.split()]))
        worst = f"(MIN(COALESCE(?worst, {unkept})) AS ?rank) (MAX(COALESCE(?affirmed, 0)) AS ?seen)"
        return subquery(f"{keys}\n  {worst}", lines, f"GROUP BY {keys}")

    def _tallied(self, family: Family) -> str:
        last = len(self.levels(family))
        return f"""(SUM(IF(?rank <= {last}, 1, 0)) AS ?documents){self._by_level(family)}
  (SUM(IF(?seen = 2, 1, 0)) AS ?present) (SUM(IF(?seen = 1, 1, 0)) AS ?absent)
  (COUNT(*) AS ?total)"""

    def by_region(self, selection: Selection, depth: int) -> str:
        """A region includes those below it, to that depth. The filter on regions is left off."""
        paths = (f"{{ ?document dct:spatial{'/skos:broader' * n} ?iri }}" for n in range(depth + 1))
        tally = self._tally(selection.without(REGION), "?iri", ["\nUNION ".join(paths)])
        shown = f"?area ?iri {self._tallied(selection.family)}"
        end = "GROUP BY ?area ?iri\nORDER BY DESC(?documents) STR(?area)"
        query = select(shown, [tally, "?iri rdfs:label ?area ."], end)
        return self.whole("How many documents in each region?", query)

    def by_time(self, selection: Selection, step: Step) -> str:
        stepped = [f"BIND ({_STEPS[step]} AS ?{step})"] if step in _STEPS else []
        lines = [self._tally(selection, "?date", []), "FILTER (BOUND(?date))", *stepped]
        if selection.family.is_event:
            lines = [self._tally_of_events(selection, step, stepped)]
        shown = f"?{step} {self._tallied(selection.family)}"
        query = select(shown, lines, f"GROUP BY ?{step}\nORDER BY ?{step}")
        return self.whole(f"How many documents for each {step}?", query)

    def _tally_of_events(self, selection: Selection, step: Step, stepped: list[str]) -> str:
        """As `_tally`, by the day of the event, among the documents that report any."""
        family, keys = selection.family, f"?{step} ?document"
        kept = select(f"?report ({self._rank(family)} AS ?worst)", selection.pattern())
        lines = [
            values("class", map(Terms.of_class, selection.relations)),
            "?report a ?class ; prov:wasDerivedFrom ?document ; :day ?date .",
            *selection.within("?report :day"),
            *stepped,
            block("OPTIONAL", [kept]),
        ]
        rank = f"(MIN(COALESCE(?worst, {len(self.levels(family)) + 1})) AS ?rank)"
        return subquery(
            f"{keys} {rank} (MAX(IF(BOUND(?worst), 2, 0)) AS ?seen)", lines, f"GROUP BY {keys}"
        )

    def by_place(self, selection: Selection) -> str:
        """Each place's last status in each month with news of it. On one day, present wins."""
        topic, place = variable(selection.family.roles[0]), selection.family.texts[0]
        keys = f"?month ?{topic} ?country ?place ?latitude ?longitude"
        lines = [
            *selection.pattern(selection.family.roles),
            f"?report {Terms.of_property(f'{place}-text')} ?place ; :day ?on ;",
            "  :state/rdfs:label ?word .",
            f"?{topic}Iri rdfs:label ?{topic} .",
            "OPTIONAL { ?report :country/rdfs:label ?country }",
            "OPTIONAL { ?report :latitude ?latitude ; :longitude ?longitude }",
            "BIND (SUBSTR(STR(?on), 1, 7) AS ?month)",
            'BIND (IF(?statusIri = kgx:present, "2",',
            '  IF(?statusIri = kgx:absent, "1", "0")) AS ?rank)',
        ]
        latest = f"{keys} (MAX(CONCAT(STR(?on), ?rank, STR(?word))) AS ?latest)"
        shown = f"{keys} (SUBSTR(?latest, 12) AS ?state) (SUBSTR(?latest, 1, 10) AS ?day)"
        order = f"ORDER BY ?month STR(?{topic}) STR(?country) ?place ?latitude"
        query = select(shown, [subquery(latest, lines, f"GROUP BY {keys}")], order)
        return self.whole("What was the last status of each place, month by month?", query)

    def by_concept(self, selection: Selection, role: str) -> str:
        name, rank = variable(role), self._rank(selection.family)
        keys = f"?{name}Iri {_SAME}"
        lines = [_IDENTITY, *selection.pattern([role])]
        once = subquery(f"{keys}\n  (MIN({rank}) AS ?rank)", lines, f"GROUP BY {keys}")
        counts = f"?{name}Iri (COUNT(*) AS ?documents){self._by_level(selection.family)}"
        columns = "".join(f" ?{column}" for column in self.levels(selection.family).values())
        lines = [
            subquery(counts, [once], f"GROUP BY ?{name}Iri"),
            f"?{name}Iri rdfs:label ?{name} .",
        ]
        shown = f"?{name} (?{name}Iri AS ?iri) ?documents{columns}"
        query = select(shown, lines, f"ORDER BY DESC(?documents) STR(?{name}) ?{name}Iri")
        return self.whole(f"How many documents for each {role}?", query)

    def combinations(
        self, selection: Selection, roles: Mapping[str, Mapping[str, list[str]]], *others: str
    ) -> str:
        """Documents by `roles`, and by `date`, `year`, `region` or an attribute.

        A role has names, each with its concepts. With none, or under the name "", each
        concept counts for itself.
        """
        lines = selection.pattern(list(roles))
        for role, groups in roles.items():
            name = variable(role)
            own = f"?{name}Iri rdfs:label ?{name}Label . BIND (STR(?{name}Label) AS ?{name})"
            branches = (
                f"{{ {values(f'{name}Iri', terms)} "
                + (f"BIND ({literal(label)} AS ?{name}) }}" if label else f"{own} }}")
                for label, terms in groups.items()
            )
            lines.append("\nUNION ".join(branches) or own)
        lines.insert(0, _IDENTITY)
        keys = [f"?{variable(role)}" for role in roles]
        for other in others:
            if other in selection.family.attributes:
                name, path = variable(other), f"{Terms.of_property(other)}/rdfs:label"
                lines.append(f"OPTIONAL {{ ?report {path} ?{name} }}")
                keys.append(f"?{name}")
            else:
                lines += [f"BIND ({_STEPS[other]} AS ?{other})"] if other in _STEPS else []
                keys.append(f"?{other}")
        shown = " ".join(keys)
        once = subquery(f"DISTINCT {' '.join(dict.fromkeys([*keys, *_SAME.split()]))}", lines)
        query = select(
            f"{shown} (COUNT(*) AS ?documents)", [once], f"GROUP BY {shown}\nORDER BY {shown}"
        )
        return self.whole("How many documents for each combination?", query)

    def observations(self, selection: Selection, newest_first: bool) -> str:
        """By date, with the undated last. A document's observations stay together."""
        return self._listed(selection.family, selection.pattern(), _order(newest_first))

    def page(self, selection: Selection, newest_first: bool, rows: range) -> str:
        """Only the IRIs of some `observations`, as reading all their columns takes much longer."""
        end = f"{_order(newest_first)} LIMIT {len(rows)} OFFSET {rows.start}"
        return select("?report", [*selection.pattern(), *_NAMED], end)

    def of_reports(self, iris: Iterable[str], family: Family, newest_first: bool) -> str:
        lines = [values("report", (f"<{iri}>" for iri in iris))]
        lines.append("?report prov:wasDerivedFrom ?document ; a ?class .")
        return self._listed(family, lines, _order(newest_first))

    def _listed(self, family: Family, lines: Sequence[str], order: str) -> str:
        more = [*_NAMED, "OPTIONAL { ?document dct:coverage ?region }", *self._described([family])]
        shown = f"?date ?region {self._columns([family])} ?source ?quote ?report"
        if family.of_persons:  # Their roles do not tell these relations apart.
            more.append("OPTIONAL { ?class rdfs:label ?relation }")
            shown = f"?relation {shown}"
        return self.whole("Which observations?", select(shown, [*lines, *more], order))

    def of_document(self, iri: str, families: Sequence[Family]) -> str:
        lines = [f"?report prov:wasDerivedFrom <{iri}> .", *self._described(families)]
        lines.append("OPTIONAL { ?report a ?class . ?class rdfs:label ?relation }")
        lines.append("OPTIONAL { ?report kgx:evidence ?at . ?at oa:start ?start ; oa:end ?end }")
        shown = f"?relation {self._columns(families)} ?quote ?start ?end ?report"
        query = select(shown, lines, "ORDER BY ?start ?report")
        return self.whole("What does this document report?", query)

    def of_node(self, iri: str) -> str:
        lines = [f"<{iri}> ?property ?value ."]
        shown = "?property ?value (LANG(?value) AS ?language)"
        query = select(shown, lines, "ORDER BY ?property ?language ?value")
        return self.whole("What does the graph say of this?", query)

    def _fields(self, families: Sequence[Family]) -> list[str]:
        roles = (role for family in families for role in family.roles)
        attributes = (name for family in families for name in family.attributes)
        texts = (role for family in families for role in family.texts)
        stated = (name for family in families for name in family.stated)
        found = (name for family in families for name in family.found)
        return list(dict.fromkeys([*roles, STATUS, *attributes, *texts, *stated, *found]))

    def _columns(self, families: Sequence[Family]) -> str:
        return " ".join(f"?{variable(name)}" for name in self._fields(families))

    def _described(self, families: Sequence[Family]) -> Iterator[str]:
        """OPTIONAL, so that what is only shown is looked up after the filters."""
        texts = {role for family in families for role in family.texts}
        concepts = {n for family in families for n in (*family.roles, STATUS, *family.attributes)}
        stated = {name for family in families for name in (*family.stated, *family.found)}
        for name in self._fields(families):
            if name == WHOLE and name in stated:
                yield f"OPTIONAL {{ ?report kgx:partOf ?{variable(name)} }}"
            elif name in stated - {COUNTRY}:
                yield f"OPTIONAL {{ ?report {Terms.of_property(name)} ?{variable(name)} }}"
            elif name in concepts or name in stated:
                path = f"{Terms.of_property(name)}/rdfs:label"
                yield f"OPTIONAL {{ ?report {path} ?{variable(name)} }}"
            if name in texts:
                path = Terms.of_property(f"{name}-text")
                yield f"OPTIONAL {{ ?report {path} ?{variable(name)} }}"
        yield "OPTIONAL { ?report kgx:evidence/oa:exact ?quote }"
