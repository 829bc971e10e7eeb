"""Damage each reader's file at random. It must give a result or a KgxError, and nothing else.

For a longer run, set KGX_FUZZ to the number of cases a reader.
"""

import os
import random
import re
from contextlib import suppress

import pytest

import kgx
from kgx.errors import KgxError
from kgx.learn import parsing
from kgx.learn.corpus import read_corpus
from kgx.learn.graph import Graph
from kgx.learn.model import Model
from kgx.learn.ontology import Ontology
from kgx.learn.sentences import Entity, Sentence
from kgx.learn.tasks import examples, find_targets
from kgx.read.pdf.hocr import read_hocr
from kgx.read.pdf.picture import Picture
from kgx.read.pdf.tesseract import OcrError
from tests.test_saved_files import READERS, Reader

CASES = int(os.environ.get("KGX_FUZZ", "100"))
PIECES = [
    *"\"'\\#@:;,\t\n\r ()[]{}<>|=*+?-.$%&/\0\x1c\x85\xa0\xad\u0301\u2028\ufeffé²٣İ🌾",
    *("", "0", "-1", "99", "1e999", "nan", "9" * 5000, "null", "true", "[]", "{}", '""', "_"),
    *("\\u0000", "\\ud800", "&#0;", "..", "::", "\\+", "->", "/*", "[" * 2000, "x" * 300),
]
_TOKEN = re.compile(r'"[^"\n]*"|\w+|.', re.DOTALL)


def damaged(text, chance):
    parts = chance.choice([list, _TOKEN.findall, _TOKEN.findall, lambda t: t.splitlines(True)])(
        text
    )
    for _ in range(chance.choice([1, 1, 2, 4])):
        at, piece = chance.randrange(len(parts)), chance.choice(PIECES)
        changes = piece, parts[at] + piece, f'"{piece}"', "", parts[at] * 2, chance.choice(parts)
        parts[at] = chance.choice(changes)
    data = "".join(parts).encode()
    return data[: chance.randrange(len(data) + 1)] if chance.random() < 0.05 else data


def graphs(path):
    sentences = read_corpus([path])
    parsing.parse([sentence for sentence in sentences if not sentence.tokens], "none")
    for target in find_targets(sentences, Ontology(), False):
        for example in examples(target, sentences):
            Graph(example.candidate, "en", True)


def verdicts(path):
    entities = [Entity(0, 3, "enemy", "a"), Entity(10, 13, "pest", "b")]
    parsing.parse([sentence := Sentence("", "", "Abc dévor Def.", entities)], "none")
    for part in Model.load(path).parts:
        part.predict(list(part.target.candidates(sentence)))


PROFILE = """name = "farm"
grammars = ["g.txt"]
ignore = "p.txt"
[language]
code = "fr"
endings = [["s", ""]]
ordinary = "mais"
[types]
crop = { dictionary = "c.txt", tag = "p" }
pest = { dictionary = ["p.txt"], columns = { label = 1, names = "3..*", marked = true } }
stage = { pattern = "stage" }
[structure]
subjects = "crop"
topics = ["pest"]
[relations.crop-pest]
roles = { crop = "crop", agent = "pest" }
details = { stage = "stage" }
[relations.near]
roles = { a = "crop", b = "pest" }
method = "window"
left = 2
"""
FILES = {
    "profile.toml": PROFILE,
    "c.txt": READERS["n/l"].text,
    "p.txt": "limace:L:loche:\n",
    "g.txt": READERS["grammar"].text,
}


def extraction(path):
    for name, text in FILES.items():
        if not path.with_name(name).exists():
            path.with_name(name).write_text(text, encoding="utf-8")
    kgx.extract_text("Blé\n\nÉpi 1 cm : début de limaces sur blé.", profile=path.parent)


def hocr(path):
    with suppress(OcrError):
        read_hocr(path.read_bytes(), Picture(bytes(range(200)) * 100, 200, 100, 4))


HOCR = """<html><body><p><span title="bbox 10 10 190 40; baseline 0.01 -4; x_size 24">
<span title="bbox 10 10 80 36; x_wconf 95">Colza</span>
<span title="bbox 95 10 190 40; x_wconf 40">jaune</span></span></p></body></html>"""

TARGETS = READERS | {
    **{kind: READERS[kind]._replace(read=graphs) for kind in ("conll", "ppi", "sentences")},
    **{f"{name} in use": Reader(name, extraction, text) for name, text in FILES.items()},
    "rules": READERS["rules"]._replace(read=verdicts),
    "hocr": Reader("a.hocr", hocr, HOCR),
}


@pytest.mark.parametrize("kind", TARGETS)
def test_a_damaged_file_is_read_or_refused(tmp_path, kind):
    name, read, text, _ = TARGETS[kind]
    chance, path = random.Random(kind), tmp_path / name
    path.write_bytes(text.encode())
    read(path)
    for _ in range(CASES):
        path.write_bytes(data := damaged(text, chance))
        try:
            read(path)
        except KgxError as error:
            assert str(error)
        except Exception as error:
            raise AssertionError(data) from error
