import json
import runpy
import sys
import tarfile
from pathlib import Path

import pytest

from kgx.errors import ProfileError
from kgx.lexicon.dictionary import Dictionary
from kgx.lexicon.gazetteer import Gazetteer
from kgx.lexicon.language import Language
from kgx.lexicon.tokens import Tokens
from kgx.lexicon.vocabulary import Vocabulary
from kgx.model import Document

ROOT = Path(__file__).parents[2]
PROFILE = ROOT / "dictionaries" / "plant-health"
SCRIPT = ROOT / "scripts" / "make_places.py"
FRENCH = Language(
    "fr",
    linking=frozenset({"à", "au", "dans", "de", "du", "en", "et", "l", "la", "le", "les", "sur"}),
    abbreviations=frozenset({"st", "ste"}),
    conjunctions=frozenset({"et", "ou", ",", "/"}),
)
EAST, NORTH = ["Champagne-Ardenne"], ["Nord-Pas-de-Calais"]
SHIRES = (
    "@kind\tshire\turn:shire:{code}\n@kind\ttown\turn:town:{code}\n\tKent\t29\tshire\t\tSouth\n"
)


@pytest.fixture(scope="module")
def france():
    return Gazetteer("place", [PROFILE / "places.tsv"], FRENCH)


def find(gazetteer, marked, regions=()):
    """The places of a text, in which ^ precedes each token that follows a cue."""
    tokens = Tokens(Document("test", marked.replace("^", "")), Vocabulary(FRENCH))
    offsets = [at - marked.count("^", 0, at) for at, sign in enumerate(marked) if sign == "^"]
    return gazetteer.find(tokens, set(map(tokens.index, offsets)), regions)


def test_a_mention_has_its_code_iri_and_region(france):
    (reims,) = find(france, "Vu à ^REIMS hier", EAST)
    assert (reims.type, reims.label, reims.text) == ("place", "Reims", "REIMS")
    assert (reims.start, reims.end, reims.first, reims.stop) == (5, 10, 2, 3)
    assert reims.values == (
        ("code", "51454"),
        ("iri", "http://id.insee.fr/geo/commune/51454"),
        ("region", "Champagne-Ardenne"),
    )


@pytest.mark.parametrize(
    ("text", "regions", "codes"),
    [
        ("à ^Epernay", EAST, "51230"),
        ("à ^Chalons en Champagne", EAST, "51108"),
        ("à ^Ste Menehould et St. Dizier", EAST, "51507 52448"),
        ("à ^Reims, Troyes ou Sedan", EAST, "51454 10387 08409"),
        ("dans l'^Aube, la Marne et les Ardennes", EAST, "10 51 08"),
        ("Reims (51), Troyes", EAST, "51454 10387"),
        ("Relevé Reims-51", [], "51454"),
        ("Piège de La Rochelle - 17", EAST, "17300"),
        ("Bastia (2B)", [], "2B033"),
        ("St Dizier (52)", [], "52448"),
        ("Seuil (08)", EAST, "08416"),
        ("Vitry-le-François : trois captures", EAST, "51649"),
        ("La Roche-sur-Yon : trois captures", [], "85191"),
        ("Haute-Marne : rien", EAST, "52"),
        ("Côte-d'Or : rien", [], "21"),
        ("à ^Valence", ["Rhône-Alpes"], "26362"),
        ("Valence (82)", ["Rhône-Alpes"], "82186"),
        ("en ^Mayenne", ["Pays de la Loire"], "53"),
        ("dans le ^Nord et le Pas-de-Calais", NORTH, "59 62"),
        ("dans le ^Cher", ["Centre"], "18"),
        ("à ^Reims", [], "51454"),
    ],
)
def test_sure_places_are_found(france, text, regions, codes):
    assert [dict(m.values)["code"] for m in find(france, text, regions)] == codes.split()


