import pytest

from kgx.curate import check


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("oat:L:\nrye:X:\n", 2, 'is marked "X"'),
        ("oat:L:corn:\nrye:L:Corn:\n", 2, 'names both "rye" and "oat" (line 1)'),
        ("oat:L:Avena@la:\nrye:L:Avena@la:\n", 2, 'names both "rye" and "oat" (line 1)'),
        ("oat:L:Rye@la:\nrye:L:\n", 1, 'hidden by the label "rye" (line 2)'),
        ("oat:L:rye:\nrye:L:\n", 1, 'is a leaf, but lists the entry "rye" (line 2)'),
        ("oat:L:rye:RYE:\nrye:L:\n", 1, 'remove "rye"'),
        ("oat:L:\ncereal:N:oot:\n", 2, "a group with no child"),
        ("oat:L:\n\nOAT:L:\n", 3, 'repeats the label "oat" (line 1)'),
        ("a:N:b:\nb:N:a:\n", 1, "a group contains itself"),
    ],
)
def test_each_fault_has_its_line(tiny, text, line, words):
    (tiny / "crops.txt").write_text(text)
    for files in ((), tiny / "crops.txt"):
        [fault] = check(files, profile=tiny)
        assert (fault.path, fault.line) == (str(tiny / "crops.txt"), line)
        assert words in fault.cause


def test_what_may_be_meant_passes(run, tiny):
    text = "cereal:N:oat:rye:\nfodder:N:oat:\noat:L:oat:Korn@de:\nrye:L:Korn@de:\n"
    (tiny / "crops.txt").write_text(text)
    assert run("dict", "check", "--profile", tiny) == (0, "", "no fault\n")


def test_all_faults_come_at_once_and_across_types(run, tiny):
    (tiny / "pests.txt").write_text("aphid:L:wheat:\nslug:Q:\nbarley:L:\n")
    status, printed, said = run("dict", "check", "--profile", tiny)
    first, second, third = printed.splitlines()
    assert (status, said) == (1, "3 faults\n")
    assert "pests.txt:1:" in first and "crops.txt:2" in first
    assert "pests.txt:2:" in second
    assert "pests.txt:3:" in third and "crops.txt:3" in third


def test_missing_files_and_bad_settings_are_faults(tiny, tmp_path):
    assert "no such file" in check(tmp_path / "gone.txt", profile=tiny)[0].cause
    (tiny / "profile.toml").write_text("name =")
    assert "not valid TOML" in check(profile=tiny)[0].cause


@pytest.mark.parametrize("name", ["", "profile.toml"])
def test_a_profile_in_place_of_files_is_checked_as_one(tiny, name):
    assert check(tiny / name) == []
    (tiny / "pests.txt").write_text("wheat:L:\n")
    [fault] = check(tiny / name)
    assert "of another type" in fault.cause
