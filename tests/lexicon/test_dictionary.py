import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kgx.errors import KgxError, ProfileError
from kgx.lexicon.dictionary import Dictionary
from kgx.lexicon.language import Language
from kgx.lexicon.rows import read_rows
from kgx.model import Concept

FRENCH = Language("fr", endings=(("s", ""),))
ROWS = [
    ["céréale", "N", "grain", "Blés", "orge"],
    ["blé", "N", "froment", "Triticum@la", "wheat@en", "blé dur"],
    ["blé dur", "L", "blé, dur"],
    ["orge", "L"],
]
CLEAN = "".join(":".join(row) + ":\n" for row in ROWS)
CONCEPTS = [
    Concept("crop", "céréale", "cereale", ("grain",), children=("blé", "orge")),
    Concept(
        "crop", "blé", "ble", ("froment",), (("Triticum", "la"), ("wheat", "en")), ("blé dur",)
    ),
    Concept("crop", "blé dur", "ble-dur", ("blé, dur",)),
    Concept("crop", "orge", "orge"),
]


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dictionaries")

    def load(*contents):
        paths = [folder / f"{name}.txt" for name in "abc"[: len(contents)]]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return Dictionary.from_files("crop", paths, FRENCH)

    return load


def names(dictionary):
    return [[c.label, *c.synonyms] for c in dictionary.concepts.values()]


def sheet(separator, quoting=csv.QUOTE_MINIMAL, rows=ROWS):
    """As a spreadsheet saves it: every row as wide as the widest."""
    output = io.StringIO()
    writer = csv.writer(output, delimiter=separator, quoting=quoting)
    writer.writerows(row + [""] * (7 - len(row)) for row in rows)
    return output.getvalue()


SAVED = {
    "clean": CLEAN,
    "combining accents": CLEAN.replace("é", "e\u0301"),
    "no last colon": CLEAN.replace(":\n", "\n").rstrip(),
    "stray spaces": CLEAN.replace(" ", " \xa0").replace(":", " :\t"),
    "blank lines": "\n" + CLEAN.replace("\n", "\n \n:::\n"),
    "small marks": CLEAN.replace(":N:", ":n:").replace(":L:", ":l:"),
    "loose tags": CLEAN.replace("@la", " @LA"),
    "comments": "# a;N;b\n" + CLEAN.replace("\n", " # to check: later\n"),
    "invisible characters": CLEAN.replace("\n", "\n\ufeff").replace("orge", "or\xadge\u200b"),
    "spaces around quotes": sheet(";", csv.QUOTE_ALL).replace(";", " ; "),
    "separator line": "sep=;\n" + sheet(";"),
    "empty column and rows": sheet(";", rows=[[], *(["", *row] for row in ROWS), []]),
    "quoted comment": sheet(",", rows=[["# label, mark, variants"], *ROWS]),
    "one column": sheet(",", rows=[[line] for line in CLEAN.splitlines()]).replace(",,,,,,", ""),
}


@pytest.mark.parametrize("form", SAVED)
def test_however_it_was_saved(load, form):
    assert list(load(SAVED[form]).concepts.values()) == CONCEPTS


def test_members_are_all_that_is_narrower(load):
    members = load(CLEAN).members
    assert members["céréale"] == {"céréale", "blé", "blé dur", "orge"}
    assert members["orge"] == {"orge"}


def test_files_and_lines_with_one_label_are_merged(load):
    merged = load("blé:L:froment:\n", "BLES:N:bled:épeautre:\népeautre:L:\n")
    assert names(merged) == [["blé", "froment", "bled"], ["épeautre"]]
    assert merged.concepts["blé"].children == ("épeautre",)


def test_a_leaf_has_no_children(load):
    assert load("blé:L:orge:\norge:L:\n").concepts["blé"].children == ()


def test_the_tag_of_the_profiles_language_makes_a_synonym(load):
    assert names(load("blé:L:froment@fr:\n")) == [["blé", "froment"]]


