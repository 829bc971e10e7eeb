import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kgx
from kgx import KgxError, Profile, ProfileError, UsageError

TOML = """\
name = "fleet"
grammars = "grammar.txt"
ignore = "not-names.txt"
[language]
code = "en"
[types]
car = { dictionary = "cars.txt" }
fault = { dictionary = ["faults.txt"] }
cost = { pattern = "cost" }
[structure]
subjects = "car"
topics = ["fault"]
usual = "usual.txt"
status-cues = "cue"
[attributes]
urgency = { pattern = "urgency", values = ["high", "low"] }
[relations.car-fault]
roles = { car = "car", fault = "fault" }
details = { cost = "cost" }
attributes = ["urgency"]
"""
FILES = {
    "profile.toml": TOML,
    "cars.txt": "van:L:\ncoupé:L:\n",
    "faults.txt": "leak:L:\n",
    "usual.txt": "leak:van:\n",
    "not-names.txt": "press leak:\n",
    "grammar.txt": "cost = <integer> euros\ncue = found -> seen\nurgency = urgent -> high\n",
}


@pytest.fixture(scope="module")
def write(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fleet")

    def write(*changes):
        """The profile's folder, after replacing each (old, new) in its files."""
        for name, text in FILES.items():
            for old, new in changes:
                text = text.replace(old, new)
            (folder / name).write_text(text, encoding="utf-8")
        return folder

    return write


def test_a_folder_or_its_file(write):
    folder = write()
    for reference in (folder, str(folder), folder / "profile.toml"):
        profile = Profile.load(reference)
        (relation,) = kgx.extract_text("Van\nUrgent leak found.", profile=profile).relations
        assert relation.attributes == {"status": "present", "urgency": "high"}


def test_another_process_gets_the_same_profile(write):
    profile = Profile.load(write())
    assert pickle.loads(pickle.dumps(profile)).fingerprint == profile.fingerprint


@pytest.mark.parametrize("old", ["fleet", "coupé", "leak:van", "press", "euros"])
def test_the_fingerprint_follows_every_file(write, old):
    before = Profile.load(write()).fingerprint
    assert Profile.load(write((old, f"{old}:van" if ":" in old else "other"))).fingerprint != before


def test_endings_may_be_written_with_accents_and_capitals(write):
    folder = write(('code = "en"', 'endings = [["ÉS", "é"]]'))
    assert [m.label for m in kgx.extract_text("coupés", profile=folder).mentions] == ["coupé"]


def test_an_unknown_profile():
    with pytest.raises(UsageError, match='did you mean "plant-health"'):
        Profile.load("plant-helth")


def test_a_folder_without_a_profile(tmp_path):
    with pytest.raises(KgxError, match=r"profile\.toml: no such file"):
        Profile.load(tmp_path)


NAME = 'name = "fleet"'


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (NAME, "name = fleet", "not valid TOML: Invalid value (at line 1"),
        pytest.param(NAME, f"name = {'[' * 5000}", "not valid TOML", id="deep"),
        (NAME, "format = 2\nnovelty = 1", "not a newer one; upgrade kgx"),
        (NAME, f'{NAME}\nformat = "1"', "format: expected `int`, got `str`"),
        (NAME, "", '"name" is missing'),
        (NAME, 'name = "My Fleet"', "name: expected a name in small letters"),
        (NAME, f'{NAME}\nnamespace = "http://a:b"', "namespace: expected an IRI"),
        ("grammars =", "grammar =", 'unknown setting "grammar"; did you mean "grammars"?'),
        ("status-cues", "status_cues", 'structure: unknown setting "status_cues"; did you mean'),
        ('"en"', '"English"', "language.code: expected a language code"),
        ('["fault"]', '"fault"', "structure.topics: expected `array`, got `str`"),
        ('{ pattern = "cost" }', '"cost"', "types.cost: expected `table`, got `str`"),
        ("cost = { p", "Cost = { p", "types.Cost: expected a name"),
        ('{ pattern = "cost" }', "{}", 'types.cost: give either "dictionary" or "pattern"'),
        ('{ pattern = "cost"', '{ proper = true, pattern = "cost"', "to a dictionary only"),
        ("[types]", '[types]\nword = { pattern = "cost" }', "types.word: an attribute, relation"),
        ("[types]", '[types]\nurgency = { pattern = "cost" }', "rename the type"),
        ("relations.car-fault", "relations.car", "rename the type"),
        ('"cars.txt"', '"a\\u0000"', "types.car.dictionary: expected the path of a file"),
        ('"cars.txt"', '"lost.txt"', "lost.txt: no such file"),
        ('"grammar.txt"', '"lost.txt"', "lost.txt: no such file"),
        ('"usual.txt"', '"lost.txt"', "lost.txt: no such file"),
        ('"not-names.txt"', '"lost.txt"', "lost.txt: no such file"),
        ('["fault"]', '["cost"]', 'structure: unknown dictionary type "cost"'),
        ('["fault"]', '["car"]', '"car" is both subjects and a topic'),
        ('"cue"', '"cues"', 'profile.toml: unknown pattern "cues"; did you mean "cue"?'),
        ("-> seen", "-> sean", 'grammar.txt:2: unknown value "sean"; did you mean "seen"?'),
        ("-> high", "-> top", 'grammar.txt:3: unknown value "top"; expected one of: high, low'),
        ("leak:van", "leak:vane", 'usual.txt:1: unknown label "vane"; did you mean "van"?'),
        ('["high", "low"]', "[]", "attributes.urgency.values: expected `array` of length >= 1"),
        ("[attributes]", '[attributes]\nstatus = { pattern = "cue", values = ["a"] }', "already"),
        ('fault = "fault"', 'fault = "faults"', 'relations.car-fault: unknown type "faults"'),
        ('["urgency"]', '["urge"]', 'relations.car-fault: unknown attribute "urge"'),
        (', fault = "fault"', "", "expected two roles"),
        ('fault = "fault"', 'other = "car"', "both roles have one type"),
        ("{ cost =", "{ fault =", '"fault" names two of its roles and attributes'),
        ("roles =", 'method = "magic"\nroles =', 'method: unknown value "magic"; expected one of'),
        ("roles =", 'default-status = "presnt"\nroles =', 'did you mean "present"?'),
    ],
)
def test_faults(write, old, new, message):
    with pytest.raises(KgxError) as error:
        Profile.load(write((old, new)))
    (line,) = str(error.value).splitlines()
    assert message in line


