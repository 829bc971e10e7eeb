import json
import shutil
import sqlite3
from contextlib import closing

import pytest

import kgx


@pytest.fixture
def folder(inputs, tiny, tmp_path):
    kgx.build(inputs, tmp_path / "graph", profile=tiny)
    return tmp_path / "graph"


@pytest.mark.parametrize("lost", ["index-1", "*/*/*.sst", "*/*/CURRENT", "*/*.duckdb", "*/*.zst"])
def test_a_lost_index_is_made_again_from_the_record(folder, inputs, triples, lost):
    before = triples(folder)
    for path in folder.glob(lost):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    with pytest.raises(kgx.GraphError, match=r"index is lost or damaged .* run kgx build"):
        kgx.Graph(folder)
    (inputs / "b.txt").unlink()
    kgx.build(inputs, folder)
    assert triples(folder) == before


def test_a_damaged_state_says_how_to_recover(folder, inputs, tiny, triples):
    before = triples(folder)
    (folder / "graph.json").write_text("{")
    with pytest.raises(kgx.GraphError, match=r"graph\.json: .* delete this file and build again"):
        kgx.Graph(folder)
    (folder / "graph.json").unlink()
    kgx.build(inputs, folder, profile=tiny)
    assert triples(folder) == before


def test_a_damaged_record_says_how_to_recover(folder, inputs):
    (folder / "kgx.sqlite").write_text("not a database, " * 20)
    with pytest.raises(kgx.GraphError, match=r"kgx\.sqlite: .* build into a new folder"):
        kgx.build(inputs, folder)


@pytest.mark.parametrize("name", ["", "a.txt"])
def test_a_foreign_folder_or_file_is_refused_and_left_alone(inputs, tiny, name):
    with pytest.raises(kgx.GraphError, match="not a kgx graph"):
        kgx.build(inputs, inputs / name, profile=tiny)
    assert sorted(path.name for path in inputs.iterdir()) == ["a.txt", "b.txt"]


def test_the_database_of_another_program_is_left_alone(inputs, tiny, tmp_path):
    (tmp_path / "theirs" / "index-1").mkdir(parents=True)
    with closing(sqlite3.connect(tmp_path / "theirs" / "kgx.sqlite")) as database:
        database.execute("CREATE TABLE theirs (x)")
    before = (tmp_path / "theirs" / "kgx.sqlite").read_bytes()
    with pytest.raises(kgx.GraphError, match="not the record of a kgx graph"):
        kgx.build(inputs, tmp_path / "theirs", profile=tiny)
    assert sorted(path.name for path in (tmp_path / "theirs").iterdir()) == [
        "index-1",
        "kgx.sqlite",
    ]
    assert (tmp_path / "theirs" / "kgx.sqlite").read_bytes() == before


def test_a_build_deletes_only_what_it_wrote(folder, inputs):
    (folder / "index-notes").mkdir()
    kgx.remove("a", folder)
    assert sorted(path.name for path in folder.glob("index-*")) == ["index-2", "index-notes"]


def test_a_path_that_duckdb_cannot_write_to_is_refused_at_once(inputs, tiny, tmp_path):
    with pytest.raises(kgx.GraphError, match=r'cannot hold "\?"'):
        kgx.build(inputs, tmp_path / "why?", profile=tiny)


def test_reading_creates_nothing(tmp_path):
    with pytest.raises(kgx.GraphError, match="no graph here; run kgx build"):
        kgx.Graph(tmp_path / "none")
    assert not (tmp_path / "none").exists()


def test_during_a_build_a_writer_is_refused_and_a_reader_sees_the_last_one(folder, inputs):
    seen = []

    def meanwhile(done, total):
        with pytest.raises(kgx.GraphError, match="another build is running"):
            kgx.build(inputs, folder)
        seen.append(kgx.Graph(folder).status().documents)

    (inputs / "c.txt").write_text("Wheat")
    kgx.build(inputs, folder, progress=meanwhile)
    assert seen == [2]
    assert kgx.Graph(folder).status().documents == 3


def test_an_open_graph_outlives_later_builds_and_old_indexes_go(folder, inputs):
    graph = kgx.Graph(folder)
    for name in "cde":
        (inputs / f"{name}.txt").write_text(f"Wheat {name}")
        kgx.build(inputs, folder)
    assert graph.status().documents == 2
    assert sorted(path.name for path in folder.glob("index-*")) == ["index-3", "index-4"]


def test_a_graph_may_be_deleted_and_built_again_while_it_is_open(folder, inputs, tiny):
    old = kgx.Graph(folder)
    shutil.rmtree(folder)
    kgx.build(inputs / "a.txt", folder, profile=tiny)
    assert (old.status().documents, kgx.Graph(folder).status().documents) == (2, 1)


def test_a_newer_format_is_refused(folder, inputs):
    (folder / "graph.json").write_text(json.dumps({"format": 2}))
    for use in (lambda: kgx.Graph(folder)), (lambda: kgx.build(inputs, folder)):
        with pytest.raises(kgx.GraphError, match=r"newer kgx \(format 2\); upgrade"):
            use()


def test_a_newer_record_is_refused(folder, inputs):
    with closing(sqlite3.connect(folder / "kgx.sqlite")) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(kgx.GraphError, match="newer kgx"):
        kgx.build(inputs, folder)


def test_a_graph_answers_without_its_profile(folder, inputs, tiny, tmp_path):
    (tiny / "queries").mkdir()
    (tiny / "queries" / "old.rq").write_text("ASK {}")
    kgx.build(inputs, folder)
    (tiny / "queries" / "old.rq").unlink()
    text = "# --crop (crop)\n# --to (last-day)\nASK {\n#[crop] VALUES ?c { $crop }\n?r :crop ?c }"
    (tiny / "queries" / "any.rq").write_text(text)
    kgx.build(inputs, folder)
    (tiny / "queries" / "any.rq").write_text("ASK { ?r :nothing ?c }")
    assert not kgx.Graph(folder).query("any")

    moved, folder = tiny.rename(tmp_path / "moved"), folder.rename(tmp_path / "elsewhere")
    assert [question.name for question in kgx.questions(folder)] == ["any"]
    assert kgx.Graph(folder).query("any", crop="cereal", to="2019-05-14")
    with pytest.raises(kgx.UsageError, match="write 2019"):
        kgx.Graph(folder).query("any", to="May 2019")
    assert not kgx.Graph(folder, moved).query("any")
    with pytest.raises(kgx.GraphError, match=r"tiny.*no longer there; .* with --profile"):
        kgx.build(inputs, folder)
    kgx.build(inputs, folder, profile=moved)
    assert not kgx.Graph(folder).query("any")


def test_a_failed_first_build_claims_no_earlier_one(inputs, tiny):
    with pytest.raises(kgx.GraphError, match=r"cannot be written: .* give --graph another folder"):
        kgx.build(inputs, inputs / "a.txt" / "graph", profile=tiny)


def test_a_question_of_another_profile_is_refused(folder):
    with pytest.raises(kgx.UsageError, match="built with another profile"):
        kgx.Graph(folder, "plant-health").query("crop")


def test_a_graph_may_move_and_may_lie_among_its_inputs(folder, inputs):
    moved = folder.rename(inputs / "graph")
    report = kgx.build(inputs, moved)
    assert (report.unchanged, report.skipped, report.failed) == (2, [], [])
