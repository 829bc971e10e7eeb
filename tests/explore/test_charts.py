import json
import re
from itertools import combinations

import pytest
from lxml import etree
from PIL import Image, ImageColor

import kgx
from kgx.explore.charts import KINDS, colours, draw, venn


def texts(chart):
    return [node.text for node in etree.fromstring(chart._repr_svg_()).iter("{*}text", "{*}tspan")]


@pytest.mark.parametrize("kind", sorted(KINDS.keys() - {"network"}))
def test_every_chart_is_drawn_full_or_empty(examples, kind):
    full = draw(kind, examples, "fr", {}, {"crop": ["blé", "colza"]})
    assert not full.is_empty
    assert "Blé, colza" in texts(full)
    empty = draw(kind, examples, "en", {}, {"crop": ["blé", "colza"], "to": 1990})
    assert {"Nothing was reported", "no bulletin"} & set(texts(empty))


@pytest.mark.parametrize("name", ["a.png", "a.SVG", "a.html"])
def test_the_command_writes_each_format(run, examples, tmp_path, name):
    status, out, err = run("plot", "--crop", "colza", "map", "--graph", examples.folder, "-o", name)
    assert (status, out, err) == (0, "", f"{name}: Colza\n")
    if name.endswith("png"):
        assert Image.open(tmp_path / name).width > 1000
    else:
        assert "Colza" in (tmp_path / name).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("pie -o a.png", 'unknown chart "pie"'),
        ("map -o a.pdf", "must end in .png, .svg, .html"),
        ("map -o a.png --crop colsa", 'did you mean "colza"'),
        ("map -o a.png --step year", "--step does not apply to map; it is for timeline"),
        ("map -o a.png --lang de", 'unknown language "de"'),
        ("network -o a.png", "a network needs two roles of one type"),
        ("venn -o a.png --crop blé", "2 to 4 names"),
        ("venn -o a.png --relation crop-stage", "does not relate two concepts"),
    ],
)
def test_a_wrong_call_writes_nothing(run, examples, tmp_path, arguments, message):
    status, _, err = run("plot", *arguments.split(), "--graph", examples.folder)
    assert status == 2
    assert message in err
    assert not list(tmp_path.iterdir())


def test_the_bars_of_a_timeline_add_up_to_the_bulletins(season):
    chart = draw("timeline", season, "en", {}, {"disease": "rouille jaune"})
    bars = [(r["start"], r["shade"], r["low"], r["high"]) for r in chart.spec["data"]["values"]]
    assert bars[:-2] == [("2012-06-01", "high", 0, 1), ("2012-06-01", "not stated", 1, 2)]


def test_a_name_stands_for_its_narrower_concepts(season):
    filters = {"crop": ["wheat", "orge"], "disease": ["rouille jaune", "rouille"]}
    assert set(draw("proportions", season, "en", {}, filters).data.rows) == {
        *(("blé", "rouille", 5), ("blé", "rouille jaune", 2), ("orge", "rouille", 1))
    }


@pytest.mark.parametrize("filters", [{}, {"disease": "rouille"}, {"crop": "céréale"}])
def test_a_name_that_a_chart_chose_counts_as_one_that_was_given(examples, filters):
    chart = draw("proportions", examples, "en", {}, filters)
    named = chart.spec["layer"][0]["encoding"]["fill"]["scale"]["domain"]
    rows = [row for row in chart.data.rows if row[1] in named]
    assert len(rows) > 3
    for crop, agent, documents in rows:
        kind = "pest" if examples.concepts.named("pest", agent) else "disease"
        found = examples.query("crop", crop=crop, **{kind: agent})
        assert len({row["source"] for row in found}) == documents, (crop, agent)


def test_the_zones_of_a_venn_diagram(season):
    chart = draw("venn", season, "en", {}, {"crop": ["blé", "céréale", "colza"]})
    assert chart.data.rows == [
        *(("blé ∩ céréale", "rouille brune du blé"), ("blé ∩ céréale", "rouille jaune")),
        *(("céréale", "rouille naine"), ("colza", "méligèthe")),
    ]
    assert [len(venn._middles(shapes)) for shapes in venn._LAYOUTS.values()] == [3, 7, 15]


def test_a_name_stays_text_in_a_page(tiny, inputs, tmp_path):
    name = "</script><script>alert(1)</script>"
    (tiny / "pests.txt").write_text(f"{name}:L:aphid:\nslug:L:\n")
    kgx.build(inputs, tmp_path / "graph", profile=tiny)
    chart = kgx.plot("proportions", tmp_path / "graph", pest=["aphid", "slug"])
    chart.save(tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert page.count("</script") == 2
    assert json.loads(re.search(r'"#chart", (.*), \{renderer', page)[1]) == json.loads(
        json.dumps(chart.spec)
    )
    assert name in texts(chart)


# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
VISIONS = {
    "protanopia": ((0.152, 1.053, -0.205), (0.115, 0.786, 0.099), (-0.004, -0.048, 1.052)),
    "deuteranopia": ((0.367, 0.861, -0.228), (0.280, 0.673, 0.047), (-0.012, 0.043, 0.969)),
    "tritanopia": ((1.256, -0.077, -0.179), (-0.078, 0.931, 0.148), (0.005, 0.691, 0.304)),
}
TO_XYZ = ((0.434, 0.376, 0.190), (0.213, 0.715, 0.072), (0.018, 0.109, 0.873))


def lab(colour, vision):
    values = [(value / 255) ** 2.2 for value in ImageColor.getrgb(colour)]
    for matrix in vision, TO_XYZ:
        values = [max(0, sum(a * b for a, b in zip(row, values, strict=True))) for row in matrix]
    x, y, z = (value ** (1 / 3) for value in values)
    return 116 * y, 500 * (x - y), 200 * (y - z)


@pytest.mark.parametrize("vision", VISIONS)
def test_colour_blind_readers_tell_the_colours_of_a_chart_apart(vision):
    shades = [*colours.ramp(5), *colours._OTHERS.values()]
    for palette in shades, [*colours.ramp(4), colours.REST], [*colours.CATEGORIES, colours.REST]:
        for pair in combinations(palette, 2):
            one, other = (lab(colour, VISIONS[vision]) for colour in pair)
            assert sum((a - b) ** 2 for a, b in zip(one, other, strict=True)) > 10**2, pair


def test_an_answer_as_a_data_frame(season):
    frame = season.query("crop", disease="rouille").to_pandas()
    assert (frame["date"].dt.year.max(), frame["date"].isna().sum()) == (2019, 2)
    assert frame["crop"].value_counts()["blé"] == 4
    assert season.query("threats").to_pandas()["seen"].dtype == "Int64"
    assert list(season.query("crop", to=1990).to_pandas().columns) == list(frame.columns)


def test_parallel_counts_a_former_region_in_its_successor(season):
    chart = draw("parallel", season, "en", {}, {"disease": "rouille"})
    regions = {"Bourgogne-Franche-Comté", "Centre-Val de Loire", "Corse"}
    assert {row["region"] for row in chart.data} == regions
    assert "Bourgogne" not in texts(chart)
