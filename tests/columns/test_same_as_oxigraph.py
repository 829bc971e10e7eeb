"""Whatever the columns answer, Oxigraph answers too."""

import random
from collections import Counter
from itertools import combinations
from pathlib import Path

import pytest
from pyoxigraph import Store

import kgx
from kgx.store.answer import Answer

VALUES = {
    "crop": "céréale",
    "disease": "rouille",
    "pest": "puceron",
    "beneficial": "coccinelle",
    "substance": "cuivre",
    "text": "l'été",
    "region": "Bourgogne-Franche-Comté",
    "status": "any",
    "iri": "http://aims.fao.org/aos/agrovoc/c_8373",
    "risk": "high",
    "first-day": "2012",
    "last-day": "2019-06",
}


class Both:
    """Asks the two engines of a graph."""

    def __init__(self, folder):
        self.graph = kgx.Graph(folder)
        self.index, self.prefixes = self.graph._index, self.graph._prefixes
        self.triples = self.index.triples

    def columns(self, sparql):
        found = self.index.columns.ask(sparql, self.prefixes)
        return found and Answer(*found)

    def oxigraph(self, sparql):
        return Answer.from_results(self.triples.query(sparql, prefixes=self.prefixes))

    def bound(self, question, filters):
        return question.bind(self.graph._filters.terms(question, filters))


@pytest.fixture(scope="module")
def both(request):
    folder = request.config.getoption("--compare-graph")
    return Both(folder or request.getfixturevalue("examples_graph").folder)


@pytest.mark.parametrize("question", kgx.questions(profile="plant-health"), ids=lambda q: q.name)
def test_a_question_is_answered_from_the_columns_in_the_same_order(both, question):
    for size in 0, 1, len(question.filters) - 1:
        for names in combinations(question.filters, size):
            sparql = both.bound(question, {n: VALUES[question.filters[n].kind] for n in names})
            assert both.columns(sparql) == both.oxigraph(sparql), names


def test_an_answer_does_not_depend_on_how_threads_run(both):
    """DuckDB 1.5.0 loses rows of this one about once in twenty."""
    question = kgx.question("agrovoc")
    names = "region", "from", "to", "status"
    sparql = both.bound(question, {name: VALUES[question.filters[name].kind] for name in names})
    expected = both.oxigraph(sparql)
    assert all(both.columns(sparql) == expected for _ in range(60))


def test_the_questions_of_a_play_are_answered_from_the_columns(tmp_path):
    text = "ACT I\n\nSCENE I\n\nROMEO.\nWhere is Juliet?\n\nNURSE.\nWith Paris.\n\nROMEO.\nGo."
    (tmp_path / "play.txt").write_text(text)
    kgx.build(tmp_path / "play.txt", tmp_path / "graph", profile="play")
    both = Both(tmp_path / "graph")
    for question in kgx.questions(tmp_path / "graph"):
        assert both.columns(question.text) == both.oxigraph(question.text)
        assert both.oxigraph(question.text)


@pytest.mark.parametrize("question", kgx.questions(profile="people"), ids=lambda q: q.name)
def test_the_questions_on_people_are_answered_from_the_columns(people_graph, question):
    both, sizes = Both(people_graph.folder), []
    for name in None, ["oakHOLLOW", "helen"], "Alice Oakhollow", "nobody":
        sparql = both.bound(question, {"name": name})
        assert both.columns(sparql) == both.oxigraph(sparql)
        sizes.append(len(both.oxigraph(sparql)))
    assert sizes[0] >= sizes[1] > sizes[2] > sizes[3] == 0


def test_random_texts_are_lowered_and_searched_alike(both):
    chance = random.Random(0)
    texts = {"".join(chance.choices("ΣΣΑσİIıẞÉǅЖª .'’%_1\u0301", k=n % 7)) for n in range(900)}
    listed = " ".join(f'"{text}"' for text in texts)
    sparql = f"""SELECT ?x (LCASE(?x) AS ?low) ?part (CONTAINS(?x, ?part) AS ?has)
        {{ VALUES ?x {{ {listed} }} VALUES ?part {{ "" "%" "É" "'" }} }}"""
    assert Counter(both.columns(sparql).rows) == Counter(both.oxigraph(sparql).rows)


