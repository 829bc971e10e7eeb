from datetime import date

import pytest

import kgx


@pytest.mark.parametrize(
    ("filters", "sources"),
    [
        ({}, "abcef"),
        ({"crop": None, "region": []}, "abcef"),
        *(({"crop": name}, "ab") for name in ("blé", "BLÉ", "ble", "Blés", "wheat", "Triticum")),
        ({"crop": "ble\u0301"}, "ab"),
        ({"crop": "blé dur"}, "b"),
        ({"crop": "céréales"}, "abc"),
        ({"crop": ["blé", "blé dur", "colza"]}, "abe"),
        ({"crop": "riz"}, ""),
        ({"pest": "leptinotarsa decemlineata"}, "f"),
        ({"pest": "doryphore", "disease": "rouille jaune"}, "af"),
        ({"crop": "orge", "disease": "rouille jaune"}, ""),
        ({"region": "Bourgogne-Franche-Comté"}, "bc"),
        ({"region": "bourgogne"}, "b"),
        ({"region": ["hauts de france", "Grand Est"]}, "ef"),
        ({"from_": "2019-05-14", "to": "2019-05-31"}, "ac"),
        ({"from_": "2019-05-15", "to": "2019-05-30"}, ""),
        ({"from_": date(2019, 5, 14), "to": "14 mai 2019"}, "a"),
        ({"from_": "2019-05", "to": "2019-05"}, "ac"),
        ({"from_": 2012, "to": 2015}, "bf"),
        ({"to": "2012-05"}, "e"),
        ({"status": "absent"}, "d"),
        ({"status": ["Présent", "absent"], "region": "Bretagne"}, "ad"),
        ({"status": "any"}, "abcdef"),
    ],
    ids=str,
)
def test_filters(graph, filters, sources):
    assert "".join(sorted(row["source"][0] for row in graph.query("crop", **filters))) == sources


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ({"crop": "colsa"}, 'unknown crop "colsa"; did you mean "colza"'),
        ({"crop": "doryphore"}, 'unknown crop "doryphore"; it is a pest'),
        ({"crop": ""}, 'unknown crop ""'),
        ({"crop": "any"}, 'unknown crop "any"'),
        ({"status": "absnet"}, 'did you mean "absent"'),
        ({"regoin": "Corse"}, 'crop: unknown filter "--regoin"; did you mean "--region"'),
        ({"to": "2019-02-30"}, "is not a date; write 2019"),
        ({"to": "2019-13"}, "is not a date"),
        ({"to": [2018, 2019]}, "--to takes one date"),
        ({"from_": 2019, "to": 2018}, "swap the dates"),
    ],
    ids=str,
)
def test_a_wrong_filter_is_explained(graph, filters, message):
    with pytest.raises(kgx.UsageError, match=message):
        graph.query("crop", **filters)


@pytest.mark.parametrize("name", ["crop", "region", "status", "to"])
@pytest.mark.parametrize("value", ['blé" } UNION { ?s ?p ?o } #', "> } #\n", "$crop", "\\1", ".*"])
def test_sparql_in_a_value_is_only_an_unknown_name(graph, name, value):
    with pytest.raises(kgx.UsageError, match=r"unknown|not a date"):
        graph.query("crop", **{name: value})


def test_a_label_full_of_syntax_is_found(tiny, inputs, tmp_path):
    label = 'rye "x" } <y> \\n $crop #[crop]'
    (tiny / "crops.txt").write_text(f"{label}:N:wheat:\nwheat:L:\nbarley:L:\n")
    question = tmp_path / "labels.rq"
    question.write_text(
        "# --crop (crop)\nSELECT ?l {\n#[crop] VALUES ?c { $crop }\n?c rdfs:label ?l } ORDER BY ?l"
    )
    kgx.build(inputs, tmp_path / "g", profile=tiny)
    assert kgx.Graph(tmp_path / "g").query(question, crop=label).rows == [(label,), ("wheat",)]


def test_a_bulletin_of_two_regions_is_one_row_and_an_undated_one_is_in_no_period(profile, tmp_path):
    text = "BSV Alsace et Lorraine\n\nBlé\n\nRouille jaune\nDes pustules sont observées."
    (tmp_path / "a.txt").write_text(text, encoding="utf-8")
    kgx.build(tmp_path / "a.txt", tmp_path / "g", profile=profile)
    graph = kgx.Graph(tmp_path / "g")
    assert [row[:2] for row in graph.query("crop", region="Grand Est").rows] == [
        (None, "Alsace, Lorraine")
    ]
    assert not graph.query("crop", to=2100)
