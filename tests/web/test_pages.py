import csv
import io
import random
import socket
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import psutil
import pytest
from lxml import html

import kgx


def page(server, path, **parameters):
    reply = server.get(path, **parameters)
    assert reply.status_code == 200, reply.text
    return html.fromstring(reply.text)


def counts(server, path="/observations", **parameters):
    return list(map(int, page(server, path, **parameters).xpath("//*[@data-count]/text()")))


def table(reply):
    assert reply.content.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(reply.content.decode("utf-8-sig"))))


def crawl(server, most):
    """Follow links at random. Return the kinds of page that were met."""
    chance, waiting, seen, kinds = random.Random(0), {"/": ["/"]}, {"/"}, set()
    for _ in range(most):
        if not (left := [kind for kind, paths in waiting.items() if paths]):
            break
        paths = waiting[kind := chance.choice(left)]
        reply = server.get(path := paths.pop(chance.randrange(len(paths))))
        assert reply.status_code == 200, path
        kinds.add(kind)
        if reply.headers["content-type"].startswith("text/html"):
            tree = html.fromstring(reply.text)
            assert not tree.find_class("fault"), path
            for link in sorted(set(tree.xpath("//a[starts-with(@href, '/')]/@href")) - seen):
                seen.add(link)
                waiting.setdefault(urlsplit(link).path.split("/")[1], []).append(link)
    return kinds - {"/", ""}


def test_every_link_leads_somewhere(site):
    assert crawl(site, 150) == {
        *("map", "timeline", "calendar", "observations", "concept", "concepts"),
        *("document", "original", "csv", "query"),
    }


def test_another_profile_gets_the_explorer(serving, tmp_path):
    (tmp_path / "play.txt").write_text(
        "ACT I\n\nSCENE I. A street.\n\nROMEO.\nWhere is Tybalt?\n\nJULIET.\nGone.\n"
    )
    kgx.build(tmp_path / "play.txt", tmp_path / "graph", profile="play")
    with serving(tmp_path / "graph") as server:
        assert crawl(server, 60) >= {"observations", "concept", "document", "csv"}
        assert counts(server, speaker="Romeo", other="tybalt") == [1, 1]
        assert page(server, "/").xpath("//input[@data-type]/@name") == [
            "speaker",
            "other",
            "act",
            "scene",
        ]
        assert server.get("/map").status_code == 404


@pytest.mark.parametrize(
    ("header", "language"),
    [
        ("fr-CH,fr;q=0.9,en;q=0.8", "fr"),
        ("de,en;q=0.5,fr;q=0.7", "fr"),
        ("de", "en"),
        ("fr;q=x", "en"),
    ],
)
def test_the_language_is_the_browsers_unless_the_address_has_one(site, header, language):
    headers = {"accept-language": header}
    assert page(site, "/", headers=headers).get("lang") == language
    assert page(site, "/", headers=headers, lang="en").get("lang") == "en"


@pytest.mark.parametrize(
    "view", ["map", "timeline", "observations", "by-agent", "concept/crop/ble"]
)
def test_a_views_query_gives_its_csv(site, examples_graph, view):
    filters = {"crop": "blé", "text": "risque", "status": "any"}
    answer = examples_graph.query(page(site, f"/query/{view}", **filters).findtext(".//textarea"))
    assert len(answer) > 3
    cells = [["" if cell is None else str(cell) for cell in row] for row in answer.rows]
    assert table(site.get(f"/csv/{view}", **filters)) == [list(answer.columns), *cells]


