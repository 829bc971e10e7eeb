import lxml.html
import pytest

from kgx import pipeline, review
from kgx.model import Document, Mark

TOP = "BSV Bretagne n°3 du 14 mai 2019\n\n"
BULLETIN = f"{TOP}Colza\n\nMéligèthes\nDes adultes sont observés.\n"


def reasons(text, profile, marks=()):
    explanation = review.explain(Document("a", text, marks=marks), profile=profile)
    return {mention.text: reason for mention, reason in explanation.drops}


def test_it_explains_what_the_pipeline_extracts(profile):
    document = Document("a", BULLETIN + "Le vol a commencé à Quimper.\n")
    explanation = review.explain(document, profile=profile)
    extraction = pipeline.extract(document, profile)
    assert explanation.relations == extraction.relations != ()
    assert explanation.outline.header == extraction.header


def test_the_text_has_the_header_the_tree_and_the_reasons(profile):
    text = review.as_text(review.explain(Document("a", BULLETIN), profile=profile))
    assert "  date         2019-05-14\n" in text
    assert "  colza  (line 3)\n    méligèthe  (line 5)\n" in text
    assert "  crop-pest: colza / méligèthe\n    status: present\n" in text
    assert 'line 6, rule heading, cue "observés"\n      > Des adultes sont observés.\n' in text


@pytest.mark.parametrize(
    ("text", "name", "reason"),
    [
        ("Colza\n\nRéglementation\nLisez bien. Les limaces aussi.", "limaces", '"Réglementation"'),
        ("Des limaces sont observées.", "limaces", "no crop is in force"),
        ("Colza\n\nOn a vu du piétin ici.", "piétin", "not a usual crop for it: colza"),
        (
            "Blé\n\nOn a vu des rouilles ici.\n\nRouille jaune\nDes pustules sont observées.\n\n"
            "Rouille brune\nDes pustules sont observées.",
            "rouilles",
            "a more precise relation took its place: blé / rouille jaune",
        ),
    ],
)
def test_why_a_name_was_dropped(profile, text, name, reason):
    assert reason in reasons(TOP + text, profile)[name]


@pytest.mark.parametrize("kind", ["margin", "caption"])
def test_a_name_dropped_for_its_layout(profile, kind):
    text = f"{BULLETIN}\nQuelques grosses limaces"
    mark = Mark(kind, len(BULLETIN) + 1, len(text))
    assert reasons(text, profile, (mark,))["limaces"].startswith(f"in a {kind}")


def test_a_text_cannot_become_markup_or_steer_a_terminal(profile):
    hostile = "\"><script>alert(1)</script><img src=x onerror='y'> &amp; \x1b[2J"
    text = f"{TOP}Colza\n\nDes méligèthes {hostile} sont observés."
    explanation = review.explain(Document(f"</title>{hostile}", text), profile=profile)
    page = lxml.html.fromstring(review.as_page(explanation))
    assert not page.xpath("//script | //img | //*[@src or @onerror]")
    assert page.find_class("text")[0].text_content() == text.replace("\x1b", " ")
    assert "\x1b" not in review.as_text(explanation)


def test_every_link_leads_to_highlighted_text(profile):
    text = f"{BULLETIN}\nRéglementation\nLes limaces aussi."
    page = lxml.html.fromstring(
        review.as_page(review.explain(Document("a", text), profile=profile))
    )
    links = set(page.xpath("//@href"))
    assert len(links) > 3
    assert links <= {f"#{name}" for name in page.xpath("//@id")}
    assert [s.text for s in page.find_class("text")[0].find_class("dropped")] == ["limaces"]


def test_the_command_prints_or_writes(run, tiny, inputs, tmp_path):
    status, out, _ = run("explain", inputs / "a.txt", "--profile", tiny)
    assert (status, "crop-pest: wheat / aphid" in out) == (0, True)
    assert run("explain", inputs / "a.txt", "--profile", tiny, "-o", "a.html") == (0, "", "")
    printed = run("explain", inputs / "a.txt", "--profile", tiny, "-o", "-")[1]
    assert printed == (tmp_path / "a.html").read_text(encoding="utf-8")


def test_the_page_never_replaces_its_document(run, tiny, tmp_path):
    (tmp_path / "a.html").write_text("<p>Wheat</p>")
    status, _, err = run("explain", "a.html", "--profile", tiny, "-o", "./a.html")
    assert (status, "is the document itself" in err) == (2, True)
    assert (tmp_path / "a.html").read_text() == "<p>Wheat</p>"


def test_one_document_of_many(run, tiny, tmp_path, write_lines):
    path = write_lines(tmp_path / "a.jsonl", *({"id": i, "text": "Wheat"} for i in ("one", "two")))
    assert run("explain", path, "--profile", tiny, "--id", "two")[1].startswith("two\n")
    assert '--id "one"' in run("explain", path, "--profile", tiny)[2]
    assert 'did you mean "two"' in run("explain", path, "--profile", tiny, "--id", "twoo")[2]
    assert run("explain", "none.txt")[::2] == (
        1,
        "none.txt: no such file or folder; check the path\n",
    )
