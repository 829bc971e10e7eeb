import json
import re
from pathlib import Path

import pytest

from kgx.curate import suggest

PAGE = """<h1>Wheat</h1>
<h2>Aphid</h2><p>A few were found.</p>
<h2>Sawfly</h2><p>The sawfly is flying.</p>
<h2>Slug</h2><p>One slug (Deroceras reticulatum) was found, and a leatherjaket too.</p>
<h2>Aphid of roots</h2><p>An aphid was found.</p>
<h3>Weather</h3><p>The weather is dry.</p>"""


@pytest.fixture
def pages(tiny, tmp_path):
    with (tiny / "profile.toml").open("a") as file:
        file.write('[language]\nlinking = "of and"\n')
    (tiny / "pests.txt").write_text("aphid:L:\nslug:L:\nleatherjacket:L:\nfly of stems:L:\n")
    (folder := tmp_path / "pages").mkdir()
    (folder / "a.html").write_text(PAGE)
    (folder / "b.html").write_text(PAGE.replace("leatherjaket", "leatherjacket"))
    return folder


def test_each_kind_is_found_and_ranked_by_documents(pages, tiny):
    found = suggest(pages, profile=tiny)
    assert [suggestion[:5] for suggestion in found] == [
        ("Deroceras reticulatum", 2, "pest", "latin", "slug"),
        ("aphid of roots", 2, "pest", "complement", "aphid"),
        ("sawfly", 2, "pest", "heading", ""),
        ("leatherjaket", 1, "pest", "spelling", "leatherjacket"),
    ]
    assert all(s.term.lower() in s.example.lower() for s in found)
    assert suggest(pages, profile=tiny, min_documents=2) == found[:3]


def test_a_term_once_added_is_no_longer_suggested(pages, tiny):
    with (tiny / "pests.txt").open("a") as file:
        file.writelines(f"{found.term}:L:\n" for found in suggest(pages, profile=tiny))
    assert suggest(pages, profile=tiny) == []


def test_a_bad_input_does_not_stop_the_others(run, pages, tiny):
    (pages / "c.txt").write_text("")
    options = "--profile", tiny, "--format", "json", "--limit", 1
    status, printed, said = run("dict", "suggest", pages, *options)
    assert status == 1
    assert [row["term"] for row in json.loads(printed)] == ["Deroceras reticulatum"]
    assert "c.txt" in said and "1 term of 4" in said


@pytest.mark.parametrize("tool", ["check", "convert", "suggest"])
def test_every_option_is_documented(run, tool):
    page = (Path(__file__).parents[2] / "docs" / "dictionary-tools.md").read_text(encoding="utf-8")
    options = set(re.findall(r"--[a-z-]+", run("dict", tool, "--help")[1])) - {"--help"}
    assert "--profile" in options
    assert options <= set(re.findall(r"--[a-z-]+", page))


def test_suggest_takes_no_base(run, inputs):
    status, _, said = run("dict", "suggest", inputs, "--base", "https://example.org/")
    assert status == 2
    assert "unrecognized arguments: --base" in said
