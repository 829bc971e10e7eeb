import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kgx
from kgx.lexicon.columns import Columns
from kgx.profile import Manifest

NL = {"node": "true", "col_key": "1", "col_val": "3..*", "get": "all"}
INI = {
    "corpus": {"dir": "/elsewhere"},
    "dico": [
        {"tag": "p", "file": "/elsewhere/p.txt", **NL},
        {"tag": "b", "file": "C:\\elsewhere\\b.txt", **NL},
        {"tag": "r", "file": "r.txt", "node": "false", "col_key": "3", "col_val": "2,4..*"},
        {"tag": "v", "file": "v.txt", "node": "false", "col_key": "2", "col_val": "2", "get": "1"},
    ],
    "unitex": {"result": [{"tag": "d", "tag_unitex": "DAT"}, {"tag": "n", "tag_unitex": "NUI"}]},
    "relation": {"type": "1", "left": "2", "right": "3", "root": "p", "link": ["p:b", "p:b:n"]},
    "avoid": {"file": "avoid.txt"},
    "replace": {"file": "replace.txt"},
    "stopword": {"file": "stop.txt"},
    "blacklist": [{"tag": "v", "file": "black.txt"}],
}
FILES = {
    "p.txt": "Colza:L:colzas:\nBlé:L:froment:\nson:L:\n",
    "b.txt": "Limace:L:loche:\nMéligèthe:L:\nTaupin:L:\n",
    "r.txt": "CODE\tCAPS\tNAME\n53\tBZH\tBretagne:Armorique:\n",
    "v.txt": "1\tSaint-Malo\n2\tRennes\n3\tRisque\n",
    "avoid.txt": "Publicité:phrase:\nAnnexes:end:\n",
    "replace.txt": "Saint-:St:\n",
    "stop.txt": "son\n",
    "black.txt": "Risque:\n",
}
TEXT = """BSV Armorique du 14 mai 2019

FROMENT

Annexe à lire. Risque pour son feuillage à St-Malo et Rennes.

Des loches sont observées : 12 % des plantes touchées.

Publicité : un piège à taupins.

Des méligèthes sont observés.

Annexes

Des taupins sont observés.
"""


def write(folder, **changes):
    (folder / "dico").mkdir(exist_ok=True)
    for name, text in FILES.items():
        (folder / "dico" / name).write_text(text, encoding="utf-8")
    (folder / "ini.json").write_text(json.dumps(INI | changes))
    (folder / "a.txt").write_text(TEXT, encoding="utf-8")
    return folder / "ini.json"


def test_every_list_takes_effect(tmp_path, run):
    status, out, _ = run("extract", "a.txt", "--profile", write(tmp_path), "--format", "xent")
    assert status == 0
    assert set(out.splitlines()) == {
        "a:d:$:14.05.2019:",
        "a:r:$:Bretagne:",
        "a:p:$:Blé:",
        "a:v:$:Saint-Malo:",
        "a:b:$:Limace:Méligèthe:",
        "a:n:$:12 % des plantes touchées:",
        "a:p:b:$$:Blé:Limace:1",
        "a:p:b:n:$$:Blé:Limace:12 % des plantes touchées:1",
        "a:p:b:$$:Colza:Méligèthe:1",  # Its usual host is borrowed.
    }


def test_it_builds_answers_and_notices_a_changed_list(tmp_path, run):
    assert run("build", "a.txt", "--profile", write(tmp_path))[0] == 0
    answer = kgx.Graph().query("pest", pest="loche", region="bzh")
    assert [(row["date"], row["crop"]) for row in answer] == [("2019-05-14", "Blé")]
    for name in ("stop.txt", "avoid.txt", "black.txt", "replace.txt"):
        (tmp_path / "dico" / name).write_text("autre:end:\n")
        assert kgx.build("a.txt").refreshed == 1


def test_type_2_is_a_window_over_any_dictionaries(tmp_path):
    dico = [{"tag": "p", "type": "thing", "file": "b.txt", **NL}]
    relation = {"type": "2", "left": "0", "right": "2", "link": ["p:p"]}
    write(tmp_path, dico=dico, relation=relation, unitex={})
    text = "Une loche et un taupin, puis méligèthe."
    (found,) = kgx.extract_text(text, profile=tmp_path).relations
    assert {role: m[0].label for role, m in found.roles.items()} == {
        "thing": "Taupin",
        "other-thing": "Méligèthe",
    }


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"avoid": {"file": "lost.txt"}}, '"lost.txt" is not there; put it beside ini.json'),
        ({"avoid": {"file": "replace.txt"}}, 'replace.txt:1: unknown extent "st"'),
        ({"relation": {"root": "p", "link": ["p:x"]}}, 'link "p:x": unknown tag "x"'),
        ({"relation": {"link": ["p"]}}, "expected two tags"),
        ({"relation": {"root": "x"}}, 'relation.root: unknown tag "x"'),
        ({"relation": {"left": "far"}}, "Expected `int`, got `str` - at `relation.left`"),
        ({"unitex": {"result": [{"tag": "x", "tag_unitex": "DATE"}]}}, 'did you mean "DAT"'),
        ({"dico": [{"tag": "p", "file": "p.txt", "col_val": "3-5"}]}, "write columns as"),
        (
            {"dico": [{"tag": "v", "file": "v.txt", "col_key": "9"}], "relation": {}},
            "v.txt:1: column 9 has no label",
        ),
    ],
)
def test_faults_are_explained(tmp_path, changes, message):
    with pytest.raises(kgx.ProfileError, match=message):
        kgx.Profile.load(write(tmp_path, **changes))


def test_broken_json_gives_its_line(tmp_path):
    (tmp_path / "ini.json").write_text('{\n"dico": [,]}')
    with pytest.raises(kgx.ProfileError, match=r"ini\.json:2: not valid JSON"):
        Manifest.find(tmp_path / "ini.json")


@pytest.fixture(scope="module")
def ini(tmp_path_factory):
    return write(tmp_path_factory.mktemp("ini"))


WORDS = st.sampled_from(
    ["p", "b", "n", "p:b", "n:p", "p.txt", "1", "2", "0", "true", "", "\0", "*"]
)
KEYS = st.sampled_from(["tag", "file", "type", "node", "col_key", "col_val", "get", "root", "link"])
TABLES = st.dictionaries(KEYS, WORDS | st.lists(WORDS, max_size=2) | st.none(), max_size=3)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(TABLES, TABLES)
def test_any_ini_gives_settings_or_a_clear_fault(ini, dico, relation):
    write(ini.parent, dico=[INI["dico"][0] | dico, INI["dico"][1]], relation=relation)
    with suppress(kgx.ProfileError):
        assert "pest" in Manifest.find(ini).settings.types


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.text('ab1\t:\n#" ', max_size=40), st.integers(1, 3), st.booleans())
def test_any_table_gives_rows_of_filled_cells(ini, text, label, marked):
    (path := ini.parent / "table.txt").write_text(text)
    rows = Columns(label, "1,3..*", marked).read(path, faults := [])
    assert all(row.cells and all(cell == cell.strip() != "" for cell in row.cells) for row in rows)
    assert len(rows) + len(faults) <= text.count("\n") + 1
