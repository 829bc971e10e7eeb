import random
from pathlib import Path

import numpy as np
import owlready2
import pytest

import kgx
from kgx.learn.rules import prolog, search, text
from kgx.learn.rules.background import Background, Mode
from kgx.learn.rules.facts import WORDS
from kgx.learn.rules.prolog import Clause, Goal, Var
from kgx.learn.rules.solve import Index, Query
from kgx.learn.rules.table import Table

MODES = [
    Mode(None, "arc", ("#type", "+token", "-token")),
    Mode(None, "arc", ("#type", "-token", "+token")),
    Mode(None, "colour", ("+token", "#colour")),
]
NAMES = [Var(f"V{n}") for n in range(32)]
HEADER = ":- format(1).\n:- relation(eats, directed, 0.5).\n:- joins(eats, enemy, pest).\n"


def random_facts(chance):
    nodes = WORDS[:7]
    arcs = {(chance.choice("xy"), *chance.sample(nodes, 2)): None for _ in range(16)}
    return {"arc": list(arcs), "colour": [(node, chance.choice("rg")) for node in nodes]}


def proves(table, literals, facts):
    body = (table.predicates[p].goal(NAMES[x], NAMES[y], NAMES) for p, x, y, _ in literals)
    head = Goal("h", tuple(NAMES[:2]))
    return bool(
        Query(Clause(head, tuple(body)), head, True).solutions(Index(facts), tuple(WORDS[:2]))
    )


def test_the_bit_sets_and_the_prover_agree_on_clauses_with_cycles():
    chance, draws, covered = random.Random(0), np.random.default_rng(0), 0
    examples = [random_facts(chance) for _ in range(40)]
    table = Table(iter(examples), MODES, 1)
    bits, everyone = (table.nodes, table.rows, table.targets), np.arange(40)
    for seed in range(40):
        clause, met = table.bottom(seed, 2, 3, draws), [seed]
        for other in chance.sample(range(40), 3):
            clause = search.generalised(clause, 2, bits, other)
            found = search.covered(clause, 2, bits, everyone)
            assert found[[*met, other]].all()
            assert found.tolist() == [proves(table, clause, facts) for facts in examples]
            met.append(other)
            covered += found.sum()
    assert 40 * 9 < covered < 40 * 60


def test_a_clause_with_shared_variables_is_recovered():
    chance, draws = random.Random(1), np.random.default_rng(0)
    examples = [random_facts(chance) for _ in range(300)]
    (clause,) = prolog.read("h(A, B) :- arc(x, C, A), arc(y, C, B).", Path())
    query = Query(clause, clause.head, True)
    truths = np.array([bool(query.solutions(Index(f), tuple(WORDS[:2]))) for f in examples])
    table, yes, no = (
        Table(iter(examples), MODES, 1),
        np.flatnonzero(truths),
        np.flatnonzero(~truths),
    )
    bits, found = (table.nodes, table.rows, table.targets), []
    for seed in yes[:5]:
        bottom, others = table.bottom(seed, 2, 2, draws), draws.choice(yes, (6, 6))
        general = search.best_generalisation(bottom, 2, bits, yes, no, 1.0, others, 2, 3)
        found.append(search.reduced(general, 2, bits, yes, no, 1.0))
    best = min(found, key=len)
    assert len(best) == 2
    assert (search.covered(best, 2, bits, np.arange(300)) == truths).all()


def test_any_constant_is_written_and_read_back():
    chance = random.Random(0)
    for _ in range(300):
        word = "".join(chance.choices("aZ_1 '\\%.,()\né:-/*", k=chance.randint(0, 5)))
        body = Goal("p", (Var("A"), word, -3, 0.5)), Goal("\\=", (word, Var("B")), True)
        clause = Clause(Goal(word, (Var("A"),)), body, 1, 1)
        assert prolog.read(prolog.clause_text(clause), Path()) == [clause]


def score(tmp_path, sentences, rules):
    (tmp_path / "rules.pl").write_text(HEADER + rules)
    return kgx.score_model(kgx.load_model(tmp_path / "rules.pl"), sentences).rows[0][3:5]