PATTERNS = [
    *(
        "?r :crop ?c",
        "?r :agent ?a",
        "?c skos:prefLabel|skos:altLabel ?l",
        "?r kgx:status ?s",
        "?r :risk ?k",
    ),
    *("?r a ?t", "?r a :CropPest", "?r kgx:status kgx:absent", "?r prov:wasDerivedFrom ?d"),
    *("?r kgx:evidence/oa:start ?n", "?r :bbch ?n", "?r :damageText ?x", "?r kgx:rule ?x"),
    *("?d dct:date ?day", "?d dct:spatial ?g", "?d rdfs:label ?x", "?d kgx:issue ?y"),
    *(
        "?c rdfs:label ?l",
        "?r :agent/skos:broader ?b",
        "?d dct:spatial/dct:isReplacedBy ?b",
        "?c skos:broader ?b",
    ),
    *("?k rdfs:label ?l", "?r :stage ?p", "?r kgx:evidence ?e", "?e oa:exact ?x", "?d a ?t"),
    *("VALUES ?s { kgx:present kgx:expected }", "VALUES ?s { kgx:absent <urn:none> }"),
    *('VALUES ?x { "heading" "title" }', "VALUES ?m { 1 2 }", "VALUES ?m { 1 1 }"),
    *("BIND (YEAR(?day) - 2000 AS ?n)", "BIND (STR(?l) AS ?z)", "BIND (COALESCE(?k, ?s) AS ?o)"),
    *("BIND (IF(?n > 300, ?n * 2, 0) AS ?w)", 'BIND (CONCAT(?x, "\'", STR(?day)) AS ?q)'),
    *("BIND (xsd:integer(FLOOR((7 - ?n) / (?m - 1))) AS ?v)", "BIND (SUBSTR(?x, 2, 3) AS ?u)"),
    *("FILTER (?s != kgx:present)", "FILTER (!BOUND(?k))", "FILTER (?k = ?s || ?n < 200)"),
    *('FILTER (?day >= "2015-01-01"^^xsd:date)', 'FILTER (?l = "blé")', "FILTER (?n)"),
    *('FILTER (!(STR(?l) < "c" && STRLEN(?x) > 7))', "FILTER (?s IN (kgx:absent, ?k))"),
    *("BIND (LCASE(?x) AS ?low)", 'FILTER (CONTAINS(LCASE(STR(?l)), LCASE("É")))'),
    *('FILTER (!CONTAINS(?x, "e"))', 'FILTER (CONTAINS(?l, ""))'),
]
WRAPPERS = [
    *(
        "OPTIONAL {{ {} }}",
        "OPTIONAL {{ {} . {} }}",
        "{{ {} }} UNION {{ {} . {} }}",
        "{{ {} . {} }}",
    ),
    *("FILTER EXISTS {{ {} }}", "FILTER NOT EXISTS {{ {} . {} }}"),
    "{{ SELECT DISTINCT ?d {{ ?r prov:wasDerivedFrom ?d . {} }} }}",
]


def random_query(chance):
    def element(depth):
        if depth and chance.random() < 0.4:
            return chance.choice(WRAPPERS).format(*(element(depth - 1) for _ in range(3)))
        return chance.choice(PATTERNS)

    start = "?r prov:wasDerivedFrom ?d ; kgx:status ?s . ?d dct:date ?day . ?r :crop ?c"
    known = ["OPTIONAL { ?r :risk ?k }", "?r kgx:evidence/oa:end ?n", "?c rdfs:label ?l"]
    known += ["OPTIONAL { ?r :stageText ?x }", "?r :agent ?a", "VALUES ?m { 1 3 }"]
    if chance.random() < 0.2:
        start = f"?r :crop|:agent ?either . {start}"
    parts = [start, *chance.sample(known, chance.randint(0, 5))]
    where = " . ".join([*parts, *(element(2) for _ in range(chance.randint(1, 2)))])
    names = sorted({word for word in where.replace("(", " ").split() if word[1:].isalpha()})
    names = [name for name in names if name[0] == "?"]
    one, other = chance.sample(names, 2)
    if chance.random() < 0.3:
        function = chance.choice(["COUNT(", "COUNT(DISTINCT ", "SUM(", "MIN(", "MAX("])
        key = chance.choice(["", one])
        rest = f"GROUP BY {key}" if key else ""
        return f"SELECT {key} ({function}{other}) AS ?all) {{ {where} }} {rest}", False
    shown = f"{one} {other}"
    if chance.random() < 0.5:
        cut = chance.choice(["LIMIT 40", "OFFSET 1", "LIMIT 9 OFFSET 2", "OFFSET 2 LIMIT 9"])
        return f"SELECT DISTINCT {shown} {{ {where} }} ORDER BY DESC({one}) {other} {cut}", True
    return f"SELECT {' '.join(chance.sample(names, len(names) - 1))} {{ {where} }}", False


