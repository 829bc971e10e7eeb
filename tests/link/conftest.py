"""A small profile, and a made-up thesaurus with one case of each kind."""

import csv

import pytest

PROFILE = """
name = "farm"
[language]
code = "fr"
endings = [["s", ""]]
[types]
crop = { dictionary = "crops.txt" }
disease = { dictionary = "diseases.txt", latin = "cause" }
"""
CROPS = """
blé:N:Triticum aestivum@la:blé d'hiver:
blé d'hiver:L:
blé dur:L:Triticum durum@la:
chou vert:L:Brassica oleracea@la:
chou rouge:L:Brassica oleracea@la:
colza:L:Brassica napus@la:
pensée:L:Viola tricolor@la:Viola cornuta@la:
poireau:L:Allium porrum@la:
tomate:L:Lycopersicon esculentum@la:
avocat:L:
"""
DISEASES = """
tavelure:L:Venturia inaequalis@la:
rouille:L:rust@en:
charbon:L:smut@en:
oïdium:L:powdery mildew@en:
"""
THESAURUS = """
@prefix : <http://example.org/t/> .
@prefix s: <http://www.w3.org/2004/02/skos/core#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
:scheme a s:ConceptScheme ; s:prefLabel "Brassica napus"@en .
:triticum s:prefLabel "Triticum"@en ; s:narrower :wheat ; s:broader :plants .
:wheat s:prefLabel "Triticum aestivum"@en .
:cabbage s:prefLabel "Brassica oleracea"@en ; s:broader :plants .
:form xl:literalForm "Brassica napus"@en-GB .
:rape xl:prefLabel :form ; s:broader :plants .
:pansy s:prefLabel "Viola tricolor"@la .
:leek s:prefLabel "Allium ampeloprasum"@en ; s:altLabel "Allium porrum"@en .
:old s:prefLabel "Lycopersicon esculentum"@en ; <http://www.w3.org/2002/07/owl#deprecated> true ;
  <http://purl.org/dc/terms/isReplacedBy> :tomato .
:tomato s:prefLabel "Solanum lycopersicum"@en .
:lawyer s:prefLabel "avocat"@fr ; s:broader :jobs .
:venturia s:prefLabel "Venturia inaequalis" .
:rust s:prefLabel "Rouilles"@fr, "rusts"@en ; s:broader :diseases .
:smut s:prefLabel "charbon"@fr, "smuts"@en ; s:broader :diseases .
:coal s:prefLabel "charbon"@fr, "coal"@en ; s:broader :fuels .
:downy s:prefLabel "oidium"@fr, "downy mildews"@en ; s:broader :diseases .
"""


@pytest.fixture
def farm(tmp_path):
    """The profile's folder, which also holds the thesaurus as `t.ttl`."""
    folder = tmp_path / "farm"
    folder.mkdir()
    files = {"profile.toml": PROFILE, "crops.txt": CROPS, "diseases.txt": DISEASES}
    for name, text in (files | {"t.ttl": THESAURUS}).items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


@pytest.fixture
def linking(run, farm):
    """Run the command on `farm`. It always gets a source, so nothing goes to the internet."""

    def command(*options, source=farm / "t.ttl", output=farm / "m.tsv"):
        return run("link", "agrovoc", "--profile", farm, "--source", source, "-o", output, *options)

    return command


@pytest.fixture
def rows(farm):
    def read():
        lines = (farm / "m.tsv").read_text(encoding="utf-8").splitlines()
        table = csv.DictReader((x for x in lines if x[0] != "#"), delimiter="\t")
        return [
            (r["subject_label"], r["predicate_id"][5:-5], r["object_id"].split(":")[1], r["status"])
            for r in table
        ]

    return read
