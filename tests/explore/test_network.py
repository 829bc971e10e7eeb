import random
from itertools import combinations

import pytest
from lxml import etree

import kgx
from kgx.explore.charts import draw
from kgx.explore.charts.placing import placed
from kgx.explore.explorer import Explorer
from kgx.explore.network import Network
from kgx.store.answer import Answer

PLAY = """ACT I\n\nSCENE I\n\nROMEO.\nWhere is Tybalt?\n\nJULIET.\nGone.\n\nROMEO.\nGo.\n
ACT II\n\nSCENE I\n\nNURSE.\nHere is Juliet.\n\nPARIS.\nWell.\n"""


@pytest.fixture(scope="module")
def play(tmp_path_factory):
    folder = tmp_path_factory.mktemp("play")
    (folder / "play.txt").write_text(PLAY)
    kgx.build(folder / "play.txt", folder / "graph", profile="play")
    return Explorer(folder / "graph")


@pytest.fixture(scope="module")
def known(people_graph):
    return Explorer(people_graph.folder)


def edges(explorer, top=None, **filters):
    return [row[:4] for row in draw("network", explorer, "en", {"top": top}, filters).data.rows]


def texts(chart):
    return {node.text for node in etree.fromstring(chart._repr_svg_()).iter("{*}text", "{*}tspan")}


def test_a_mutual_relation_is_one_edge_and_others_keep_their_direction(play):
    assert edges(play) == [
        ("Juliet", "speaks-with", "Romeo", 2),
        ("Nurse", "speaks-about", "Juliet", 1),
        ("Nurse", "speaks-with", "Paris", 1),
        ("Romeo", "speaks-about", "Tybalt", 1),
    ]


def test_filters_and_top_bound_the_network(play):
    assert edges(play, 2) == [("Juliet", "speaks-with", "Romeo", 2)]
    assert edges(play, act="act 2", relation="speaks-with") == [
        ("Nurse", "speaks-with", "Paris", 1)
    ]
    assert draw("network", play, "en", {}, {"act": "act 5"}).is_empty
    for top in 1, 101:
        with pytest.raises(kgx.UsageError, match="2 to 100 nodes"):
            edges(play, top)


def test_the_command_draws_names_and_relations(run, play, tmp_path):
    options = "--graph", play.folder, "--top", "4", "--lang", "fr"
    assert run("plot", "network", *options, "-o", "a.svg")[0] == 0
    drawn = (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert all(words in drawn for words in (">Romeo<", ">parle avec<", "les 4 noms les plus liés"))


def test_namesakes_are_two_nodes_that_can_be_told_apart(known):
    chart = draw("network", known, "en", {}, {})
    nodes = {(row[end], row[f"{end}Key"]) for row in chart.data for end in ("from", "to")}
    assert sum(name == "Helen Marrowby" for name, _ in nodes) == 2
    assert {"chemist", "singer", "child of"} <= {t.partition(",")[0] for t in texts(chart) if t}
    assert ("Alice Oakhollow", "sibling", "Thomas Oakhollow", 2) in edges(known)


def test_texts_in_two_roles_make_a_network_too(tiny, tmp_path, write_lines):
    (tiny / "profile.toml").write_text(
        'format = 1\nname = "codes"\ngrammars = "codes.txt"\n[language]\ncode = "en"\n'
        '[types]\ncode = { pattern = "code" }\n[relations.near]\nmethod = "unit"\n'
        'within = "sentence"\nroles = { one = "code", other = "code" }\n'
    )
    (tiny / "codes.txt").write_text("code = alpha | beta\n")
    path = write_lines(tmp_path / "a.jsonl", {"id": "a", "text": "We saw alpha and beta."})
    kgx.build(path, tmp_path / "graph", profile=tiny)
    assert ("alpha", "near", "beta", 1) in edges(Explorer(tmp_path / "graph"))


def test_the_tables_answer_each_query_as_oxigraph_does(play, known):
    persons = known.persons
    iri = known.answer(persons.listed("helen"))[0]["iri"]
    ties, facts = known.select({"relation": known.networked.name}), known.select({})
    asked = [(play, Network(play, play.select({"act": "act 1"}), top).sparql) for top in (2, 20)]
    asked += [
        (known, sparql)
        for sparql in (
            *(Network(known, ties, top, key).sparql for top in (3, 20) for key in ("", iri)),
            *(persons.listed("MARROW hel"), persons.listed("", range(2, 5)), persons.counted("o")),
            *(persons.these([iri]), persons.namesakes("Helen Marrowby"), persons.stated(iri)),
            *(persons.mentions(iri), persons.ties(iri, ties.pattern(), "other")),
            *(known.queries.observations(selection, True) for selection in (ties, facts)),
        )
    ]
    for explorer, sparql in asked:
        found = explorer._index.columns.ask(sparql, explorer._prefixes)
        assert found and found[1], sparql
        assert Answer(*found) == Answer.from_results(
            explorer._index.triples.query(sparql, prefixes=explorer._prefixes)
        ), sparql


@pytest.mark.parametrize("room", [340, 960])
@pytest.mark.parametrize(("count", "links"), [(2, 1), (12, 60), (40, 25), (100, 300)])
def test_labels_stay_in_the_frame_and_off_one_another(count, links, room):
    chance = random.Random(count)
    widths = [chance.randint(20, 136) for _ in range(count)]
    pairs = [tuple(chance.sample(range(count), 2)) for _ in range(links)]
    points, height = placed(widths, pairs, room)
    assert (points, height) == placed(widths, pairs[::-1], room)
    nodes = list(zip(points, widths, strict=True))
    assert all(w / 2 <= p.real <= room - w / 2 and 0 < p.imag < height for p, w in nodes)
    for (one, a), (other, b) in combinations(nodes, 2):
        assert abs(one.real - other.real) >= (a + b) / 2 or abs(one.imag - other.imag) > 40


def test_a_triangle_does_not_fold_flat():
    (hub, one, other, *_), _ = placed([90] * 5, [(0, 1), (0, 2), (0, 3), (0, 4), (1, 2)], 960)
    assert abs(one - other) < 0.8 * (abs(one - hub) + abs(other - hub))
