import gzip
import json

import pytest

import kgx
from kgx.learn import parsing
from kgx.learn.corpus import read_corpus
from kgx.learn.folds import assign
from kgx.learn.graph import Graph
from kgx.learn.ontology import Ontology
from kgx.learn.sentences import Candidate, Entity, Sentence
from kgx.learn.tasks import examples, find_targets

XML = """<corpus>
<document id="d0"><sentence id="s0" text="Abc binds Def and Ghi.">
<entity id="e0" charOffset="0-2" type="agent"/>
<entity id="e1" charOffset="10-12" type="target"/>
<entity id="e2" charOffset="18-20" type="target"/>
<pair id="p0" e1="e1" e2="e0" interaction="True"/>
<pair id="p1" e1="e0" e2="e2" interaction="True"/>
<pair id="p2" e1="e1" e2="e2" interaction="False"/>
<sentenceanalyses><parses><parse tokenizer="t">
<dependency t1="t2" t2="t1" type="nsubj"/><dependency t1="t2" t2="t3" type="dobj"/>
<dependency t1="t3" t2="t5" type="conj_and"/>
</parse></parses><tokenizations><tokenization tokenizer="t">
<token id="t1" charOffset="0-2" POS="NN"/><token id="t2" charOffset="4-8" POS="VBZ"/>
<token id="t3" charOffset="10-12" POS="NN"/><token id="t4" charOffset="14-16" POS="CC"/>
<token id="t5" charOffset="18-20" POS="NN"/>
</tokenization></tokenizations></sentenceanalyses>
</sentence></document></corpus>
"""
CONLL = """#doc 1
0\tAna\tB-Peop\t['N']\t[0]
1\tRuiz\tI-Peop\t['Live_In', 'Work_For']\t[3, 5]
2\tof\tO\t['N']\t[2]
3\tLéon\tB-Loc\t['N']\t[3]
4\t,\tO\t['N']\t[4]
5\tAcme\tB-Org\t['N']\t[5]
"""
LINE = {
    "text": "Ana lives in Léon.",
    "entities": [{"type": "p", "text": "Ana"}, {"type": "l", "id": 2, "start": 13, "end": 17}],
    "relations": [{"type": "in", "first": "Ana", "second": 2}],
}
JSONL = "\n" + json.dumps(LINE, ensure_ascii=False) + "\n"


