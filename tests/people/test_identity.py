"""Who is who across documents, and learning the models. All the people are invented."""

import csv
import io
import json
import shutil
from pathlib import Path

import pytest

import kgx
from kgx.resolve.identity import b_cubed

ROOT = Path(__file__).parents[2]
EXAMPLES, TRAINING = ROOT / "examples" / "people", ROOT / "examples" / "people-training"
WORK = "studies enzymes at Tarnwick University and won the Corbel Prize"


def rows(text):
    return list(csv.reader(io.StringIO(text)))


def grouped(texts, people, tmp_path, write_lines, name="Anna Wexley"):
    records = ({"id": str(at), "text": text} for at, text in enumerate(texts))
    found = kgx.identify(write_lines(tmp_path / "a.jsonl", *records), name, profile=people)
    return "".join(person[-1:] or "-" for _, person in found)


def test_resolve_gives_one_row_a_document(run):
    status, out, err = run("resolve", EXAMPLES, "--name", "helen  MARROWBY", "--format", "csv")
    assert (status, rows(out)[0]) == (0, ["document", "person"])
    assert {document: person[-1:] for document, person in rows(out)[1:]} == {
        **dict.fromkeys(("chemist-daughter", "chemist-life", "chemist-prize", "painter"), "1"),
        **dict.fromkeys(("singer-life", "singer-tour"), "2"),
        **dict.fromkeys(("engineer", "physicist"), ""),
    }
    assert "the name is not in 2 documents" in err


def test_resolve_with_no_name_gives_everyone(run):
    persons = {person for _, person in rows(run("resolve", EXAMPLES, "--format", "csv")[1])}
    assert {"Helen Marrowby 1", "Helen Marrowby 2", "Samuel Quillfeather 1"} < persons
    assert "Samuel Quillfeather 2" not in persons


@pytest.mark.parametrize(
    ("options", "cause"), [(("--name", "?"), "no word"), (("--profile", "play"), "no persons")]
)
def test_a_wrong_call(options, cause, run):
    status, _, err = run("resolve", EXAMPLES, *options)
    assert status == 2 and cause in err


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("Anna Wexley (born 1950)", "Anna Wexley (born 2 May 1950)", "11"),
        ("Anna Wexley (born 1950)", "Anna Wexley (born 1972)", "12"),
        ("Anna Wexley (born 8 June 1950)", "Anna Wexley (born 2 May 1950)", "12"),
        ("Mrs. Anna Wexley", "Mr. Anna Wexley", "12"),
        ("Anna B. Wexley", "Anna Claire Wexley", "12"),
        ("Anna C. Wexley", "Anna Claire Wexley", "11"),
    ],
)
def test_conflicts_keep_people_apart(one, other, expected, people, tmp_path, write_lines):
    assert (
        grouped([f"{one} {WORK}.", f"{other} {WORK}."], people, tmp_path, write_lines) == expected
    )


def test_one_stray_date_does_not_split_a_person(people, tmp_path, write_lines):
    lives = "(born 1950)", "(born 1950)", "(born 1972)", "", ""
    texts = [f"Anna Wexley {life} {WORK}." for life in lives]
    assert grouped(texts, people, tmp_path, write_lines) == "11211"


def test_a_document_on_others_of_that_surname_has_no_person(people, tmp_path, write_lines):
    texts = [f"Anna Wexley {WORK}.", "Grace Wexley is a teacher. Peter Wexley is a surgeon."]
    assert grouped(texts, people, tmp_path, write_lines) == "1-"


def test_b_cubed():
    persons = {"a": frozenset("x"), "b": frozenset("x"), "c": frozenset("y")}
    assert b_cubed([["a", "b"]], persons) == 100
    assert b_cubed([], persons) == pytest.approx(80)
    assert b_cubed([list("abc")], persons) == pytest.approx(100 * 10 / 14)


def test_the_graph_has_one_node_a_person_and_keeps_each_document_s_facts(people_graph):
    query = """SELECT ?born (COUNT(DISTINCT ?d) AS ?n) {
      ?p a schema:Person ; schema:name "Helen Marrowby" ; schema:birthDate ?born .
      ?r a :Chain ; kgx:partOf ?p ; prov:wasDerivedFrom ?d } GROUP BY ?born ORDER BY ?born"""
    assert people_graph.query(query).rows == [("1931-03-12", 4), ("1984-08-09", 2)]
    jobs = people_graph.query(query.replace(":Chain", ":Occupation"))
    assert jobs.rows == [("1931-03-12", 3), ("1984-08-09", 2)]
    query = """SELECT ?name { ?c schema:name ?name ; schema:parent/schema:jobTitle "chemist" }
      ORDER BY ?name"""
    assert people_graph.query(query).rows == [("Alice Oakhollow",), ("Thomas Oakhollow",)]


def test_adding_and_removing_give_the_graph_of_a_clean_build(people, run, tmp_path, triples):
    def persons(folder):
        found = triples(tmp_path / folder)
        return {
            t for t in found if "schema.org" in str(t.predicate) or "#partOf" in str(t.predicate)
        }

    files = sorted(EXAMPLES.iterdir())
    kgx.build(files[1:], "clean", profile=people)
    kgx.build(files[4:], "grown", profile=people)
    kgx.build(files[:4], "grown")
    kgx.remove(files[0], "grown")
    assert persons("grown") == persons("clean") != set()
    assert run("validate", "--graph", "grown")[0] == 0


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace(",", ";").replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        lambda text: f"My seeds\n\n{text.replace('birth-date', ' Birth date ')}".encode("utf-16"),
    ],
)
def test_seeds_as_people_save_them_give_the_same_model(save, run, tmp_path):
    (tmp_path / "saved.csv").write_bytes(save((TRAINING / "seeds.csv").read_text("utf-8")))
    for seeds, model in (TRAINING / "seeds.csv", "a.json"), ("saved.csv", "b.json"):
        options = "--method", "attributes", "--seeds", seeds, "-o", model
        assert run("learn", TRAINING / "news.jsonl", *options)[0] == 0
    assert (tmp_path / "a.json").read_bytes() == (tmp_path / "b.json").read_bytes()