@pytest.mark.parametrize(
    "changes",
    [
        [(NAME, "name = 1"), ("topics", "topic"), ("values", "proper = 1, values")],
        [("coupé:L", "coupé:X"), ('"faults.txt"', '"lost.txt"'), ("<integer>", "<number>")],
    ],
)
def test_faults_come_at_once(write, changes):
    with pytest.raises(ProfileError) as error:
        Profile.load(write(*changes))
    assert len(error.value.faults) == 3


VALUES = ['""', '"car"', '"cue"', '"."', "[]", '[""]', "[[]]", "{}", "{ a = 1 }", "1", "2020-01-01"]


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(st.sampled_from([s for s in TOML.splitlines() if " = " in s]), st.sampled_from(VALUES))
def test_any_value_gives_a_working_profile_or_a_message(write, line, value):
    folder = write((line, f"{line.split()[0]} = {value}"))
    try:
        mentions = kgx.extract_text("Van\nUrgent leak found.", profile=folder).mentions
    except KgxError as error:
        assert str(folder) in str(error)
    else:
        assert mentions[0].label == "van"


def test_a_missing_list_comes_with_the_other_faults(tiny):
    path = tiny / "profile.toml"
    path.write_text('ignore = "lost.txt"\n' + path.read_text())
    (tiny / "pests.txt").write_text("aphid:L:\nslug:X:\n")
    with pytest.raises(kgx.ProfileError) as error:
        kgx.Profile.load(tiny)
    assert [fault.path.rpartition("/")[2] for fault in error.value.faults] == [
        "pests.txt",
        "lost.txt",
    ]


def test_a_date_pattern_needs_its_parts(tiny):
    path = tiny / "profile.toml"
    path.write_text(f'grammars = "g.txt"\n{path.read_text()}[header]\ndate = "when"\n')
    (tiny / "g.txt").write_text("day = 1..31\nwhen = <day>\n")
    with pytest.raises(kgx.ProfileError, match="needs patterns named year, month"):
        kgx.Profile.load(tiny)
