"""The sequence labeller, and the corpora that it learns from."""

import json
import random
from itertools import pairwise, product

import numpy as np
import pytest

import kgx
from kgx.learn.corpus import read_corpus
from kgx.learn.names.chain import best_tags
from kgx.learn.names.learner import Example
from kgx.learn.names.tags import as_spans, as_tags
from kgx.lexicon.language import words


def trained(corpus):
    return kgx.learner(corpus, method="names").train()


def test_it_finds_names_that_it_has_never_seen(training):
    model = trained(training / "names.jsonl")
    found = model.label(words("Officials confirmed Zorn fever in Welby on Monday."))
    assert (model.types, found) == (("disease", "place"), [(2, 4, "disease"), (5, 6, "place")])
    assert model.label([]) == model.label(words("Prices rose again.")) == []


def test_sentences_labelled_together_get_their_own_names(training):
    model, chance = trained(training / "names.jsonl"), random.Random(0)
    known = words("Officials confirmed Tarn virus in Ashwick near Zorn fever .")
    sentences = [chance.choices(known, k=chance.randrange(15)) for _ in range(500)]
    assert model.label_all(sentences) == list(map(model.label, sentences))
    assert any(model.label_all(sentences))
    assert model.label_all([]) == []


def test_boldness_is_chosen_on_the_last_documents(tmp_path, write_lines):
    def boldness(last):
        """Four times in ten, the name is labelled."""
        marks = [n % 10 < 4 for n in range(40)] + [last] * 10
        lines = (
            {"doc_key": n, "sentences": [["Kelda"]], "ner": [[[0, 0, "x"]] * marked]}
            for n, marked in enumerate(marks)
        )
        trained(write_lines(tmp_path / "a.jsonl", *lines)).save(tmp_path / "m")
        return kgx.load_model(tmp_path / "m").weights.boldness

    assert (boldness(False), boldness(True)) == (0, 0.5)


def test_the_search_finds_the_best_of_all_paths():
    chance = np.random.default_rng(0)
    for _ in range(300):
        moves, scores = chance.normal(size=(3, 3)), chance.normal(size=(chance.integers(6), 3)) * 2
        totals = {
            path: sum(scores[s] for s in enumerate(path)) + sum(moves[m] for m in pairwise(path))
            for path in product(range(3), repeat=len(scores))
        }
        assert tuple(best_tags(scores, [range(len(scores))], moves)[0]) == max(
            totals, key=totals.get
        )


def test_names_survive_as_tags_and_the_longest_wins():
    chance = random.Random(0)
    for _ in range(200):
        cuts = sorted(chance.sample(range(13), 6))
        spans = [(*ends, chance.choice("ab")) for ends in pairwise(cuts) if chance.random() < 0.7]
        inner = [(first + 1, stop, "a") for first, stop, _ in spans if stop - first > 1]
        assert as_spans(as_tags(inner + spans, 12, "ab"), "ab") == spans


def test_a_corpuss_tokens_become_the_engines(tmp_path, write_lines):
    chance, lines, names = random.Random(0), [], []
    tokens = ["H5N1", "foot-and-mouth", "d'Ivoire", "U.S.", "été", ",", "2,000", "🐖", "New York"]
    for _ in range(50):
        sentences, ner, before = (
            [chance.choices(tokens, k=chance.randint(2, 8)) for _ in "abc"],
            [],
            0,
        )
        for sentence in sentences:
            first, stop = sorted(chance.sample(range(len(sentence) + 1), 2))
            ner.append([[before + first, before + stop - 1, "x", ["unread"]]])
            names.append([word for token in sentence[first:stop] for word in words(token)])
            before += len(sentence)
        lines.append({"sentences": sentences, "ner": ner})
    examples = map(Example, read_corpus([write_lines(tmp_path / "a.jsonl", *lines)]))
    assert [e.words[first:stop] for e in examples for first, stop, _ in e.spans] == names


def test_only_an_exact_name_is_right(training, write_lines):
    text = "Officials confirmed Tarn virus in Ashwick on Monday."
    spans = (20, 30, "Disease"), (20, 24, "place"), (34, 37, "place")
    entities = [{"start": start, "end": end, "type": kind} for start, end, kind in spans]
    corpus = write_lines(training / "a.jsonl", {"text": text, "entities": entities})
    assert kgx.score_model(trained(training / "names.jsonl"), corpus).rows == [
        ("disease", 1, 1, 100, 100, 100),
        ("place", 2, 1, 0, 0, 0),
        ("micro", 3, 2, 50, 33.3, 40),
    ]


def test_a_type_that_only_one_document_has_is_never_found_in_it(run, tmp_path):
    rows = "#doc {0}\n0 see O ['N'] [0]\n1 {0} B-{0} ['N'] [1]\n"
    (tmp_path / "a.txt").write_text("".join(map(rows.format, "AB" * 9)))
    command = "learn", "a.txt", "--method", "names", "--format", "json"
    assert json.loads(run(*command, "--folds", 2)[1])[-1]["f1"] == 0
    assert json.loads(run(*command, "--test", "a.txt")[1])[-1]["f1"] == 100


@pytest.mark.parametrize(
    ("ner", "message"),
    [
        ([[[1, 2, "x"]]], ":1: 1 to 2 is not within its sentence, tokens 0 to 1"),
        ([[[-1, 0, "x"]]], ":1: -1 to 0 is not within"),
        ([[[0, 1]]], ":1: .*describes the form"),
        ([], ':1: "ner" needs one list for each sentence'),
        ([[]], "no entity is labelled"),
    ],
)
def test_a_bad_corpus(tmp_path, write_lines, ner, message):
    with pytest.raises(kgx.InputError, match=message):
        trained(write_lines(tmp_path / "a.jsonl", {"sentences": [["a", "b"]], "ner": ner}))
