import shutil

import pytest

import kgx
from kgx.resources import shipped

PLAY = """Contents
ACT I
Scene I. Corin's house.

ADA, a pilot, friend to Dov.

ACT I

SCENE I. The quay, by Dov's shed.

 Enter Ada and Brin, with Dov.

ADA.
Has Corin sailed? I, Ada, must know.

 [_Dov coughs._]

Brin!

BRIN. He sailed at dawn. [_Looks at Ada._]

 [_Exeunt._]

SCENE II. At sea.

CORIN.
Would that Ada were here.

DOV.
Row.

ACT II

DOV.
A chorus on Brin.

SCENE I. The quay.

ADA.
Corin is late.
"""


@pytest.fixture(scope="module")
def play(tmp_path_factory):
    folder = shutil.copytree(shipped("dictionaries") / "play", tmp_path_factory.mktemp("a") / "p")
    (folder / "characters.txt").write_text("Ada:L:\nBrin:L:\nCorin:L:\nDov:L:\n")
    return kgx.Profile.load(folder)


def test_speeches_give_relations_scene_by_scene(play):
    relations = kgx.extract_text(PLAY, profile=play).relations
    assert [(r.type, *(role[0].label for role in r.roles.values())) for r in relations] == [
        ("speaks-with", "Ada", "Brin", "Act 1", "Scene 1"),
        ("speaks-with", "Corin", "Dov", "Act 1", "Scene 2"),
        ("speaks-about", "Ada", "Corin", "Act 1", "Scene 1"),
        ("speaks-about", "Ada", "Brin", "Act 1", "Scene 1"),
        ("speaks-about", "Corin", "Ada", "Act 1", "Scene 2"),
        ("speaks-about", "Ada", "Corin", "Act 2", "Scene 1"),
    ]


def test_the_questions_keep_scenes_apart(play, tmp_path):
    (tmp_path / "quay.txt").write_text(PLAY)
    kgx.build(tmp_path / "quay.txt", tmp_path / "graph", profile=play)
    ask = kgx.Graph(tmp_path / "graph").query
    assert [(row["act"], row["quote"]) for row in ask("speaks-about", about="corin")] == [
        ("Act 1", "Has Corin sailed?"),
        ("Act 2", "Corin is late."),
    ]
    assert len(ask("speaks-about", speaker="ada", act="act II")) == 1
    assert [(r["character"], r["with"]) for r in ask("speaks-with")] == [
        ("Ada", "Brin"),
        ("Corin", "Dov"),
    ]
    assert [r["with"] for r in ask("speaks-with", character="dov", scene="scene 2")] == ["Corin"]


def test_the_shipped_cast_is_ready_for_use():
    text = "ACT V\n\nSCENE III.\n\nNURSE.\nThe County has lost his hat.\n"
    (relation,) = kgx.extract_text(text, profile="play").relations
    assert [role[0].label for role in relation.roles.values()] == [
        *("Nurse", "Paris", "Act 5", "Scene 3")
    ]
