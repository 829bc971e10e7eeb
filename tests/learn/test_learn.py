"""From labelled sentences to an answer, as the manual goes."""

import csv
import json
import random
import re
import shlex
from pathlib import Path

import pytest

import kgx

MANUAL = (Path(__file__).parents[2] / "docs" / "learning.md").read_text(encoding="utf-8")
PAIRS = [("lacewing", "psyllid"), ("rove beetle", "wireworm")]


def test_the_manuals_example(run, example):
    for line in re.search(r"```sh\ncd examples/learning\n(.*?)```", MANUAL, re.DOTALL)[
        1
    ].splitlines():
        status, _, err = run(*shlex.split(line, comments=True)[1:])
        assert status == 0, err
    answer = kgx.Graph().query("eats")
    assert [row[:2] for row in answer.rows] == PAIRS
    for row in answer:
        assert 0.5 < row["confidence"] < 1
        assert row["rule"] in (example / "rules.pl").read_text()
    assert run("validate")[0] == 0

    text = (example / "rules.pl").read_text()
    (example / "rules.pl").write_text(
        text.replace("% A rule that", "eats(A, B) :- precedes(A, B).\n%")
    )
    assert kgx.build("notes").refreshed == 2
    assert len(kgx.Graph().query("eats")) == 4


@pytest.mark.parametrize("method", ["rules", "kernel", "combined"])
def test_a_saved_model_is_the_trained_one_and_fills_a_graph(example, english, method, monkeypatch):
    model = kgx.learner(example / "sentences.jsonl", method=method, parser=english).train()
    model.save(example / "rules.pl")
    again = kgx.learner(example / "sentences.jsonl", method=method, parser=english, jobs=2).train()
    again.save(example / "again")
    assert (example / "again").read_bytes() == (example / "rules.pl").read_bytes()
    loaded = kgx.load_model(example / "rules.pl")
    assert kgx.score_model(loaded, example / "sentences.jsonl") == kgx.score_model(
        model, example / "sentences.jsonl"
    )
    monkeypatch.setattr("kgx.batch.LITTLE_WORK", 0)
    kgx.build(example / "notes", example / "graph", profile=example, jobs=1 + (method == "rules"))
    found = [row[:2] for row in kgx.Graph(example / "graph").query("eats").rows]
    assert set(PAIRS) <= set(found)
    assert ("ladybird", "leafhopper") not in found


@pytest.mark.parametrize("method", ["rules", "kernel", "combined"])
def test_no_label_of_a_fold_reaches_its_predictions(tmp_path, sentences, write_lines, method):
    records = [
        json.loads(line) | {"document": n}
        for n, line in enumerate(sentences.read_text().splitlines())
    ]
    (tmp_path / "folds").write_text("".join(f"{n} {n % 2}\n" for n in range(len(records))))

    def predictions():
        learner = kgx.learner(
            write_lines(tmp_path / "a.jsonl", *records), method=method, parser="none"
        )
        found = learner.cross_validate(tmp_path / "folds").predictions
        return [prediction[:4] for prediction in found if prediction.fold == 0]

    before = predictions()
    for record in random.Random(0).sample(records[::2], 15):
        record["relations"] = []
    first = records[0]["entities"]  # A pair of types that only this fold has.
    records[0]["relations"] = [
        {"type": "eats", "first": first[1]["text"], "second": first[0]["text"]}
    ]
    assert set(before) <= set(predictions())


def test_cross_validation_writes_the_predictions_that_it_scores(run, sentences, tmp_path):
    options = "--method", "kernel", "--parser", "none", "--folds", 5, "--format", "json"
    status, out, _ = run("learn", sentences, *options, "--predictions", "p.csv")
    (scores,) = json.loads(out)
    rows = list(csv.DictReader((tmp_path / "p.csv").open()))
    assert (status, list(rows[0]), len(rows)) == (0, ["pair", "fold", "predicted", "score"], 59)
    labels = [json.loads(line)["relations"] for line in sentences.read_text().splitlines()]
    true = {
        f"sentences.jsonl:{n}/{r['first']}/{r['second']}/eats"
        for n, found in enumerate(labels, 1)
        for r in found
    }
    said = {row["pair"] for row in rows if row["predicted"] == "1"}
    assert scores["f1"] == round(200 * len(said & true) / (len(said) + len(true)), 1)
    assert scores["f1"] > scores["baseline"] == round(200 * 31 / (31 + 59), 1)


