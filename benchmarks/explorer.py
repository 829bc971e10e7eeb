"""Time the explorer: changes of filter in a real browser, then 20 users at once.

python benchmarks/explorer.py GRAPH
"""

import random
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from statistics import median
from urllib.parse import urlencode

import requests
from measure import KGX, report
from playwright.sync_api import sync_playwright

import kgx

_VIEWS = "/map", "/timeline", "/calendar", "/observations"
_CHANGES, _USERS, _PAGES_EACH = 120, 20, 10
_EXAMPLES = """
SELECT ?crop ?agent ?scheme ?region (YEAR(?day) AS ?year) ?quote {
  ?report :crop/rdfs:label ?crop ; :agent ?a ; prov:wasDerivedFrom ?bulletin ;
    kgx:evidence/oa:exact ?quote .
  ?a rdfs:label ?agent ; skos:inScheme ?scheme .
  ?bulletin dct:date ?day ; dct:spatial/rdfs:label ?region .
} ORDER BY ?report LIMIT 5000"""
# From the click on a link until the new page, with its chart, has been painted.
_FOLLOW = """address => new Promise(done => {
  const link = Object.assign(document.createElement("a"), {href: address});
  const started = performance.now();
  document.getElementById("page").append(link);
  link.click();
  new MutationObserver((_, watch) => {
    if (document.body.hasAttribute("aria-busy")) return;
    watch.disconnect();
    requestAnimationFrame(() => setTimeout(() => done((performance.now() - started) / 1000)));
  }).observe(document.body, {attributes: true});
})"""


def addresses(graph: kgx.Graph, seed: int) -> Iterator[str]:
    """No two alike. Each has some of the filters that one report, drawn at random, would pass."""
    chance, rows, seen = random.Random(seed), list(graph.query(_EXAMPLES)), set()
    while True:
        row = chance.choice(rows)
        words = [word for word in str(row["quote"]).split() if word.isalpha()] or ["risque"]
        filters = [
            (0.5, {"crop": row["crop"]}),
            (0.5, {str(row["scheme"]).rpartition("/")[2]: row["agent"]}),
            (0.3, {"region": row["region"]}),
            (0.3, {"from": row["year"], "to": chance.choice([row["year"], ""])}),
            (0.2, {"status": chance.choice(["any", "absent", "expected"])}),
            (0.2, {"risk": chance.choice(["high", "moderate", "low"])}),
            (0.2, {"text": chance.choice(words)}),
        ]
        kept = {k: v for odds, some in filters if chance.random() < odds for k, v in some.items()}
        if (query := urlencode(kept)) not in seen:
            seen.add(query)
            yield f"{chance.choice(_VIEWS)}?{query}"


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    command = [*KGX, "serve", "--graph", folder, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            yield server.stdout.readline().decode().strip().removesuffix("/")
        finally:
            server.terminate()


def measure(folder: Path) -> None:
    graph = kgx.Graph(folder)
    with serving(folder) as home, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1400, "height": 900})
        page.goto(home)
        page.wait_for_selector("body:not([aria-busy])")
        times = {a: page.evaluate(_FOLLOW, a) for a in islice(addresses(graph, 1), _CHANGES)}
        browser.close()
    for view in (*_VIEWS, "/"):
        own = {address: taken for address, taken in times.items() if address.startswith(view)}
        middle, slowest = median(own.values()), max(own, key=own.__getitem__)
        figure = f"median {middle * 1000:.0f} ms, worst {own[slowest] * 1000:.0f} ms ({slowest})"
        name = "a change of filter" if view == "/" else f"a change of filter, {view}"
        report(name, figure, "300 ms, 1 s", middle <= 0.3 and own[slowest] <= 1)

    with serving(folder) as home, ThreadPoolExecutor(_USERS) as users:
        pages = [home + address for address in islice(addresses(graph, 2), _USERS * _PAGES_EACH)]
        started = time.perf_counter()
        replies = list(users.map(requests.get, pages))
        rate = len(pages) / (time.perf_counter() - started)
    errors = sum(not reply.ok for reply in replies)
    waits = [reply.elapsed.total_seconds() for reply in replies]
    figure = f"{errors} errors in {len(pages)} pages, {rate:.1f} a second"
    figure += f"; median {median(waits):.1f} s, worst {max(waits):.1f} s"
    report(f"{_USERS} users who never pause", figure, "no error", not errors)


if __name__ == "__main__":
    measure(Path(sys.argv[1]))
