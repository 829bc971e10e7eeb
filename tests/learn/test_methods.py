"""What relevance and names share: the command, the manual and the model files."""

import json
import os
import random
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import kgx
from kgx.learn.model import Model
from kgx.learn.names import Labeller
from kgx.learn.relevance import Relevance

MANUAL = (Path(__file__).parents[2] / "docs" / "relevance-and-names.md").read_text(encoding="utf-8")
CORPORA = {"relevance": "articles.jsonl", "names": "names.jsonl"}


@pytest.fixture
def models(training):
    for method, corpus in CORPORA.items():
        kgx.learner(training / corpus, method=method).train().save(training / method)
    return training


def test_the_manuals_examples(run, training, capsys):
    for line in re.search(r"```sh\ncd .*?\n(.*?)```", MANUAL, re.DOTALL)[1].splitlines():
        status, _, err = run(*shlex.split(line, comments=True)[1:])
        assert status == 0, err
    exec(re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1], {"kgx": kgx})
    assert "(2, 4, 'disease')" in capsys.readouterr().out
    (training / "a.jsonl").write_text("".join(re.findall(r"```json\n(.*?)```", MANUAL, re.S)[1:]))
    assert kgx.learner("a.jsonl", method="names").summary == "3 sentences; 2 names of disease"


@pytest.mark.parametrize(("method", "corpus"), CORPORA.items())
def test_a_saved_model_is_the_trained_one(run, models, method, corpus):
    status, out, _ = run("learn", corpus, "--method", method, "-o", "again", "--test", corpus)
    assert (status, out) == run("learn", corpus, "--model", method)[:2]
    assert (models / "again").read_bytes() == (models / method).read_bytes()


@pytest.mark.parametrize("method", CORPORA)
@pytest.mark.parametrize(
    "option", ["--language en", "--jobs 1", "--no-reduction", "--classes", "--swrl a.ttl"]
)
def test_an_option_of_relations_is_refused_by_name(run, training, method, option):
    status, _, err = run("learn", CORPORA[method], "--method", method, "-o", "m", *option.split())
    assert status
    assert option.split()[0] in err
    assert not (training / "m").exists()


def test_a_model_of_another_kind_or_format(run, models):
    (models / "rules").write_text(":- format(1).")
    (models / "new").write_text('{"kind": "kgx-names", "format": 2}')
    for kind, file, message in (
        (Relevance, "names", "a model of names, not of relevance; .* --method relevance"),
        (Labeller, "relevance", "a model of relevance, not of names"),
        (Model, "names", "a model of names, not of relations"),
        (Labeller, "rules", "not a model of names"),
        (Labeller, "new", "newer kgx"),
    ):
        with pytest.raises(kgx.InputError, match=message):
            kind.load(models / file)
    assert "names has none" in run("learn", "--model", "names", "--swrl", "a.ttl")[2]


@pytest.mark.parametrize(("method", "kind"), [("relevance", Relevance), ("names", Labeller)])
def test_a_damaged_model_is_refused_or_works(models, method, kind):
    text, chance, refused = (models / method).read_text(), random.Random(0), 0
    values = list(re.finditer(r'"[^"]*"|-?[\d.]+|\[[^][]*\]', text))
    for _ in range(200):
        start, end = chance.choice(values[: chance.choice([12, None])]).span()
        value = json.dumps(chance.choice([-1, 0, 1e308, "", "99", [], {}, None]))
        (models / "damaged").write_text(text[:start] + value + text[end:])
        try:
            model = kind.load(models / "damaged")
        except kgx.InputError:
            refused += 1
        else:
            assert (
                0 <= model.score("A new outbreak") <= 1
                if kind is Relevance
                else all(name[2] in model.types for name in model.label(["Tarn", "virus"]))
            )
    assert refused > 50


def test_applying_a_model_needs_no_extra(models):
    code = (
        "import kgx, sys; kgx.load_model('relevance').score('a');"
        "kgx.load_model('names').label('a');"
        "print({'sklearn', 'scipy', 'numba', 'spacy', 'pycrfsuite'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=models).strip() == b"set()"


@pytest.mark.parametrize("kind", ["persons", "attributes", "identity"])
def test_a_model_of_people_is_sent_to_a_profile(tmp_path, kind):
    (tmp_path / "m").write_text(json.dumps({"kind": f"kgx-{kind}", "format": 1}))
    with pytest.raises(kgx.UsageError, match=r"a model of people; name it in the \[chains\]"):
        kgx.load_model(tmp_path / "m")


def test_a_mistyped_setting_is_named(sentences):
    with pytest.raises(kgx.UsageError, match='unknown setting "minpoz"; did you mean "minpos"'):
        kgx.learner(sentences, minpoz=2)


def test_attributes_are_learned_alike_in_every_process(tmp_path):
    """Python orders a set of words anew in each, and the folds must not follow that."""
    folder = Path(__file__).parents[2] / "examples" / "people-training"
    lines = (folder / "news.jsonl").read_text(encoding="utf-8").splitlines()
    (tmp_path / "news.jsonl").write_text("\n".join(lines[:60]), encoding="utf-8")
    program = (
        "import kgx, sys; learner = kgx.learner('news.jsonl', method='attributes',"
        " seeds=sys.argv[1]); print([example.seed.name for example in learner._found])"
    )
    command = [sys.executable, "-c", program, folder / "seeds.csv"]
    one, other = (
        subprocess.check_output(command, cwd=tmp_path, env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    )
    assert b"Yolanda Orrindale" in one
    assert one == other