def test_direction_is_learned(tmp_path, write_lines):
    def line(number):
        text, ends = (("X bites Y", "XY"), ("X is bitten by Y", "YX"), ("X and Y", ""))[number % 3]
        relations = [{"type": "bites", "first": ends[0], "second": ends[1]}] if ends else []
        entities = [{"type": "dog", "text": name} for name in "XY"]
        return {"text": f"{text} {number}", "entities": entities, "relations": relations}

    corpus = write_lines(tmp_path / "a.jsonl", *map(line, range(45)))
    for method in "rules", "kernel":
        assert kgx.learner(corpus, method=method, parser="none").cross_validate(3).rows[0][1:6] == (
            90,
            30,
            100,
            100,
            100,
        )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "give -o"),
        ("-o sentences.jsonl", "would be overwritten"),
        ("-o m --predictions p.csv", "needs --folds"),
        ("-o no/m", "folder does not exist"),
        ("--folds 99 --parser none", "at most the 54 documents"),
        ("-o m --method kernel --minpos 2", "--minpos is for"),
        ("-o m --language french", "is not a code"),
        ("-o m --method rules --parser none --minpos 100", "no rule was found"),
        ("-o m --minprec 70", "a share from 0 to 1"),
        ("-o m --parser os", "-m spacy download os"),
        ("--model profile.toml", "profile.toml:1:"),
        ("--model sentences.jsonl", "not a whole model"),
        ("-o m --ontology pests.txt", "not Turtle"),
    ],
)
def test_a_wrong_call(run, example, arguments, message):
    status, _, err = run("learn", "sentences.jsonl", *arguments.split())
    assert status
    assert message in err
    assert not (example / "m").exists()


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        (None, "no such file"),
        (
            ":- relation(eats, directed, 0.5). :- joins(eats, pest, enemy).",
            "it joins pest with enemy",
        ),
        (
            ":- reading(fr, none, whole). :- relation(a, directed, 1). :- joins(a, b, c).",
            "reads fr",
        ),
        (":- class(pest, 0.5).", 'name one with "label"'),
        (
            ":- reading(en, xx_none, whole). :- relation(a, directed, 1). :- joins(a, b, c).",
            "spacy download",
        ),
    ],
)
def test_a_model_that_does_not_fit_its_profile(example, rules, message):
    if rules:
        (example / "rules.pl").write_text(f":- format(1). {rules}")
    with pytest.raises(kgx.ProfileError, match=f"rules.pl: .*{message}"):
        kgx.Profile.load(example)


def test_a_rule_that_needs_a_parser_is_refused_in_a_model_that_has_none(example):
    rules = ":- format(1). :- relation(eats, directed, 0.5). :- joins(eats, enemy, pest).\n"
    (example / "rules.pl").write_text(f"{rules}eats(A, B) :- dep(nsubj, C, A), next(C, B).")
    with pytest.raises(kgx.ProfileError, match=r'rules.pl:2: "dep" needs a parser'):
        kgx.Profile.load(example)
    with pytest.raises(kgx.UsageError, match="the corpus has no parses"):
        kgx.score_model(kgx.load_model(example / "rules.pl"), example / "sentences.jsonl")


def test_the_manuals_rules_and_background_are_valid(tmp_path, sentences, english):
    rules, background = re.findall(r"```prolog\n(.*?)```", MANUAL, re.DOTALL)
    (tmp_path / "r.pl").write_text(rules)
    assert kgx.score_model(kgx.load_model(tmp_path / "r.pl"), sentences).rows[0][4] > 5
    (tmp_path / "b.pl").write_text(f"{background}:- modeb(0, lemma(+token, #lemma)).")
    kgx.learner(sentences, method="rules", background=tmp_path / "b.pl").train().save(
        tmp_path / "r.pl"
    )
    assert "lemma(" not in (tmp_path / "r.pl").read_text()


def test_an_untyped_model_with_no_direction_fills_the_roles_by_their_types(example):
    rules = ":- format(1). :- relation(meets, undirected, 0.5). :- joins(meets, entity, entity).\n"
    (example / "rules.pl").write_text(f"{rules}meets(A, B) :- within(A, B, 7).")
    text = (
        "Slugs, aphids and earwigs. "
        + "Thrips, and then by the gate at last some more of the spiders and thrips, " * 40
    )
    found = kgx.extract_text(text, profile=example).relations
    pairs = {(r.roles["enemy"][0].label, r.roles["pest"][0].label) for r in found}
    assert pairs == {("earwig", "slug"), ("earwig", "aphid"), ("spider", "thrips")}


def test_types_that_the_model_lacks_are_never_guessed_wrong(example):
    header = ":- format(1). :- relation(eats, directed, 0.5). :- joins(eats, {})."
    (example / "rules.pl").write_text(header.format("hunter, prey"))
    with pytest.raises(kgx.InputError, match="the model joins the types hunter, prey"):
        kgx.score_model(kgx.load_model(example / "rules.pl"), example / "sentences.jsonl")
    text = (example / "profile.toml").read_text()
    roles = text.replace('enemy = "enemy", pest = "pest"', 'prey = "pest", hunter = "enemy"')
    (example / "profile.toml").write_text(roles)
    with pytest.raises(kgx.ProfileError, match="in that order"):
        kgx.Profile.load(example)


def test_a_missing_extra_names_its_command(run, example, monkeypatch):
    run("learn", "sentences.jsonl", "--method", "kernel", "--parser", "none", "-o", "rules.pl")
    monkeypatch.setattr("kgx.learn.needs._LIBRARIES", ["no_such_library"])
    for arguments in ("learn", "sentences.jsonl", "-o", "m"), ("build", "notes", "--profile", "."):
        assert "pip install 'kgx-builder[learn]'" in run(*arguments)[2]
