import pytest

import kgx
from kgx.errors import ProfileError
from kgx.rdf.links import links

HEAD = "subject_id\tpredicate_id\tobject_id\tstatus\tpredicate_modifier\n"
ROW = "http://x.org/crop/colza\tskos:exactMatch\thttp://y.org/1"


@pytest.fixture
def load(farm):
    manifest = farm / "profile.toml"

    def profile(text=None):
        if text:
            (farm / "m.tsv").write_bytes(text.encode())
        if "mappings" not in (settings := manifest.read_text()):
            manifest.write_text(f'mappings = "m.tsv"\n{settings}')
        return kgx.Profile.load(farm)

    return profile


@pytest.mark.parametrize(
    ("rest", "count"),
    [("", 1), ("\tAccepted", 1), ("\treview", 0), ("\trejected", 0), ("\t\tNot", 0)],
)
def test_only_accepted_rows_become_triples(load, rest, count):
    link = "<https://w3id.org/kgx-builder/farm/crop/colza> skos:exactMatch <http://y.org/1> ."
    assert list(links(load(HEAD + ROW + rest))) == [link] * count


@pytest.mark.parametrize("case", [str.upper, str.title])
def test_the_case_of_the_header_does_not_matter(load, case):
    assert list(links(load(f"{case(HEAD)}{ROW}\trejected\n{ROW}2\t\tNot"))) == []
    assert len(list(links(load(case(HEAD) + ROW)))) == 1


def test_mappings_are_part_of_the_fingerprint(load):
    assert load(HEAD + ROW).fingerprint != load(f"{HEAD}{ROW}\treview").fingerprint


def test_members_lose_a_link_with_their_group(linking, load, farm):
    def wheat(text):
        return [
            link.split()[0].rpartition("/")[2] for link in links(load(text)) if "/wheat" in link
        ]

    linking()
    text = (farm / "m.tsv").read_text(encoding="utf-8")
    assert wheat(text) == ["ble>", "ble-d-hiver>"]
    rejected = text.replace("aestivum\taccepted", "aestivum\trejected", 1)
    assert wheat(rejected) == []
    said = linking()[2]
    assert "as its group lost this link" in said and "crop: 7 of 10 linked" in said
    assert wheat(rejected.replace("member of blé", "")) == ["ble-d-hiver>"]
    assert wheat(rejected.replace("MappingChaining", "ManualMappingCuration")) == ["ble-d-hiver>"]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (f"{ROW}\tacepted", 'did you mean "accepted"'),
        (ROW.replace("exactMatch", "exact"), "unknown predicate"),
        (ROW.replace("http://y.org/", "y:"), "no known prefix"),
        (f"{ROW}> <a", "not an IRI"),
        (ROW.replace("\t", " "), "predicate_id is empty"),
        (f'{ROW}\t"oops\n{ROW}', "quotation mark"),
    ],
)
def test_a_fault_names_its_line(load, row, message):
    with pytest.raises(ProfileError, match=rf"m\.tsv:3: .*{message}"):
        load(f"#note\n{HEAD}{row}\n")


def test_the_shipped_links(profile):
    assert {m[:2] for m in profile.mappings} <= set(profile.by_slug)
    statements = list(links(profile))
    for kind, target, share in (("crop", "agrovoc", 0.9), ("region", "insee", 1)):
        linked = {s.split()[0] for s in statements if f"/{kind}/" in s and target in s}
        assert len(linked) >= share * len(profile.dictionaries[kind].concepts)
    assert any("/crop/colza> skos:exactMatch" in s and "c_1066>" in s for s in statements)


def test_a_build_holds_the_links(graph, triples, tmp_path):
    graph.export(tmp_path / "all.nt")
    assert "http://id.insee.fr/geo/region/53" in {
        t.object.value for t in triples(tmp_path / "all.nt")
    }