def test_seeds_teach_a_new_pattern(people, run, tmp_path, write_lines):
    names = [f"{a} {b}" for a in ("Anna", "Paul", "Mary") for b in ("Wexley", "Tolliver", "Quarn")]
    text = "{} left us in {} and was hatched in {}, they say.".format
    records = ({"id": n, "text": text(n, 1990 + at, 1900 + at)} for at, n in enumerate(names))
    lines = (f"{name},birth-date,{1900 + at}" for at, name in enumerate(names))
    write_lines(tmp_path / "seeds.csv", "name,attribute,value", *lines)
    shutil.copytree(ROOT / "dictionaries" / "people", tmp_path / "own")
    options = "--method attributes --seeds seeds.csv -o own/attributes.json --folds 3 --format csv"
    status, out, _ = run("learn", write_lines(tmp_path / "a.jsonl", *records), *options.split())
    assert status == 0 and ["birth-date", "combined", "9", "100.0"] in rows(out)
    relations = kgx.extract_text(text("John Ash", 2001, 1933), profile="./own").relations
    assert [r.attributes["value"] for r in relations if r.type == "birth-date"] == ["1933"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Anna Wexley,height,2", "seeds.csv:2"),
        ("Anna Wexley,birth-date,soon", "write it as 1932-06-23"),
        ("Nobody Here,birth-date,1950", "none of its names"),
    ],
)
def test_bad_seeds(line, cause, run, tmp_path, write_lines):
    write_lines(tmp_path / "seeds.csv", "name,attribute,value", line)
    options = "--method", "attributes", "--seeds", "seeds.csv", "-o", "a.json"
    status, _, err = run("learn", EXAMPLES, *options)
    assert status == 1 and cause in err


def test_seeds_may_name_files_and_lost_ones_are_listed(run, tmp_path, write_lines):
    lines = "Helen Marrowby,birth-date,1931,chemist-life.txt", "Hlen Marowby,birth-date,1931,"
    write_lines(tmp_path / "seeds.csv", "name,attribute,value,document", *lines)
    learner = kgx.learner(EXAMPLES, method="attributes", seeds=tmp_path / "seeds.csv")
    assert learner.summary.endswith("1 of 2; not found: Hlen Marowby")


def test_chains_teach_which_names_are_persons(run, tmp_path, write_lines):
    text = "We greeted {} and drank {} all day.".format
    names = [a + b for a in ("Zor", "Quil", "Vex", "Jum") for b in ("ka", "tho", "pim")]
    records = (
        {"id": name, "text": text(name, name[::-1].title()), "chains": [[[11, 11 + len(name)]]]}
        for name in names
    )
    shutil.copytree(ROOT / "dictionaries" / "people", tmp_path / "own")
    options = "--method persons -o own/persons.json --folds 3 --format csv"
    status, out, _ = run("learn", write_lines(tmp_path / "a.jsonl", *records), *options.split())
    assert (status, rows(out)[1]) == (0, ["24", "50.0", "100.0"])
    relations = kgx.extract_text(text("Blum", "Wozzle"), profile="./own").relations
    assert [r.roles["person"][0].label for r in relations if r.type == "chain"] == ["Blum"]


def test_identity_is_learned_and_scored_on_other_names(run, tmp_path, write_lines):
    topics = WORK, "sings folk ballads with Low Ferry", "designs harbour cranes in Perth"
    cases = [(n, p, k) for n in ("Anna Wexley", "Paul Quarn") for p in range(3) for k in range(3)]
    records = ({"id": f"{n}{p}{k}", "text": f"{n} {topics[p]}, day {k}."} for n, p, k in cases)
    lines = (f"{n},{n}{p}{k},{p}" for n, p, k in cases)
    write_lines(tmp_path / "persons.csv", "name,document,person", *lines)
    options = "--method identity --seeds persons.csv -o identity.json --folds 2 --format csv"
    status, out, _ = run("learn", write_lines(tmp_path / "a.jsonl", *records), *options.split())
    assert status == 0
    assert [row[1:] for row in rows(out)[1:]] == [["9", "100.0", "50.0", "50.0"]] * 2
    assert json.loads((tmp_path / "identity.json").read_text())["kind"] == "kgx-identity"
    assert "name it in the [chains]" in run("learn", "a.jsonl", "--model", "identity.json")[2]


@pytest.mark.parametrize("typed", ["alvarez", "ÁLVAREZ-núñez", "jose alvarez nunez"])
def test_a_name_is_found_as_it_is_typed(typed, people, tmp_path, write_lines):
    write_lines(tmp_path / "a.txt", "Mr. José Álvarez-Núñez met Mrs. Anna Wexley.")
    kgx.build(tmp_path / "a.txt", tmp_path / "graph", profile=people)
    answer = kgx.Graph(tmp_path / "graph").query("people", name=typed)
    assert [row["name"] for row in answer] == ["José Álvarez-Núñez"]
