"""Every reader, given its file as Windows, a spreadsheet and hand typing produce it.

The result is that of the clean file, or else `REFUSED` has the cause that the message names.
"""

import csv
import io
import json
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import pytest

from kgx.curate import check, convert
from kgx.errors import InputError, KgxError, ProfileError
from kgx.explore.looks import read_looks
from kgx.learn.corpus import read_corpus
from kgx.learn.corpus.texts import read_texts
from kgx.learn.folds import assign
from kgx.learn.model import Model
from kgx.learn.rules import text as rules
from kgx.lexicon.dictionary import Dictionary
from kgx.lexicon.grammar import read_grammar
from kgx.link import dump
from kgx.profile import Manifest
from kgx.profile.mappings import read_mappings
from kgx.read import find, read, why_skipped
from kgx.read.table import read_table
from kgx.review.labels import read_labels
from kgx.store.questions import Question
from tests.learn.test_corpus import CONLL, JSONL, XML


@cache
def shipped():
    return Manifest.find("plant-health")


def documents(path):
    found = list(read(path))
    for error in (item for item in found if isinstance(item, InputError)):
        raise error
    return [(d.text.split(), d.date, [mark.kind for mark in d.marks]) for d in found]


def dictionary(path):
    return list(Dictionary.from_files("crop", [path], shipped().language).concepts.values())


def converted(path):
    convert(path, path.with_name("out.txt"))
    return path.with_name("out.txt").read_text("utf-8")


def grammar(path):
    return {name: [rule[:3] for rule in own] for name, own in read_grammar([path], []).items()}


def ini(path):
    for name in "p.txt", "b.txt":
        path.with_name(name).write_text(f"{name[0]}x:L:\n")
    settings = Manifest.find(path).settings
    return {name: kind.tag for name, kind in settings.types.items()}, settings.relations


def looks(path):
    return read_looks(Manifest("", path.with_name("profile.toml"), shipped().settings))


def labels(path):
    return read_labels(path, shipped().settings)


def corpus(path):
    return [(s.text, s.entities, s.links, s.tokens, s.arcs) for s in read_corpus([path])]


def seeds(path):
    columns = "name", "attribute", "value"
    return [[row[name] for name in columns] for _, row in read_table(path, columns)]


def mappings(path):
    found = read_mappings(path, faults := [])
    if faults:
        raise ProfileError(faults)
    return [mapping._replace(line=0) for mapping in found.mappings]


def question(path):
    found = Question.from_file(path)
    filters = {name: (kind, about.strip()) for name, (kind, about) in found.filters.items()}
    return filters, found.bind({"crop": []}).split()


def model(path):
    return rules.write(Model.load(path).parts)


class Reader(NamedTuple):
    name: str
    read: Callable
    text: str
    separator: str = ""
    """Between its cells, if a spreadsheet can edit it."""


