"""The pages of persons, and networks in a browser."""

import csv
import io

import pytest
from lxml import html
from playwright.sync_api import expect

import kgx

PHONE = {"width": 390, "height": 800}


@pytest.fixture(scope="module")
def served(serving, people_graph):
    with serving(people_graph.folder) as server:
        yield server


def page(server, path, **parameters):
    reply = server.get(path, **parameters)
    assert reply.status_code == 200, path
    return html.fromstring(reply.text)


def cells(row):
    return [" ".join(cell.text_content().split()) for cell in row]


def settled(page, title):
    expect(page.locator("h1")).to_have_text(title, timeout=20_000)
    page.wait_for_selector("body:not([aria-busy])")


def chemist(server):
    return page(server, "/", name="marrowby").xpath("//tr[td='chemist']//a/@href")[0]


def test_the_home_page_tells_namesakes_apart(served):
    rows = page(served, "/", name="MARROW helen").xpath("//tbody/tr")
    assert [cells(row)[:4] for row in rows] == [
        ["Helen Marrowby", "chemist", "British", "1931-03-12"],
        ["Helen Marrowby", "singer", "Canadian", "1984-08-09"],
    ]


def test_every_link_of_a_person_leads_somewhere(served):
    paths = "/", chemist(served), "/network", "/observations", "/explore"
    links = {link for path in paths for link in page(served, path).xpath("//a/@href")}
    links = {link for link in links if link.startswith("/")}
    assert {link.split("/")[1] for link in links} >= {"person", "document", "csv", "query"}
    for link in links:
        assert not page(served, link).find_class("fault"), link


@pytest.mark.parametrize(
    ("path", "status"),
    [
        *(("/person/0", 404), ('/person/"}', 404), ("/csv/person/0/ties", 404)),
        *(("/network?top=many", 400), ("/network?top=1", 400), ("/persons?page=0", 404)),
        *((f"/persons?name={'a' * 201}", 400), ('/persons?name="\\%00', 200)),
        *(("/network?relation=gender", 200), ("/network?text=zebra", 200)),
    ],
)
def test_odd_addresses(served, path, status):
    assert served.get(path).status_code == status


def test_other_profiles_have_no_such_pages(site):
    assert {site.get(path).status_code for path in ("/persons", "/person/0", "/network")} == {404}


def test_the_table_and_the_csv_hold_the_edges_that_are_drawn(served):
    rows = page(served, "/network", top=3).xpath("//table[@class='edges']/tbody/tr")
    text = served.get("/csv/network", top=3).content.decode("utf-8-sig")
    listed = [[r["from"], r["to"], r["observations"]] for r in csv.DictReader(io.StringIO(text))]
    assert [row.xpath(".//a/text()") for row in rows] == listed
    assert len({name for row in listed for name in row[:2]}) == 3


def test_observations_and_documents_show_values(served):
    table = page(served, "/observations", relation="birth-date", text="singer")
    (row,) = table.find_class("observation")
    assert cells(row)[:2] == ["Helen Marrowby", "Born: 1984-08-09"]
    document = page(served, row.xpath("td[@class='quote']/a/@href")[0])
    assert cells(document.xpath("//li[@aria-current='true']/a")) == ["Born: 1984-08-09"]


def test_from_a_search_to_the_evidence_by_keyboard(served, visit):
    page = visit(served.url)
    page.get_by_role("textbox", name="Name").focus()
    page.keyboard.type("marrowby\n")
    expect(page.locator("#summary")).to_have_text("2 people")
    for key in *["Tab"] * 4, "Enter":
        page.keyboard.press(key)
    settled(page, "Helen Marrowby")
    expect(page.locator("#namesakes")).to_contain_text("singer")
    expect(page.locator("[data-relation=parent] dt").first).to_have_text("Parent of")
    expect(born := page.locator("[data-attribute=birth-date]")).to_contain_text("confidence")
    born.get_by_role("link").first.press("Enter")
    expect(page.locator("#evidence")).to_contain_text("12 March 1931")


@pytest.mark.parametrize("options", [{}, {"viewport": PHONE, "locale": "fr"}])
def test_a_node_leads_to_its_person(served, visit, options):
    page = visit(f"{served.url}/network", **options)
    for name in "Alice Oakhollow", "Thomas Oakhollow":
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        page.locator(f'.chart path[aria-label^="{name}"]').click()
        settled(page, name)


def test_a_play_leads_to_its_characters_and_their_words(serving, visit, tmp_path):
    (tmp_path / "a.txt").write_text("ACT I\n\nSCENE I\n\nROMEO.\nO.\n\nJULIET.\nO.\n\nROMEO.\nO.")
    kgx.build(tmp_path / "a.txt", tmp_path / "graph", profile="play")
    with serving(tmp_path / "graph") as server:
        for filters, count in ({}, "2"), ({"speaker": "Romeo"}, "1"):
            (link,) = page(server, "/", **filters).xpath("//table//td[last()]/a")
            found = page(server, link.get("href")).xpath("//b[@data-count='observations']/text()")
            assert [link.text] == found == [count]
        shown = visit(server.url)
        shown.locator('.chart path[aria-label="Juliet"]').click()
        settled(shown, "Juliet")


def test_text_stays_text(serving, visit, tmp_path, write_lines):
    markup = "<img src=x onerror=alert(1)>"
    text = f"Ada O'Quill is a British chemist {markup}. Her brother Brin O'Quill is a painter."
    path = write_lines(tmp_path / "a.jsonl", {"id": markup, "text": text})
    kgx.build(path, tmp_path / "graph", profile="people")
    with serving(tmp_path / "graph") as server:
        page = visit(f"{server.url}/?name={markup}")
        expect(page.locator("#summary")).to_contain_text(markup)
        page.get_by_role("link", name="Show everyone").click()
        page.get_by_role("link", name="Ada O'Quill", exact=True).click()
        settled(page, "Ada O'Quill")
        expect(page.locator("#mentions")).to_contain_text(markup)
        expect(page.locator(".chart svg")).to_contain_text("Ada O'Quill")
