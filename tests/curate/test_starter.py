import shlex
from pathlib import Path

import pytest

from kgx import InputError, Profile, extract_text, record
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


@pytest.fixture(scope="module")
def starter(tmp_path_factory):
    return Profile.load(init(tmp_path_factory.mktemp("starter")))


@pytest.mark.parametrize(
    ("sentence", "machine", "status"),
    [
        ("There is a leak.", "pump", "present"),
        ("A leak was seen on 3 May.", "pump", "present"),
        ("Pump no. 3 showed a leak.", "pump", "present"),
        ("No rust was seen, but a leak was found.", "pump", "present"),
        ("In the boiler we saw a leak.", "boiler", "present"),
        ("We never found a leak.", "pump", "absent"),
        ("There wasn't a leak.", "pump", "absent"),
        ("There was no leak.", "pump", "absent"),
        ("We found no leak.", "pump", "absent"),
        ("We found no rust, but saw a leak.", "pump", "present"),
        ("A leak could not be found.", "pump", "absent"),
        ("Neither rust nor leaks were found.", "pump", "absent"),
        ("Leaks: none.", "pump", "absent"),
        ("A leak was not ruled out.", "pump", "expected"),
        ("Check for leaks.", "pump", "expected"),
        ("If a leak is found, call us.", "pump", "expected"),
    ],
)
def test_the_starter_reads_plain_english(starter, sentence, machine, status):
    found = extract_text(f"Inspection\n\nPUMPS\n{sentence}", profile=starter).relations
    (leak,) = (relation for relation in found if relation.roles["fault"][0].label == "leak")
    assert (leak.roles["machine"][0].label, leak.attributes["status"]) == (machine, status)


def test_the_starter_reads_a_date_unless_it_may_be_two(starter):
    days = "18 March 2024", "Mar. 18th, 2024", "18/03/2024", "03/18/2024", "03/04/2024"
    found = [record(extract_text(f"Inspection of {day}", profile=starter))["date"] for day in days]
    assert found == [*["2024-03-18"] * 4, None]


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