READERS = {
    "text": Reader("a.txt", documents, "Blé\n\nL’oïdium coûte 5 € par cœur.\n"),
    "html": Reader(
        "a.html",
        documents,
        "<html><head><title>Avis</title></head>\n<body><h1>Blé</h1>\n"
        "<p>L’<b>oïdium</b><br>progresse.</p><ul><li>un</li></ul><pre>a\nb</pre>\n"
        '<table><caption>T</caption><tr><th colspan="2">c</th></tr>\n'
        "<tr><td>été</td><td>2</td></tr></table></body></html>\n",
    ),
    "xml": Reader(
        "a.xml",
        documents,
        '<?xml version="1.0" encoding="UTF-8"?>\n<d><div><title>Blé</title>\n'
        "<p>L’<hi>oïdium</hi><lb/>&amp; <![CDATA[c]]></p></div>\n"
        "<row><cell>été</cell><cell>2</cell></row></d>\n",
    ),
    "jsonl": Reader(
        "a.jsonl",
        documents,
        '{"id": "é", "text": "Blé", "date": "2019-05-14"}\n'
        '{"id": 2, "text": "Zoé a ri", "chains": [[[0, 3]]]}\n',
    ),
    "n/l": Reader(
        "a.txt", dictionary, "céréale:N:grain:blé:\nblé:L:Triticum@la:blé, dur:\norge:L:\n", ":"
    ),
    "list": Reader("a.txt", dictionary, "blé:froment:\norge:\nmaïs:\n", ":"),
    "sheet": Reader(
        "a.csv",
        dictionary,
        "label\tmark\tsynonyms\t\tnotes\ncéréale\tN\tgrain\tblé\tà voir\nblé\tL\tfroment\n",
        "\t",
    ),
    "converted sheet": Reader(
        "a.csv", converted, "# label;mark;synonyms\ncéréale;N;blé\nblé;L;blés;wheat@en\n", ";"
    ),
    "skos": Reader(
        "a.rdf",
        converted,
        '<?xml version="1.0" encoding="ISO-8859-1"?>\n'
        '<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#"\n'
        ' xmlns="http://www.w3.org/2004/02/skos/core#">\n'
        '<Concept r:about="#a"><prefLabel xml:lang="fr">blé</prefLabel></Concept></r:RDF>\n',
    ),
    "thesaurus": Reader(
        "a.ttl",
        lambda path: list(dump.statements(path)),
        '@prefix s: <http://www.w3.org/2004/02/skos/core#> .\n<urn:a> s:prefLabel "blé"@fr .\n',
    ),
    "grammar": Reader(
        "a.txt",
        grammar,
        '# Stages\nday = 1..31 | "1er"\nstage = (épi | <word>{1,2})? [<day>+ cm] -> early\n'
        "stage = début <any>*\n  | fin\n",
    ),
    "profile": Reader(
        "profile.toml",
        lambda path: Manifest.find(path).settings,
        'name = "farm"\n\n[language]\ncode = "fr"\nendings = [["és", "é"]]\n\n'
        '[types]\ncrop = { dictionary = "blés.txt" }\n',
    ),
    "explorer": Reader("explorer.toml", looks, 'credit = "é"\n[labels.fr]\ncrop = "céréale"\n'),
    "ini": Reader(
        "ini.json",
        ini,
        json.dumps(
            {
                "dico": [
                    {"tag": "p", "file": "C:\\Données\\p.txt", "node": "true", "col_val": "3..*"},
                    {"tag": "b", "file": "b.txt", "col_key": "1", "get": "all"},
                ],
                "unitex": {"result": [{"tag": "d", "tag_unitex": "DAT"}]},
                "relation": {"type": "1", "left": "2", "root": "p", "link": ["p:b"]},
            },
            ensure_ascii=False,
            indent=1,
        ),
    ),
    "x.ent labels": Reader(
        "a.txt",
        labels,
        "été:p:$:blé:orge, d'hiver:\nété:d:$:25.03.2010:\nété:p:b:$$:blé:limace:1\n",
        "\t",
    ),
    "json labels": Reader(
        "a.jsonl",
        labels,
        '{"id": "été", "reports": [{"crop": ["blé"], "agent": "limace", "status": "absent"}]}\n'
        '{"id": "b", "date": "2010-03-25", "mentions": [{"type": "crop", "label": "maïs"}]}\n',
    ),
    "conll": Reader("a.txt", corpus, CONLL, "\t"),
    "ppi": Reader("a.xml", corpus, XML.replace("Ghi", "Ghé")),
    "sentences": Reader("a.jsonl", corpus, JSONL.lstrip()),
    "tokens": Reader(
        "a.json", corpus, '{"sentences": [["Léon", "."], ["A"]], "ner": [[[0, 0, "l"]], []]}\n'
    ),
    "texts": Reader(
        "a.jsonl",
        lambda path: read_texts([path]),
        '{"id": 1, "text": "été", "label": "yes"}\n{"id": 2, "text": "b", "label": 0}\n',
    ),
    "folds": Reader(
        "a.tsv", lambda path: assign(["été 1", "b, c"], path), "été 1\t1\nb, c\t2\n", "\t"
    ),
    "seeds": Reader(
        "a.csv", seeds, 'name,attribute,value\nZoé Roy,birth-date,"May 5, 1920"\nAl,spouse,\n', ","
    ),
    "mappings": Reader(
        "a.tsv",
        mappings,
        "#curie_map:\n#  crop: http://x.org/crop/\n# a, b; c\n"
        "subject_id\tsubject_label\tpredicate_id\tobject_id\tstatus\n"
        "crop:ble\tblé\tskos:exactMatch\thttp://y.org/1\t\n"
        "crop:orge\torge\tskos:broadMatch\thttp://y.org/2\treview\n",
        "\t",
    ),
    "question": Reader(
        "a.rq",
        question,
        "# Où ?\n# --crop (crop) Une céréale.\n"
        "SELECT * {\n?r :crop ?c . #[crop] VALUES ?c { $crop }\n}\n",
    ),
    "rules": Reader(
        "a.pl",
        model,
        ":- format(1).\n:- begin(model).\n:- reading(fr, none, reduced).\nverb('dévor').\n"
        ":- relation(eats, directed, 0.5).\n:- joins(eats, enemy, pest).\n:- theory(eats, 1).\n"
        "% é\n0.8 :: eats(A, B) :- between(A, B, T), stem(T, S), verb(S), \\+ follows(A, B).\n"
        ":- theory(eats, 2).\neats(A, B) :- length(A, N), N >= 4, precedes(A, B).\n"
        ":- end(model).\n",
    ),
}