def read(tmp_path, text, name="corpus"):
    (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_corpus([tmp_path / name])


def links(sentence):
    def words(entity):
        return sentence.text[entity.start : entity.end]

    return [(link.type, words(link.first), words(link.second)) for link in sentence.links]


def test_the_three_forms(tmp_path):
    assert links(*read(tmp_path, CONLL)) == [
        ("Live_In", "Ana Ruiz", "Léon"),
        ("Work_For", "Ana Ruiz", "Acme"),
    ]
    assert links(*read(tmp_path, JSONL)) == [("in", "Ana", "Léon")]
    assert links(*read(tmp_path, gzip.compress(XML.encode()), "a.XML.GZ"))[0] == (
        "interaction",
        "Def",
        "Abc",
    )


def test_a_type_is_one_however_it_is_typed(tmp_path):
    sentences = read(tmp_path, JSONL + JSONL.replace('"p"', '" P"').replace('"in"', '"In."'))
    (target,) = find_targets(sentences, Ontology(), False)
    assert (target.name, target.signatures) == ("in", (("p", "l"),))


def test_neither_the_types_nor_the_order_of_a_ppi_pair_give_its_label_away(tmp_path):
    sentences = read(tmp_path, XML)
    (target,) = find_targets(sentences, Ontology(), False)
    assert target.signatures == (("entity", "entity"),)
    found = [(e.id, e.candidate.first.id, e.true) for e in examples(target, sentences)]
    assert found == [("p0", "e0", True), ("p1", "e0", True), ("p2", "e1", False)]


def test_spaces_may_stand_for_tabs(tmp_path):
    assert links(*read(tmp_path, CONLL.replace("\t", "  "))) == links(*read(tmp_path, CONLL))


@pytest.mark.parametrize(
    ("text", "old", "new", "line", "cause"),
    [
        (XML, '"10-12" type', '"10" type', 4, 'write it as "10-14"'),
        (XML, '"18-20" type', '"18-99" type', 2, '"e2" covers no word'),
        (XML, '"0-2" type', '"4-6" text="Abc" type', 3, 'charOffset gives "bin"'),
        (XML, 'e2="e0"', 'e2="e9"', 6, 'names "e9"'),
        (XML, '"False"', '"maybe"', 8, 'write "True" or "False"'),
        (XML, 't2="t5"', "", 11, 'has no "t2"'),
        (XML, "</parses>", "", 16, "mismatch"),
        (XML, 'e1="e0" e2="e2"', 'e1="e0" e2="e0"', None, "self-interactions, on line 7"),
        (CONLL, "[3, 5]", "[3, 0]", 2, "to itself"),
        (JSONL, '"second": 2', '"second": "Ana"', 2, "to itself"),
        (CONLL, "[3, 5]", "[3]", 3, "one head for each"),
        (CONLL, "[3, 5]", "[3, 4]", 3, "must join two entities"),
        (CONLL, "2\tof", "7\tof", 4, "expected the index 2"),
        (CONLL, "B-Loc", "Loc", 5, "expected an index"),
        (JSONL, '"Ana"}', '"Ann"}', 2, 'has "Ann" 0 times'),
        (JSONL, '"second": 2', '"second": 3', 2, 'unknown entity "3"'),
        (JSONL, '"relations"', '"relation"', 2, "missing required field `relations`"),
        (JSONL, "}]}", "}]", 2, "truncated"),
    ],
)
def test_a_fault_gets_its_line_and_cause(tmp_path, text, old, new, line, cause):
    with pytest.raises(kgx.InputError) as fault:
        read(tmp_path, text.replace(old, new))
    assert (fault.value.line, cause in fault.value.cause) == (line, True), fault.value


def path(sentence, first, second, reduced=True):
    graph = Graph(
        Candidate(sentence, *(sentence.entities[n] for n in (first, second))), "en", reduced
    )
    return [(step.arc, graph.nodes[step.node].stem) for step in graph.path]


def test_reduction_lets_a_conjunct_stand_for_its_head(tmp_path):
    (sentence,) = read(tmp_path, XML)
    assert path(sentence, 0, 2) == [("nsubj", "bind"), ("dobj", "<entity>")]
    assert len(path(sentence, 0, 2, reduced=False)) == 3


def test_spacys_arcs_are_collapsed_and_tokens_stop_at_entities(english):
    text = "The young ladybirds feed on aphids/thrips."
    sentence = Sentence(
        "", "", text, [Entity(10, 19, "a", "1"), Entity(28, 41, "b", "2"), Entity(28, 34, "b", "3")]
    )
    parsing.parse([sentence], english)
    assert path(sentence, 0, 1) == [("nsubj", "feed"), ("prep_on", "<b>")]
    assert (28, 34) in [token[:2] for token in sentence.tokens]
    assert path(sentence, 1, 2)


def test_folds_keep_documents_whole(tmp_path):
    documents = [f"d {n // 3}" for n in range(30)]
    assert sorted(assign(documents, 5).values()) == sorted([0, 1, 2, 3, 4] * 2)
    (tmp_path / "f.csv").write_text(
        "document;fold\n" + "".join(f'"d {n}";{n % 2}\n' for n in range(9))
    )
    assert assign(documents[:9], tmp_path / "f.csv") == {"d 0": 0, "d 1": 1, "d 2": 0}
    with pytest.raises(kgx.InputError, match='no fold for the document "d 9"'):
        assign(documents, tmp_path / "f.csv")
    (tmp_path / "f.csv").write_text("d 0  1\nd 1 2\n")
    assert assign(documents[:6], tmp_path / "f.csv") == {"d 0": 1, "d 1": 2}