UNMARKED = {
    "list": ("Val Joli:VAL JOLI:Valjoli:\nMontbleu\n", [["Val Joli", "Valjoli"], ["Montbleu"]]),
    "forgotten mark": ("ver:L:\nloche:loches:limaçon:\n", [["ver"], ["loche", "limaçon"]]),
    "commas in names": ("n,n,n'-zol:\n1,7-zine:\nzal:\n", [["n,n,n'-zol"], ["1,7-zine"], ["zal"]]),
    "commas in numbers": ("1,7-zine\nzal\n", [["1,7-zine"], ["zal"]]),
    "escapes": ('zol\\[a\\] \\(pur\\):\n2"-zal\\:\n', [["zol[a] (pur)"], ['2"-zal']]),
    "semicolons": ("blé;froment\norge\n", [["blé", "froment"], ["orge"]]),
    "commas": ("blé,froment\norge,\n", [["blé", "froment"], ["orge"]]),
    "departments": (
        "ZONE\tNO\tMAJ\tNOM\r\n7\t2C\tHAUTE-VIRE\tHaute-Vire\r\n",
        [["Haute-Vire"]],
    ),
    "regions": ("07\t2C001\t0\tVALMONT\tValmont:valmontais:\n", [["Valmont", "valmontais"]]),
    "towns": (
        "# Towns\n#\n#\n\tLat\tLong\tNom\tMAJ\n41.5\t-0.25\tBourg-Joli\tBOURG JOLI:Bourjoli\n"
        "42.5\t-\tVilleneuf\tVILLENEUF\n\t\tSans-Code\n43\t1\tZ\tZ\n",
        [["Bourg-Joli", "Bourjoli"], ["Villeneuf"], ["Sans-Code"], ["Z"]],
    ),
    "towns from a spreadsheet": ("Lat;Nom\n41,5;Villeneuf\n", [["Villeneuf"]]),
    "notes": ("label;notes;synonym\nblé;à voir: ici;froment\n", [["blé", "froment"]]),
    "title and header": (
        "Cultures;;\nnom;Synonymes;# code\nblé;froment;TRZAX;bled\n",
        [["blé", "froment", "bled"]],
    ),
    "commented header": ("# crop,Comments\nblé,to check\n", [["blé"]]),
    "prose comment": ("# Crops, all of them\nblé,froment\n", [["blé", "froment"]]),
    "no header": ("a;\nb;\nc;\nmemo;note\n", [["a"], ["b"], ["c"], ["memo", "note"]]),
    "prose with a title": ("# Faults, comments\nleak,seepage\n", [["leak", "seepage"]]),
    "entry left out": ("#memo;note\npump;water pump\n", [["pump", "water pump"]]),
    "other comment": ("# label;type;autres noms\npump;ram;jet\n", [["pump", "ram", "jet"]]),
    "entry like a header": ("a\nmemo;note\nb;c\n", [["a"], ["memo", "note"], ["b", "c"]]),
    "first like a header": ("mutation;variant\nb;c\n", [["mutation", "variant"], ["b", "c"]]),
    "other names": ("Machine;Other names\nboiler;kettle\n", [["boiler", "kettle"]]),
    "numbers": ("label;synonyms;notes\n747;jumbo;old\n", [["747", "jumbo"]]),
    "nothing yet": ("# To do\n", []),
}


@pytest.mark.parametrize("form", UNMARKED)
def test_other_shapes(load, form):
    text, expected = UNMARKED[form]
    assert names(load(text)) == expected


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("blé:L:\nblé dur:X:", 2, '"blé dur" is marked "X"; expected N (group) or L (leaf)'),
        ("blé:F:froment:", 1, '"blé" is marked "F"'),
        ("My crops\n\nblé:L:", 1, "has no mark; expected N (group) or L (leaf), or # before a"),
        ("nom;marque\nblé;L;", 1, '"nom" is marked "marque"'),
        ("label;mark;EPPO\nblé;L;TRZAX", 1, 'does the column "EPPO" hold names?'),
        ("notes;name\nà voir;blé", 1, "put the label first"),
        ("label;sticker\nbox;carton", 1, "If this row is an entry"),
        ("Name\nboiler\npump", 1, 'is "name" the title of the column?'),
        ("blé:L:\norge:L:\nriz;L;", 3, '"riz;L;" has no mark'),
        ("blé;L;\n;L;froment", 2, 'the label is missing; write it before "L"'),
        ("L;froment;bled", 1, "the label is missing"),
        ("", None, "the file is empty"),
        ('blé;L;"froment;bled', 1, "a quote is not closed"),
        ("blé, froment\norge", 1, 'End each name with ":"'),
        ("Triticum@la:L:", 1, "only a variant may have one"),
        ("blé:L:Triticum@latin:", 1, "a language code, such as @la"),
        ("a:N:b:\nb:N:c:\nc:N:a:", 1, "a group contains itself: a > b > c > a; remove"),
        (b"PK\x03\x04\x00\x00\x08\xff\x01\x02", None, "binary data"),
    ],
)
def test_faults(load, text, line, cause):
    with pytest.raises(ProfileError) as error:
        load(text)
    (fault,) = error.value.faults
    assert fault.path.endswith("a.txt")
    assert fault.line == line
    assert cause in fault.cause


def test_all_faults_come_at_once(load):
    with pytest.raises(ProfileError) as error:
        load("a:N:b\nb:N:a\nc:X\n", b"\x00\x01\x02\xff" * 9, "d:N:e\ne:N:d\nf\n")
    places = {(fault.path[-5], fault.line) for fault in error.value.faults}
    assert places == {("a", 1), ("a", 3), ("b", None), ("c", 1), ("c", 3)}


@pytest.mark.parametrize("separator", ":;,\t")
def test_lists_of_usual_subjects_may_come_from_a_spreadsheet(tmp_path, separator):
    rows = [["rouille", "blé", "orge"], ["limace", "*"]]
    (path := tmp_path / "hosts.csv").write_text(sheet(separator, rows=rows), encoding="utf-8")
    assert [row.cells for row in read_rows(path, [])] == rows


PIECES = st.sampled_from(
    [*':::;,\t\n\n"#@\\ -*NL1\xad\u0301\0', ":N:", ":L:", "a", "b", "é", "@la"]
)


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(st.binary() | st.text() | st.lists(PIECES, max_size=40).map("".join))
def test_any_file_gives_a_sound_dictionary_or_a_message(load, content):
    try:
        concepts = load(content).concepts
    except KgxError as error:
        assert "a.txt" in str(error)
    else:
        assert len({concept.slug for concept in concepts.values()} - {""}) == len(concepts)
        assert all(child in concepts for c in concepts.values() for child in c.children)