TYPED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "cp1252": lambda text: text.encode("cp1252"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "stray spaces": lambda text: (" " + text.replace("\n", " \t\n")).encode(),
    "blank rows": lambda text: ("\n" + text.replace("\n", "\n\n \n")).encode(),
    "no last line end": lambda text: text.rstrip("\n").encode(),
}


def sheet(rows, separator, quoting=csv.QUOTE_MINIMAL, encoding="utf-8-sig"):
    """Every row is as wide as the widest, and an empty column has been used."""
    width, output = max(map(len, rows)) + 1, io.StringIO()
    writer = csv.writer(output, delimiter=separator, quoting=quoting)
    writer.writerows(row + [""] * (width - len(row)) for row in rows)
    return output.getvalue().encode(encoding)


SHEETS = {
    "commas": lambda rows: sheet(rows, ","),
    "semicolons": lambda rows: sheet(rows, ";", encoding="cp1252"),
    "unicode text": lambda rows: sheet(rows, "\t", encoding="utf-16"),
    "all quoted": lambda rows: sheet(rows, ",", csv.QUOTE_ALL),
    "empty rows": lambda rows: sheet([[], rows[0], [], *rows[1:], []], ";"),
    "padded cells": lambda rows: sheet([[f" {cell}\xa0" for cell in row] for row in rows], ";"),
    "title": lambda rows: sheet([["Relevé 2024"], [], *rows], ";"),
}

REFUSED = {
    ("thesaurus", "cp1252"): "save it as UTF-8",
    ("thesaurus", "utf-16"): "save it as UTF-8",
    ("n/l", "title"): "or # before a title",
    ("x.ent labels", "title"): "not an x.ent label",
    **{("conll", form): "with tabs between" for form in SHEETS if form != "unicode text"},
}
UNKNOWABLE = {("list", "title")}
"""In a list with no marks and no header, a title is an entry like any other."""

CASES = [
    (kind, form)
    for kind, reader in READERS.items()
    for form in (*TYPED, "path", *(SHEETS if reader.separator else ()))
    if (kind, form) not in UNKNOWABLE
]


def result(reader, folder, data, name=None):
    folder.mkdir(exist_ok=True)
    (path := folder / (name or reader.name)).write_bytes(data)
    return reader.read(path)


def saved(reader, form):
    if form in SHEETS:
        return SHEETS[form](list(csv.reader(io.StringIO(reader.text), delimiter=reader.separator)))
    return TYPED.get(form, str.encode)(reader.text)


@pytest.mark.parametrize(("kind", "form"), CASES)
def test_the_clean_result_or_the_cause(tmp_path, kind, form):
    reader = READERS[kind]
    clean = result(reader, tmp_path / "clean", reader.text.encode())
    assert clean
    name = f"Été 2024.{reader.name.upper()}" if form == "path" and kind != "explorer" else None
    arguments = reader, tmp_path / "Mes données (2)", saved(reader, form), name
    if cause := REFUSED.get((kind, form)):
        with pytest.raises(KgxError, match=cause):
            result(*arguments)
    else:
        assert result(*arguments) == clean


STRAYS = [
    *(".DS_Store", "Thumbs.db", "Desktop.ini", "~$a.docx", "._a.txt", "a.txt~", ".a.txt.swp"),
    *("__MACOSX/a.txt", ".git/a.txt", "a.txt:Zone.Identifier"),
]


def test_stray_files_in_a_folder_are_passed_over(tmp_path):
    for name in STRAYS:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(b"\0\5\x16\7\0\2\xff\0")
    (path := tmp_path / "Blé d'été.TXT").write_text("wheat:L:\n")
    assert (find([tmp_path]), why_skipped(path), check(tmp_path)) == ([path], None, [])
