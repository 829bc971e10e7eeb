import gzip
import re
import zipfile

import pytest

from kgx.profile.mappings import read_mappings

SKOS = b"http://www.w3.org/2004/02/skos/core#"
RELATIVE = (
    b"""<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="%s">
<Concept r:ID="a"><prefLabel>a</prefLabel></Concept></r:RDF>"""
    % SKOS
)


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def test_each_kind_of_evidence_gives_its_link(linking, rows):
    status, _, said = linking()
    assert (status, "crop: 9 of 10 linked" in said) == (0, True)
    assert set(rows()) == {
        ("blé", "exact", "wheat", "accepted"),
        ("blé d'hiver", "broad", "wheat", "accepted"),
        ("blé dur", "broad", "triticum", "accepted"),
        ("chou vert", "broad", "cabbage", "accepted"),
        ("chou rouge", "broad", "cabbage", "accepted"),
        ("colza", "exact", "rape", "accepted"),
        ("pensée", "close", "pansy", "accepted"),
        ("poireau", "close", "leek", "accepted"),
        ("tomate", "close", "tomato", "accepted"),
        ("avocat", "exact", "lawyer", "review"),
        ("tavelure", "close", "venturia", "accepted"),
        ("rouille", "exact", "rust", "accepted"),
        ("charbon", "exact", "smut", "accepted"),
        ("oïdium", "exact", "downy", "review"),
    }


@pytest.mark.parametrize("name", ["t.zip", "t.ttl.gz", "bom.ttl"])
def test_a_packed_dump_gives_the_same_file(linking, farm, name):
    data = (farm / "t.ttl").read_bytes()
    (farm / "t.ttl.gz").write_bytes(gzip.compress(data))
    (farm / "bom.ttl").write_bytes(b"\xef\xbb\xbf" + data)
    with zipfile.ZipFile(farm / "t.zip", "w") as archive:
        archive.writestr("README.txt", "not RDF")
        archive.writestr("dump/t.ttl", data)
    linking()
    linking(source=farm / name, output=farm / "n.tsv")
    assert (farm / "n.tsv").read_bytes() == (farm / "m.tsv").read_bytes()


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("x.ttl", b"\n<urn:a> oops", "x.ttl:2: not valid Turtle"),
        ("x.rdf", b"<html><body>moved</body></html>", "x.rdf"),
        ("x.nt", b"<urn:a> <urn:b> <urn:c> .", "no SKOS label"),
        ("x.ttl", b'<#a> <%sprefLabel> "a" .' % SKOS, "such as <#a>, have no full IRI"),
        ("x.nt", b'<a> <%sprefLabel> "a" .' % SKOS, "such as <a>, have no full IRI"),
        ("x.rdf", RELATIVE, "such as <#a>, have no full IRI"),
        ("x.zip", b"<html>", "cannot be unpacked"),
        ("x.nt.gz", gzip.compress(b"#" * 999)[:-9], "cannot be unpacked"),
        ("x.doc", b"text", "unknown extension"),
        ("x.ttl", None, "no such file"),
    ],
)
def test_a_bad_dump_is_an_error_and_writes_nothing(linking, farm, name, data, message):
    if data:
        (farm / name).write_bytes(data)
    status, _, said = linking(source=farm / name)
    assert (status, message in said, (farm / "m.tsv").exists()) == (1, True, False)


def test_decisions_survive_a_new_run(linking, farm, rows):
    linking()
    path = farm / "m.tsv"
    edit(path, "oidium\treview", "oidium\trejected")
    edit(path, "colza\tskos:exactMatch", "colza\tskos:closeMatch")
    edit(path, "#mapping_tool", "# my note\n#mapping_tool")
    lines = path.read_text(encoding="utf-8").splitlines(keepends=True)
    path.write_text("".join(x for x in lines if ":rust\t" not in x), encoding="utf-8")
    before, decided = path.read_text(encoding="utf-8"), rows()
    linking()
    assert path.read_text(encoding="utf-8").startswith(before)
    assert rows() == [*decided, ("rouille", "exact", "rust", "review")]
    assert "0 new rows" in linking()[2]


def test_accept_new_accepts_the_link_of_a_new_entry(linking, farm, rows):
    linking()
    edit(farm / "crops.txt", "avocat", "ail:L:Allium ampeloprasum@la:\navocat")
    edit(farm / "crops.txt", "poireau:L:Allium porrum@la:\n", "")
    assert 'no crop "poireau"' in linking("--accept-new")[2]
    assert rows()[-1] == ("ail", "exact", "leek", "accepted")


def test_a_retired_target_is_named_and_its_successor_proposed(linking, farm, rows):
    linking()
    edit(
        farm / "t.ttl", ":tomato s", ":rust <http://purl.org/dc/terms/isReplacedBy> :x .\n:tomato s"
    )
    assert "t/rust is retired" in linking("--accept-new")[2]
    assert ("rouille", "exact", "x", "review") in rows()


def test_vanished_targets_are_named(linking, farm):
    linking()
    assert "not in the thesaurus" not in linking()[2]
    edit(farm / "t.ttl", ":pansy s", "<#pansy> s")
    said = linking()[2]
    assert "t/pansy is not in the thesaurus" in said and "such as <#pansy>" in said
    edit(farm / "t.ttl", "example.org/t/", "example.org/u/")
    assert "nothing in http://example.org/t/ (rows not checked: 12)" in linking()[2]


def test_another_file_is_not_overwritten(linking, farm):
    before = (farm / "crops.txt").read_bytes()
    status, _, said = linking(output=farm / "crops.txt")
    assert (status, "expected an SSSOM table" in said) == (1, True)
    assert (farm / "crops.txt").read_bytes() == before


def test_no_cell_holds_a_formula_and_the_mappings_read_back(linking, farm):
    def mappings(name):
        assert linking(output=farm / name)[0] == 0
        faults = []
        found = read_mappings(farm / name, faults).mappings
        assert faults == []
        return {(m.slug.removesuffix("-;-=-1"), *m[2:5]) for m in found}

    plain = mappings("plain.tsv")
    edit(farm / "crops.txt", "blé:N:", "blé;=1:N:blé:")  # Its members' comments name it.
    edit(farm / "t.ttl", '"Solanum lycopersicum"', '"=2;@3"')
    with (farm / "t.ttl").open("a") as thesaurus:
        thesaurus.write('<http://example.org/t/x;=4> s:prefLabel "Triticum durum"@en .')
    assert mappings("m.tsv") == plain
    text = (farm / "m.tsv").read_text(encoding="utf-8")
    assert "member of blé;'=1" in text and "\t'=2;'@3" in text
    assert not re.search(r'[;\t\n][ "]*[=+@-]', text)
    assert mappings("m.tsv") == plain
    assert (farm / "m.tsv").read_text(encoding="utf-8") == text


def test_an_alternative_label_of_another_entry_s_concept_waits_for_review(linking, rows, farm):
    with (farm / "diseases.txt").open("a", encoding="utf-8") as file:
        file.write("rouille brune:L:brown rust@en:\n")
    with (farm / "t.ttl").open("a", encoding="utf-8") as file:
        file.write(':rust s:altLabel "rouille brune"@fr, "brown rust"@en .\n')
    linking()
    assert [row for row in rows() if row[2] == "rust"] == [
        ("rouille", "exact", "rust", "accepted"),
        ("rouille brune", "close", "rust", "review"),
    ]