@pytest.fixture(scope="module")
def small(profile, tmp_path_factory):
    """With only the concepts that its documents name, so that no plan of Oxigraph's is slow."""
    folder = tmp_path_factory.mktemp("small")
    examples = Path(__file__).parents[2] / "examples" / "bulletins"
    kgx.build(sorted(examples.iterdir())[::6], folder, profile=profile)
    both = Both(folder)
    own = [quad for quad in both.triples if "/document/" in quad.subject.value]
    named = {quad.object for quad in own}
    both.triples = Store()
    both.triples.extend([*own, *(quad for quad in both.index.triples if quad.subject in named)])
    return both


@pytest.mark.parametrize("seed", range(4))
def test_random_queries(small, seed):
    both, chance, answered = small, random.Random(seed), 0
    for _ in range(150):
        sparql, is_ordered = random_query(chance)
        try:
            found = both.columns(sparql)
        except SyntaxError:
            continue
        if found is not None:
            expected, kind = both.oxigraph(sparql), list if is_ordered else Counter
            assert kind(found.rows) == kind(expected.rows), sparql
            answered += bool(found)
    assert answered > 25


@pytest.mark.parametrize(
    "sparql",
    [
        "SELECT ?x { ?x rdfs:label ?label }",
        "SELECT ?x { ?x oa:start ?start }",
        "SELECT ?x { ?x :bbch ?code }",
        "SELECT ?x { ?x a :Stage }",
        "SELECT ?x { ?r :crop ?c ; :place ?x }",
        "SELECT ?x { ?r :crop/skos:broader* ?x }",
        "SELECT ?x { ?x :crop ?c OPTIONAL { ?x :risk ?k } ?k rdfs:label ?name }",
        'SELECT ?x { ?x skos:prefLabel "blé"@fr }',
        "SELECT ?x { ?x :crop ?c FILTER (?x = <urn:unknown>) }",
        "SELECT ?x { ?r :crop ?c BIND (1 / 2 AS ?x) }",
        "SELECT ?x { ?r :crop ?c BIND (9223372036854775807 * 2 AS ?x) }",
        "SELECT ?x { ?x :crop ?c } VALUES ?c { <urn:unknown> }",
        "SELECT ?c { ?x :crop ?c } GROUP BY ?c HAVING (COUNT(*) > 1)",
        "SELECT * { ?x :crop ?c }",
    ],
)
def test_what_the_columns_cannot_vouch_for_is_left_to_oxigraph(both, sparql):
    assert both.columns(sparql) is None
    assert both.graph.query(sparql) == both.oxigraph(sparql)


def test_what_is_not_sparql_is_refused_even_if_it_could_be_translated(both):
    with pytest.raises(kgx.UsageError, match="not a SPARQL query"):
        both.graph.query("SELECT ?c { ?r :crop ?c ?r :agent ?a }")


@pytest.mark.parametrize("name", ["l'a; DROP TABLE --", 'a "b" \\ c', "tab\tand\nline", "\\N", "𝔞"])
@pytest.mark.parametrize("folder", ["graph", "it's [a]*=b"])
def test_text_stays_text(tiny, tmp_path, write_lines, name, folder):
    path = write_lines(tmp_path / "a.jsonl", {"id": name, "text": f"Wheat\n\nAn aphid {name}."})
    kgx.build(path, tmp_path / folder, profile=tiny)
    (tmp_path / "q.rq").write_text(
        "# --id (text)\nSELECT ?id ?quote {\n#[id] VALUES ?id { $id }\n"
        "?r prov:wasDerivedFrom/dct:identifier ?id ; kgx:evidence/oa:exact ?quote }"
    )
    both = Both(tmp_path / folder)
    sparql = both.bound(kgx.question(tmp_path / "q.rq"), {"id": name})
    assert both.columns(sparql) == both.oxigraph(sparql)
    assert both.columns(sparql)[0]["id"] == name


def test_a_column_of_numbers_that_holds_a_word_is_withdrawn(tiny, inputs, tmp_path):
    with (tiny / "profile.toml").open("a") as settings:
        settings.write('codes = { rank = "ranks.txt" }\n')
    sparql = "SELECT ?rank { ?r :crop ?c ; :rank ?rank } ORDER BY ?c"
    for code, value, is_kept in ("7", 7, True), ("7.5", 7.5, False), ("high", "high", False):
        (tiny / "ranks.txt").write_text(f"wheat:aphid:{code}:\nbarley:slug:3:\n")
        kgx.build(inputs, tmp_path / "graph", profile=tiny)
        both = Both(tmp_path / "graph")
        assert both.graph.query(sparql).rows == [(3,), (value,)]
        assert (both.columns(sparql) is not None) == is_kept
