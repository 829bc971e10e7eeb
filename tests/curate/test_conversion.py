import csv
import random
from pathlib import Path

import pytest
from rdflib import OWL, RDF, RDFS, SKOS, Graph, Literal, URIRef

from kgx import InputError
from kgx.curate import convert
from kgx.lexicon.dictionary import Dictionary
from kgx.lexicon.language import Language

PREFIXES = f"""@prefix : <http://example.org/> . @prefix skos: <{SKOS}> . @prefix owl: <{OWL}> .
@prefix rdfs: <{RDFS}> . @prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
"""
WORDS = [
    "blé",
    "œil",
    "d'or",
    "a;b",
    "2,4-D",
    '"q"',
    "<i>&",
    "=1+1",
    "-x",
    "a/b",
    "50%",
    "c#",
    "麦",
]


@pytest.fixture
def converted(tmp_path, tiny):
    def through(text, name, target="out.txt", **options):
        (tmp_path / name).write_text(text if name[-3:] in ("txt", "csv") else PREFIXES + text)
        done = convert(tmp_path / name, tmp_path / target, profile=tiny, **options)
        return (tmp_path / target).read_text(encoding="utf-8"), done.notes

    return through


def meaning(path):
    concepts = Dictionary.from_files("", [path], Language()).concepts
    return {
        label: (set(c.synonyms), set(c.translations), set(c.children), dict(c.translations[::-1]))
        for label, c in concepts.items()
    }


@pytest.mark.parametrize("seed", range(25))
def test_any_chain_of_formats_gives_the_dictionary_back(seed, tmp_path, tiny):
    chance = random.Random(seed)
    names = (f"{chance.choice(WORDS)} {chance.choice(WORDS)} {n}" for n in range(1000))
    labels = [next(names) for _ in range(chance.randint(1, 12))]
    with (first := tmp_path / "first.txt").open("w", encoding="utf-8", newline="") as file:
        for at, label in enumerate(labels, 1):
            children = [child for child in labels[at:] if chance.random() < 0.3]
            tags = chance.choices(["", "@la", "@de", "@pt-br"], k=chance.randint(0, 4))
            row = [label, "N" if children else "L", *(next(names) + t for t in tags), *children]
            csv.writer(file, delimiter=":").writerow(row)
    path = first
    for suffix in [*chance.sample(["csv", "tsv", "ttl", "rdf", "jsonld", "owl"], 6), "txt"]:
        done = convert(path, path := tmp_path / f"next.{suffix}", profile=tiny)
        assert done == (len(labels), [])
    assert meaning(path) == meaning(first)


def test_a_spreadsheet_runs_no_formula_and_keeps_figures(converted):
    sheet, _ = converted("=cmd:L:007:+x:\n", "in.txt", "out.csv", language="fr")
    assert sheet.startswith("\ufeff# label;")
    assert sheet.splitlines()[1] == "'=cmd;L;'007;'+x"
    assert converted(sheet, "back.csv") == ("=cmd:L:007:+x:\n", [])


def test_a_column_of_notes_is_left_out(converted):
    sheet = "label,mark,synonyms,notes\noat,L,a:b,\nrye,L,,to do: check\n"
    note = "line 2: a colon splits a cell into several names"
    assert converted(sheet, "in.csv") == ("oat:L:a:b:\nrye:L:\n", [note])


def test_skos_xl_and_both_directions_of_the_hierarchy(converted):
    text = """:a skos:narrower :b ; xl:prefLabel [ xl:literalForm "grain"@en ] .
    :b skos:prefLabel "oat", "Hafer"@de . :c skos:broader :a ; skos:prefLabel "rye"@en ."""
    assert converted(text, "in.ttl") == ("grain:N:oat:rye:\noat:L:Hafer@de:\nrye:L:\n", [])


def test_what_cannot_be_held_is_named(converted):
    text = """:a skos:prefLabel "mix 1:2" ; skos:altLabel "oat", "???", "m"@zh-Hant-TW ;
      skos:narrower :b, :c, :d, :elsewhere .
    :b skos:prefLabel "oat" . :c skos:prefLabel "Oat" . :d skos:prefLabel "Reis"@de ."""
    written, notes = converted(text, "in.ttl")
    assert written.splitlines()[0] == "mix 1 2:N:m@zh-hant:oat:Oat (2):Reis:"
    named = ["mix 1:2", "???", "zh-hant-tw", "Oat (2)", "Reis", "elsewhere", "a synonym"]
    assert all(any(words in note for note in notes) for words in named)
    assert len(notes) == len(named)


def test_owl_is_a_class_hierarchy(converted):
    written, _ = converted("grain:N:wild oat:\nwild oat:L:\n", "in.txt", "o.owl", base="urn:x:")
    graph, oat = Graph().parse(data=written, format="xml"), URIRef("urn:x:wild_oat")
    assert (oat, RDF.type, OWL.Class) in graph
    assert (oat, RDFS.subClassOf, URIRef("urn:x:grain")) in graph
    assert graph.value(oat, RDFS.label) == Literal("wild oat", "en")


def test_owl_imports_are_not_followed(converted, tmp_path):
    (other := tmp_path / "other.nt").write_text(f"<urn:x:c> <{RDF.type}> <{OWL.Class}> .\n")
    text = f""": a owl:Ontology ; owl:imports <{other.as_uri()}> . :a a owl:Class ; rdfs:label "a" .
    :b rdfs:label "b" ; rdfs:subClassOf :a, [ a owl:Restriction ] ."""
    written, [note] = converted(text, "in.owl")
    assert written == "a:N:b:\nb:L:\n"
    assert "not followed" in note


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (":a :b", r"in\.ttl:3: not valid Turtle"),
        (":a :b :c .", "no entry"),
        (":a skos:broader :b . :b skos:broader :a .", "contains itself"),
        (":a rdfs:subClassOf :b . :b rdfs:subClassOf :a .", "contains itself"),
    ],
)
def test_a_bad_input_leaves_the_output(converted, tmp_path, text, words):
    (tmp_path / "out.txt").write_text("mine")
    with pytest.raises(InputError, match=words):
        converted(text, "in.ttl")
    assert (tmp_path / "out.txt").read_text() == "mine"


def test_the_command(run):
    Path("a.txt").write_text("oat:L:\n")
    assert run("dict", "convert", "a.txt", "-o", "a.ttl") == (0, "", "a.ttl: 1 concept, 0 notes\n")
    assert run("dict", "convert", "a.txt", "-o", "a.txt")[0] == 2
    assert run("dict", "convert", "a.txt", "-o", "a.xlsx")[0] == 2
    assert run("dict", "convert", "a.ttl", "-o", "a.dic", "--to", "nl")[0] == 0
    assert Path("a.dic").read_text() == "oat:L:\n"


def test_a_workbook_is_refused_with_the_remedy(run, tiny):
    status, _, said = run("dict", "convert", tiny / "crops.txt", "-o", "crops.xlsx")
    assert status == 2
    assert "use .csv" in said
