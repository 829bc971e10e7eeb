"""Rules with no parser, as a profile applies them."""

import subprocess
import sys
from pathlib import Path

import pytest

from kgx.learn import parsing
from kgx.learn.model import Model
from kgx.learn.sentences import Entity, Sentence

PEOPLE = Path(__file__).parents[2] / "dictionaries" / "people" / "relations.pl"
HEADER = ":- format(1). :- relation(eats, directed, 0.5). :- joins(eats, enemy, pest).\n"


def marked(text):
    """Each person stands between bars."""
    parts, entities, at = text.split("|"), [], 0
    for number, part in enumerate(parts):
        entities += [Entity(at, at + len(part), "person", part)] * (number % 2)
        at += len(part)
    parsing.parse([sentence := Sentence("", "", "".join(parts), entities)], "none")
    return sentence


def test_rules_apply_without_the_extra(example):
    (example / "rules.pl").write_text(HEADER + "eats(A, B) :- between(A, B, T), stem(T, feed).")
    code = (
        "import sys; sys.modules.update(dict.fromkeys(['spacy', 'numba', 'sklearn'])); import kgx;"
        "kgx.load_model('rules.pl');"
        "print(len(kgx.extract_text('Earwigs feed on aphids.', profile='.').relations))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=example, text=True) == "1\n"


def test_a_file_is_parsed_once_until_it_changes(tmp_path):
    (path := tmp_path / "rules.pl").write_text(HEADER)
    assert (model := Model.load(path)) is Model.load(path)
    path.write_text(HEADER.replace("0.5", "0.6"))
    assert Model.load(path) is not model


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("eats(A, B) :- between(A, B, T), stem(T, feed).", True),
        ("eats(A, B) :- between(A, B, T), stem(T, hunt).", False),
        (r"eats(A, B) :- between(A, B, T), \+ stem(T, hunt).", True),
        ("0.4 :: eats(A, B) :- between(A, B, T), stem(T, feed).", False),
        ("w(feed, k). is(T, K) :- stem(T, S), w(S, K). eats(A, B) :- is(T, k).", True),
        ("w(hunt, k). is(T, K) :- stem(T, S), w(S, K). eats(A, B) :- is(T, k).", False),
        ("is(T, k) :- is_a(T, pest). eats(A, B) :- is(B, k).", True),
    ],
)
def test_a_sentence_is_skipped_only_if_no_rule_could_decide(tmp_path, rules, expected):
    (path := tmp_path / "rules.pl").write_text(HEADER + rules)
    assert Model.load(path).parts[0].may_hold(marked("|Bats| feed on |moths|.")) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("In 1990 |she| married |Odo|, the son of |Ulf|.", {"spouse she Odo", "parent Odo Ulf"}),
        ("|Ulf| came with |his| younger sister, |Ada|.", {"sibling his Ada"}),
        ("|Ada|’s mother was |Isa|.", {"parent Ada Isa"}),
        ("|Ada| worked with |Isa| for years.", {"colleague Ada Isa"}),
        ("|His| brother married |Ada|.", set()),
        ("|Ulf| married |Odo|'s daughter.", set()),
        ("|Ulf| is the brother-in-law of |Odo|.", set()),
        ("|Ulf| never married |Ada|.", set()),
    ],
)
def test_the_shipped_ties_between_people(text, expected):
    sentence, found = marked(text), set()
    for part in Model.load(PEOPLE).parts:
        pairs = list(part.target.candidates(sentence)) * part.may_hold(sentence)
        held = (c for c, verdict in zip(pairs, part.predict(pairs), strict=True) if verdict.holds)
        found |= {f"{part.target.name} {c.first.id} {c.second.id}" for c in held}
    assert found == expected