@pytest.mark.parametrize(
    ("text", "regions"),
    [
        ("", []),
        ("Reims est cité sans indice", EAST),
        ("à ^reims", EAST),
        ("Seuil atteint. Aucun dégât. Y penser. Rouillé, Moyen, Bonnes", []),
        ("de ^Seuil à ^Moyen ou à ^Y", []),
        ("Seuil - 08 %", EAST),
        ("à ^Toulouse", EAST),
        ("à ^Valence", []),
        ("à ^Reims (10)", EAST),
        ("à ^Sedan Dupont", EAST),
        ("à ^Reims-Ouest", EAST),
        ("Petit-Reims (51)", EAST),
        ("au ^Nord de la parcelle", NORTH),
        ("dans le ^Nord de la parcelle", NORTH),
        ("secteur ^Nord", NORTH),
        ("dans le ^Lot", EAST),
        ("51000 Châlons-en-Champagne", EAST),
        ("à ^Saint", []),
    ],
)
def test_doubtful_names_are_dropped(france, text, regions):
    assert find(france, text, regions) == []


def test_rows_need_no_key_or_order_and_may_span_files(tmp_path):
    shires, towns = tmp_path / "shires.tsv", tmp_path / "towns.tsv"
    shires.write_text(SHIRES)
    towns.write_text("# Towns\n\n\tWye\t2\ttown\t29\n\tDeal\t1\ttown\t29\t\n")
    found = find(Gazetteer("site", [shires, towns], FRENCH), "Deal (29), Wye", ["South"])
    assert [dict(m.values)["iri"] for m in found] == ["urn:town:1", "urn:town:2"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("deal Deal 1 town 29", "with tabs between them"),
        ("deal\tDeal\t1\ttown", "expected key, name, code"),
        ("deal\tDeal\t1\tport\t29", 'unknown kind "port"; declare it'),
        ("deal\tDeal\t1\ttown\t30", 'unknown area "30"; give it a row'),
        ("@kind\tport\turn:port", "an IRI that holds {code}"),
        ("@shorts\tSt\tSaint", 'did you mean "@short"?'),
    ],
)
def test_a_fault_gives_its_line_and_remedy(tmp_path, line, message):
    path = tmp_path / "places.tsv"
    path.write_text(f"{SHIRES}{line}\n")
    with pytest.raises(ProfileError) as error:
        Gazetteer("place", [path], FRENCH)
    assert str(error.value).startswith(f"{path}:4: ")
    assert message in str(error.value)


def test_a_missing_file_is_a_fault(tmp_path):
    with pytest.raises(ProfileError, match="no such file"):
        Gazetteer("place", [tmp_path / "absent.tsv"], FRENCH)


def test_the_script_uses_the_labels_of_the_regions():
    regions = runpy.run_path(str(SCRIPT))["REGIONS"]
    known = Dictionary.from_files("region", [PROFILE / "regions.txt"], FRENCH).concepts
    assert set(regions) == {label for label, region in known.items() if not region.children}
    assert len(set(" ".join(regions.values()).split())) == 101


def make_places(monkeypatch, source, output):
    monkeypatch.setattr(sys, "argv", [str(SCRIPT), str(source), "-o", str(output)])
    runpy.run_path(str(SCRIPT), run_name="__main__")


@pytest.mark.parametrize("source", ["package", "package.tgz"])
def test_the_script_keeps_current_communes(tmp_path, monkeypatch, source):
    towns = [
        {"code": "51230", "nom": "Épernay", "departement": "51", "type": "commune-actuelle"},
        {"code": "51347", "nom": "Mareuil-sur-Ay", "departement": "51", "type": "commune-deleguee"},
    ]
    package, output = tmp_path / "package", tmp_path / "places.tsv"
    (package / "data").mkdir(parents=True)
    (package / "package.json").write_text('{"version": "9.9.9"}')
    (package / "data" / "departements.json").write_text('[{"code": "51", "nom": "Marne"}]')
    (package / "data" / "communes.json").write_text(json.dumps(towns))
    with tarfile.open(tmp_path / "package.tgz", "w:gz") as archive:
        archive.add(package, "package")
    make_places(monkeypatch, tmp_path / source, output)
    found = find(Gazetteer("place", [output], FRENCH), "Epernay (51), Mareuil-sur-Ay (51)")
    assert [m.label for m in found] == ["Épernay"]
    assert "9.9.9, under the Licence Ouverte" in output.read_text(encoding="utf-8")


def test_the_script_says_how_to_get_the_package(tmp_path, monkeypatch):
    with pytest.raises(SystemExit, match="get it with: npm pack"):
        make_places(monkeypatch, tmp_path, tmp_path / "places.tsv")