def test_the_pages_of_a_table_hold_every_observation_once(site, examples_graph):
    rows = examples_graph.query("crop", status="any")
    pages = (
        page(site, "/observations", status="any", page=n) for n in range(1, len(rows) // 50 + 3)
    )
    links = [link for tree in pages for link in tree.xpath("//td[@class='quote']/a/@href")]
    assert len(links) == len(set(links)) == len(rows) > 100


def test_a_concept(site):
    tree = page(site, "/concept/pest/puceron-cendre-du-chou")
    assert "Brevicoryne brassicae" in tree.text_content()
    assert tree.get_element_by_id("broader").text_content().strip() == "puceron cendré"
    assert tree.get_element_by_id("usual-subjects").xpath(".//a")
    assert tree.xpath("//a[starts-with(@href, 'http://aims.fao.org/aos/agrovoc/c_')]")


@pytest.mark.parametrize(
    ("filters", "words"),
    [
        ({"crop": "colsa"}, "“colsa” is not known as a crop. colza"),
        ({"from": "mai"}, "“mai” is not a date"),
        ({"from": 2020, "to": 2010}, "in that order"),
        ({"text": "?"}, "cannot be searched for"),
        ({"crp": "blé"}, "no filter “crp”"),
        ({"risk": "high", "substance": "cuivre"}, "substance"),
    ],
)
def test_a_wrong_filter_is_explained_and_never_ignored(site, filters, words):
    (fault,) = page(site, "/", **filters).find_class("fault")
    assert words in " ".join(fault.text_content().split())
    assert site.get("/csv/map", **filters).status_code == 400


def test_odd_addresses_are_no_server_errors(site):
    chance = random.Random(0)
    paths = ["/", "/calendar", "/observations", "/csv/timeline", "/complete", "/query/by-crop"]
    paths += [
        "/document/%3E",
        "/original/..%2f..",
        "/concept/crop/%00",
        "/csv/x/y/z",
        "/static/../app.py",
    ]
    names = [
        "crop",
        "region",
        "from",
        "to",
        "text",
        "page",
        "level",
        "step",
        "relation",
        "type",
        "_",
    ]
    values = [
        "\0",
        "0",
        "²",
        "-1",
        "9" * 30,
        '"}',
        "any",
        "0001-01-01",
        "9999-12-31",
        "blé",
        ",",
        "é" * 3000,
    ]
    for _ in range(200):
        parameters = {
            chance.choice(names): chance.choice(values) for _ in range(chance.randint(1, 2))
        }
        assert site.get(path := chance.choice(paths), **parameters).status_code < 500, (
            path,
            parameters,
        )


def test_twenty_users_at_once(site, examples_graph):
    years = range(2004, 2024)
    with ThreadPoolExecutor(20) as users:
        found = list(users.map(lambda year: counts(site, "/", to=year, text="le")[:1], years))
    rows = (len(examples_graph.query("crop", to=year)) for year in years)
    assert found == [[number] if number else [] for number in rows]


def test_it_listens_on_loopback_and_answers_only_to_its_own_names(site):
    sockets = psutil.Process(site.pid).net_connections()
    assert {one.laddr.ip for one in sockets if one.status == "LISTEN"} == {"127.0.0.1"}
    for host in "localhost:1", "[::1]:8000", "127.0.0.1", "LOCALHOST.":
        assert site.get("/", {"host": host}).status_code == 200
    for host in "kgx.invalid", "localhost.kgx.invalid", "127.0.0.1@kgx.invalid", "192.0.2.1", "":
        for path in "/", "/sparql", "/static/style.css":
            assert "--allow-host" in site.get(path, {"host": host}).text


def test_another_site_may_only_link(site):
    foreign = {"sec-fetch-site": "cross-site"}
    assert (
        site.get("/sparql", foreign | {"sec-fetch-dest": "image"}, query="ASK {}").status_code
        == 403
    )
    reply = site.get("/", foreign | {"sec-fetch-dest": "document"})
    assert "script-src 'self';" in reply.headers["content-security-policy"]
    assert "access-control-allow-origin" not in reply.headers


def test_builds_removals_and_changed_files_show_without_a_restart(serving, tiny, inputs, tmp_path):
    folder = tmp_path / "graph"
    kgx.build(inputs, folder, profile=tiny)
    with serving(folder, "--allow-host", "kgx.invalid") as server:

        def documents():
            query = "SELECT ?d { ?d a kgx:Document }"
            return len(server.get("/sparql", query=query).json()["results"]["bindings"])

        assert server.get("/", {"host": "kgx.invalid:80"}).ok
        assert (counts(server), documents()) == ([2, 2], 2)
        source = "<h1>Wheat</h1><p>=1+1 slug; @hail.</p><script>alert(1)</script>"
        (inputs / "=é.html").write_text(source)
        kgx.build(inputs, folder)
        assert (counts(server), documents()) == ([3, 3], 3)
        row = table(server.get("/csv/observations", crop="wheat", pest="slug"))[1]
        assert {"'=é.html", "'=1+1 slug; @hail."} <= set(row)

        (link,) = page(server, "/observations", text="hail").xpath("//td/a/@href")
        (address,) = page(server, link).xpath("//a[@id='original']/@href")
        original = server.get(address)
        assert (original.text, original.headers["content-type"]) == (
            source,
            "application/octet-stream",
        )
        assert original.headers["content-disposition"].startswith("attachment")
        (inputs / "=é.html").write_text("private notes")
        assert server.get(address).status_code == 410

        kgx.remove("=é.html", folder)
        assert (counts(server), documents()) == ([2, 2], 2)
        assert server.get(link).status_code == 404


def test_a_missing_graph_or_a_taken_port(run, graph):
    assert "no graph here" in run("serve")[2]
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, _, err = run("serve", "--graph", graph.folder, "--port", taken.getsockname()[1])
    assert status == 1
    assert "give another --port" in err