def test_a_person_can_write_rules(tmp_path, sentences):
    rule = "eats(A, B) :- between(A, B, T), verb(T)"
    verbs = "verb(T) :- stem(T, S), hunts(S), length(T, N), N >= 4.\n"
    lists = "hunts(feed). hunts(prey). hunts(attack). hunts(eaten).\n"
    denial = "denied(A, B) :- between(A, B, T), lemma(T, not).\n"
    loose = score(tmp_path, sentences, f"{lists}{verbs}{rule}.")
    strict = score(tmp_path, sentences, f"{lists}{verbs}{denial}{rule}, \\+ denied(A, B).")
    assert loose[1] == strict[1] == 100
    assert loose[0] < strict[0]
    assert score(tmp_path, sentences, f"{lists}{verbs}0.4 :: {rule}.") == (0, 0)


def test_a_written_file_cannot_be_cut_and_an_added_rule_counts_in_every_theory():
    theories = "".join(f":- theory(eats, {n}).\neats(A, B) :- within(A, B, {n}).\n" for n in (2, 4))
    written = text.write(text.read(HEADER + theories, Path()))
    (committee,) = text.read(f"{written}eats(A, B) :- follows(A, B).", Path())
    assert list(map(len, [committee.shared, *committee.theories])) == [1, 1, 1]
    lines = written.partition(":- end(")[0].splitlines()
    for kept in range(len(lines) + 1):
        with pytest.raises(kgx.InputError, match=r"cut short|not a model"):
            text.read("\n".join(lines[:kept]), Path())


@pytest.mark.parametrize(
    ("rules", "line", "cause"),
    [
        ("eats(A, B) :- stem(A, x)\neats(A, B).", 5, 'expected "," or the final "."'),
        ("\n\neats(A, B) :- stemm(A, x).", 6, 'did you mean "stem"'),
        ("eats(A, B) :- stem(A).", 4, '"stem" takes 2 arguments'),
        ("eats(A, A).", 4, "2 different variables"),
        ("eats(A, B) :- \\+ stem(T, x).", 4, "T has no value"),
        ("eats(A, B) :- N < 3.", 4, "N has no value"),
        ('eats(A, B) :- stem(A, "x").', 4, "single quotes"),
        ("2 :: eats(A, B).", 4, "a confidence from 0 to 1"),
        ("p(T) :- stem(T, x).\np(T) :- p(T).", 5, "used above"),
        ("eat(A, B) :- precedes(A, B).", 4, 'did you mean "eats"'),
        ("eats(A, B) :- within(A, B, 3).", 4, "takes one of 0, 2, 4"),
        ("eats(A, B) :- is_a(A, 'Enemy').", 4, "write the class as enemy"),
        (":- shell(ls).", 4, "expected one of"),
        (":- begin(model).\n:- theory(eats, 1).\neats(A, B).", None, "cut short"),
        (":- format(2).", None, "upgrade kgx"),
    ],
)
def test_a_faulty_rule_gets_its_line_and_cause(tmp_path, sentences, rules, line, cause):
    with pytest.raises(kgx.InputError) as fault:
        score(tmp_path, sentences, rules)
    assert (fault.value.line, cause in fault.value.cause) == (line, True), fault.value


def test_a_damaged_rule_file_is_applied_or_refused(tmp_path, write_lines, sentences):
    corpus = write_lines(tmp_path / "a.jsonl", sentences.read_text().split("\n")[0])
    rules = "p(T, N) :- length(T, N), N > 2.\n"
    rules += "0.9 :: eats(A, B) :- between(A, B, T), p(T, _), \\+ stem(T, x).\n"
    chance, applied = random.Random(0), 0
    for _ in range(400):
        at = chance.randrange(len(rules))
        damaged = (
            rules[:at] + chance.choice(["", "_", "A", "T", "x", "1", ",", "'"]) + rules[at + 1 :]
        )
        try:
            applied += bool(score(tmp_path, corpus, damaged))
        except kgx.InputError:
            continue
    assert applied > 20


def test_a_wrong_mode_is_refused():
    for mode in "modeb(1, stem(-token, #s))", "modeb(1, mine(+token))", "modeb(1, stem(+token))":
        with pytest.raises(kgx.InputError):
            Background(prolog.read(f":- {mode}.", Path("b.pl")), Path("b.pl"))


