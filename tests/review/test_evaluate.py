import json
import shutil
from itertools import permutations
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kgx
from kgx import review
from kgx.model.score import Score
from kgx.review.matching import _largest_matching
from kgx.review.scores import Accuracy
from kgx.structure import segment

EXAMPLES = Path(__file__).parents[2] / "examples" / "bulletins"


def reports(name, *pairs, **attributes):
    return {"id": name, "reports": [{"crop": [c], "agent": [a], **attributes} for c, a in pairs]}


def test_reports_are_right_wrong_or_missed(tiny, inputs, tmp_path, write_lines):
    labels = write_lines(
        tmp_path / "labels.jsonl",
        reports("a", ("WHEAT", "aphid"), ("wheat", "slug"), status="absent") | {"issue": 4},
        reports("b", ("barley", "aphid")),
    )
    evaluation = review.evaluate(inputs, labels, profile=tiny)
    score = evaluation.scores["crop-pest"]
    assert (score.precision, round(score.recall), score.f1) == (50, 33, 40)
    assert evaluation.accuracies == dict.fromkeys(
        ("issue", "status", "no false presence"), Accuracy(0, 1)
    )
    assert [m[1:] for m in evaluation.mistakes if m.type in ("crop-pest", "status")] == [
        ("a", "missed", "wheat / slug"),
        ("b", "missed", "barley / aphid"),
        ("b", "wrong", "barley / slug"),
        ("a", "differs", "WHEAT / aphid: found present, labelled absent"),
    ]


def test_like_types_are_scored_together(profile, corpus, tmp_path, write_lines):
    labels = reports("a", ("blé", "rouille jaune"), kind="pest"), reports("b")
    scores = review.evaluate(corpus, write_lines(tmp_path / "l", *labels), profile=profile).scores
    assert scores == {
        "crop-pest": Score(1, 1, 1),
        "crop-disease": Score(0, 1, 0),
        "crop-pest + crop-disease": Score(1, 2, 1),
    }


@pytest.mark.parametrize("format", ["jsonl", "xent"])
def test_an_extraction_agrees_with_itself(profile, tmp_path, format):
    kgx.extract_to(tmp_path / "labels", EXAMPLES, format=format, profile=profile)
    evaluation = review.evaluate(EXAMPLES, tmp_path / "labels", profile=profile)
    assert evaluation.scores["crop-pest"].right > 20
    assert evaluation.mistakes == []


def test_a_corrected_label_outweighs_the_text_beside_it(tiny, inputs, tmp_path, write_lines):
    (record,) = map(kgx.record, kgx.extract(inputs / "a.txt", profile=tiny))
    record["relations"][0]["roles"]["agent"][0]["label"] = "slug"
    labels = write_lines(tmp_path / "labels.jsonl", record)
    scores = review.evaluate(labels, labels, profile=tiny).scores
    assert (scores["entities"], scores["crop-pest"]) == (Score(2, 2, 2), Score(0, 1, 1))


def test_xent_names_may_be_synonyms(tiny, inputs, tmp_path):
    labels = inputs / "gold.txt"
    labels.write_text(
        "a:b:$:greenfly:Greenfly:\na:p:b:$$:wheat:greenfly:1\na:z:$:no:\nb:p:b:$$:x:\n"
    )
    evaluation = review.evaluate(inputs, labels, profile=tiny)
    assert evaluation.scores["pest"] == evaluation.scores["crop-pest"] == Score(1, 1, 1)
    assert evaluation.without_labels == ["b"]
    assert [warning.split(": ")[0] for warning in evaluation.warnings] == [
        f"{labels}:3",
        f"{labels}:4",
    ]


@pytest.mark.parametrize(
    ("phrase", "right"), [("sur 15 % des plantes", 1), ("20 % des plantes", 0)]
)
def test_xent_phrases_need_only_be_alike(profile, tmp_path, phrase, right):
    text = tmp_path / "a b.txt"
    text.write_text("Colza\n\nMéligèthes\nIls sont observés sur 15 % des plantes.", "utf-8")
    (tmp_path / "gold").write_text(f"a_b:p:b:n:$$:colza:méligèthe:{phrase}:1", "utf-8")
    scores = review.evaluate(text, tmp_path / "gold", profile=profile).scores
    assert scores["crop-pest damage"] == Score(right, 1, 1)


