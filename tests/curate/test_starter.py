import shlex
from pathlib import Path

import pytest

from kgx import InputError, Profile
from kgx.curate import check, init
from kgx.errors import UsageError
from kgx.resources import shipped


def test_the_printed_command_runs(run):
    status, printed, _ = run("init", "my folder")
    assert status == 0
    status, table, _ = run(*shlex.split(printed)[1:])
    assert status == 0
    assert "water pump,leak,present" in table
    assert "boiler,corrosion,expected" in table
    assert check(profile="my folder") == []


def test_a_copy_of_a_shipped_profile_is_the_same_profile(run, profile):
    status, printed, _ = run("init", "plant-health", "--profile", "plant-health")
    assert (status, printed.split()[-1]) == (0, "./plant-health")
    assert Profile.load("./plant-health").fingerprint == profile.fingerprint


def test_nothing_is_overwritten_or_half_written(tmp_path):
    (tmp_path / "faults.txt").write_text("mine")
    with pytest.raises(InputError, match=r"faults\.txt: already there"):
        init(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_file_in_the_way_of_the_folder(run):
    Path("my-profile").write_text("mine")
    status, _, said = run("init")
    assert (status, Path("my-profile").read_text()) == (1, "mine")
    assert "cannot be made a folder" in said


def test_a_copy_that_does_not_load_is_not_left(run, tiny):
    (tiny / "pests.txt").unlink()
    status, _, said = run("init", "copy", "--profile", tiny)
    assert (status, list(Path("copy").iterdir())) == (1, [])
    assert "its copy does not load" in said


def test_the_template_is_not_a_shipped_profile():
    assert (shipped("dictionaries") / "_starter").is_dir()
    with pytest.raises(UsageError, match="unknown profile"):
        Profile.load("_starter")


def test_the_corpus_beside_an_ini_json_is_not_copied(run, tiny, tmp_path):
    (tiny / "ini.json").write_text('{"dico": [{"tag": "p", "file": "crops.txt", "node": true}]}')
    (tiny / "bulletin.txt").write_text("Wheat")
    assert run("init", "copy", "--profile", tiny / "ini.json")[0] == 0
    assert sorted(path.name for path in (tmp_path / "copy").iterdir()) == ["crops.txt", "ini.json"]