ONTOLOGY = """@prefix : <urn:x#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:Beetle rdfs:subClassOf :Insect . :Wasp rdfs:subClassOf :Insect . :Fly rdfs:subClassOf :Insect .
:Insect rdfs:subClassOf :Animal . :Bird rdfs:subClassOf :Animal . :Toad rdfs:subClassOf :Animal .
:livesOn rdfs:domain :Animal ; rdfs:range :Plant . :Tree rdfs:subClassOf :Plant ."""


def lines(kinds, words="and"):
    for number, (kind, true) in enumerate(kinds * 4):
        entities = [{"type": kind, "text": "X"}, {"type": "tree", "text": "Y"}]
        relations = [{"type": "lives-on", "first": "X", "second": "Y"}] * true
        yield {
            "text": f"X {words} Y",
            "document": number,
            "entities": entities,
            "relations": relations,
        }


def test_an_ontology_generalises_rules_and_limits_candidates(tmp_path, write_lines):
    (tmp_path / "o.ttl").write_text(ONTOLOGY)
    seen = [("beetle", True), ("wasp", True), ("bird", False), ("stone", False), ("fly", True)]
    train = write_lines(tmp_path / "a.jsonl", *lines(seen))
    learner = kgx.learner(
        train, method="rules", parser="none", ensemble=1, ontology=tmp_path / "o.ttl"
    )
    assert "16 candidates" in learner.summary
    learner.train().save(tmp_path / "rules.pl")
    text = (tmp_path / "rules.pl").read_text()
    assert (
        "12, of which 12 true: precision 1.00\n0.93 :: 'lives-on'(A, B) :- is_a(A, insect)." in text
    )
    assert "stone" not in text
    assert kgx.score_model(kgx.load_model(tmp_path / "rules.pl"), train).rows[0][5] == 100


def test_a_users_predicate_is_learned_from_and_kept(tmp_path, write_lines):
    words = ["ab", "cde", "fghi", "jklmno", "pqrstuvw", "xyzabcdef", "ghijklmnop"]
    records = [{**next(lines([("fly", len(w) > 5)], w)), "document": w} for w in words]
    (tmp_path / "b.pl").write_text(":- modeb(1, long(+token)).\nlong(T) :- length(T, N), N > 5.")
    options = {"method": "rules", "parser": "none", "ensemble": 1, "background": tmp_path / "b.pl"}
    kgx.learner(write_lines(tmp_path / "a.jsonl", *records), **options).train().save(
        tmp_path / "r.pl"
    )
    assert "long(C)" in (tmp_path / "r.pl").read_text()
    assert (
        kgx.score_model(kgx.load_model(tmp_path / "r.pl"), tmp_path / "a.jsonl").rows[0][5] == 100
    )


def test_classes_are_learned_without_seeing_the_types(tmp_path, write_lines):
    def line(number, kind):
        text = f"{'Dr' if kind == 'person' else 'in'} N{number} today"
        return {"text": text, "entities": [{"type": kind, "text": f"N{number}"}], "relations": []}

    corpus = write_lines(
        tmp_path / "a.jsonl", *(line(n, ("person", "town")[n % 2]) for n in range(30))
    )
    learner = kgx.learner(corpus, method="rules", parser="none", classes=True, ensemble=3)
    assert [row[5] for row in learner.cross_validate(3).rows] == [100] * 3
    learner.train().save(tmp_path / "r.pl")
    assert ":: person(A) :- " in (tmp_path / "r.pl").read_text()
    assert "is_a" not in (tmp_path / "r.pl").read_text()


def test_swrl_opens_in_owlready2(tmp_path):
    rules = """long(T) :- length(T, N), N > 5.
eats(A, B) :- on_path(A, B, C), dep(nsubj, C, A), stem(C, feed), precedes(A, B), long(C)."""
    (tmp_path / "r.pl").write_text(HEADER + rules)
    kgx.load_model(tmp_path / "r.pl").export_swrl(tmp_path / "r.owl")
    found = owlready2.World().get_ontology(str(tmp_path / "r.owl")).load().rules()
    assert sorted(map(str, found)) == [
        "first(?pair, ?A), second(?pair, ?B), on_path(?pair, ?C), dep_nsubj(?C, ?A), "
        "stem(?C, 'feed'), precedes(?pair), long(?C) -> eats(?A, ?B)",
        "length(?T, ?N), greaterThan(?N, 5) -> long(?T)",
    ]