@settings(derandomize=True, deadline=None, max_examples=100, database=None)
@given(st.lists(st.lists(st.integers(0, 3), unique=True), max_size=4))
def test_no_pairing_is_larger(candidates):
    pairs = _largest_matching(candidates)
    assert all(label in candidates[fact] for label, fact in pairs.items())
    sizes = (sum(map(list.__contains__, candidates, order)) for order in permutations(range(4)))
    assert len(set(pairs.values())) == len(pairs) == max(sizes)


def test_the_command_names_what_it_leaves_out(run, tiny, inputs, tmp_path, write_lines):
    labels = write_lines(tmp_path / "l.jsonl", reports("a", ("wheat", "slug")), reports("c"))
    status, out, err = run("evaluate", inputs, "--labels", labels, "--profile", tiny, "--errors")
    assert status == 0
    assert ["crop-pest", "a", "missed", "wheat", "/", "slug"] in map(str.split, out.splitlines())
    assert "c: labelled, but not among the inputs" in err
    assert "b: has no labels" in err


def test_bad_inputs_fail_the_command_but_not_the_rest(run, tiny, inputs, tmp_path, write_lines):
    labels = write_lines(tmp_path / "l.jsonl", reports("a", ("wheat", "aphid")))
    (inputs / "a.md").write_text("Wheat\n\nAn aphid was found.")
    (inputs / "empty.txt").touch()
    status, out, err = run("evaluate", inputs, "--labels", labels, "--profile", tiny)
    assert (status, "100.0" in out) == (1, True)
    assert 'has the id "a" too' in err
    assert "empty.txt: the file is empty" in err


def test_labels_of_other_documents(run, tiny, inputs, tmp_path):
    (tmp_path / "l").write_text(json.dumps(reports("z")))
    status, out, err = run("evaluate", inputs, "--labels", "l", "--profile", tiny)
    assert (status, out, 'such as "z"' in err) == (1, "", True)


def test_windows(run, tiny, tmp_path, write_lines):
    (tmp_path / "a.txt").write_text("A slug, then wheat with one small aphid.")
    labels = write_lines(tmp_path / "l.jsonl", reports("a", ("wheat", "aphid")))
    call = "evaluate", "a.txt", "--labels", labels, "--profile", tiny, "--windows"
    status, out, _ = run(*call, "9,0")
    assert status == 0
    assert [line.split() for line in out.splitlines()[3:5]] == [
        ["0", "0.0", "100.0"],
        ["9", "0.0", "66.7"],
    ]
    assert "best: left 0, right 9: P 100.0, R 100.0, F1 100.0" in out
    assert "best: left 0, right 10" in run(*call)[1]
    assert run(*call, "1,x")[0] == 2


def test_a_sweep_matches_each_document_once(tiny, inputs, tmp_path, write_lines, monkeypatch):
    profile, calls = kgx.Profile.load(tiny), []
    monkeypatch.setattr("kgx.pipeline.segment", lambda *given: calls.append(1) or segment(*given))
    labels = write_lines(tmp_path / "l.jsonl", reports("a"), reports("b"))
    assert len(review.sweep(inputs, labels, sizes=[1, 5, 9], profile=profile)) == 9
    assert len(calls) == 2
    assert profile.settings.relations["crop-pest"].method == "structure"


def test_labels_may_take_their_names_from_other_dictionaries(run, tiny, inputs, tmp_path):
    theirs = shutil.copytree(tiny, tmp_path / "theirs")
    (theirs / "pests.txt").write_text("plant louse:L:aphid:\nsnail:L:slug:\nslug:L:\n")
    labels = tmp_path / "gold.txt"
    labels.write_text("a:b:$:plant louse:\na:p:b:$$:wheat:plant louse:1\nb:p:b:$$:barley:snail:1\n")
    alone = review.evaluate(inputs, labels, profile=tiny)
    assert alone.scores["crop-pest"] == Score(0, 2, 2)
    assert '"plant louse"' in alone.warnings[0] and "--labelled-with" in alone.warnings[0]
    both = review.evaluate(inputs, labels, profile=tiny, labelled_with=theirs)
    assert (both.scores["crop-pest"], both.warnings) == (Score(1, 2, 2), [])
    call = "evaluate", inputs, "--labels", labels, "--profile", tiny, "--labelled-with", theirs
    assert "F1 50.0" in run(*call, "--windows", "9")[1]
