"""Time every command, its call in Python and every page, on a small and a large input.

python benchmarks/interfaces.py DATA SCRATCH [WORD...]

DATA holds bsv-archive/, bsv-labelled/, agrovoc/, outbreaks/, people/ and ppi/. SCRATCH keeps the
inputs and graphs for the next run. With words, only the rows that hold one are timed.
"""

import json
import random
import shlex
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from functools import cache
from itertools import islice
from pathlib import Path

import corpus
import requests
from explorer import serving
from measure import KGX, run

import kgx
from kgx import curate, review
from kgx.link import link
from kgx.validate import validate

SIZES = {"small": (20, 20, 20), "large": (6000, 3000, 1500)}
"""Of bulletins, outbreak news, and texts on people."""
_JOBS, _SEED = 2, 10
_CROP, _BOTH = {"crop": "blé"}, {"crop": "blé", "disease": "rouille"}
_PLOTS = "timeline", "calendar", "map", "parallel", "proportions", "venn"


def quiet(fault: object) -> None:
    """A real folder has unreadable files."""


def prepare(data: Path, size: str, originals: Callable[[], list]) -> None:
    """Write the inputs into the current folder."""
    bulletins, news, people = SIZES[size]
    is_small, chance = size == "small", random.Random(_SEED)
    texts = corpus.variants(originals(), _SEED)
    corpus.write(texts, Path("bulletins"), range(bulletins))
    corpus.write(texts, Path("week"), range(bulletins, bulletins + 5))
    Path("long.txt").write_text("\n\n".join(islice(texts, 1 if is_small else 50)), "utf-8")
    for name, count, source in (
        ("news", news, data / "outbreaks" / "relevance.jsonl"),
        ("people", people, data / "people" / "birth-dates.jsonl"),
    ):
        pool = [json.loads(line)["text"] for line in source.read_text("utf-8").splitlines()]
        records = (
            {"id": str(n), "date": f"2019-{n % 12 + 1:02}-{n % 28 + 1:02}", "text": text}
            for n in range(count)
            for text in ["\n\n".join(chance.sample(pool, 2))]
        )
        Path(f"{name}.jsonl").write_text("\n".join(map(json.dumps, records)), "utf-8")
    labelled = (data / "outbreaks" / "relevance.jsonl").read_text("utf-8").splitlines()
    labelled = chance.sample(labelled, 40) if is_small else labelled
    Path("relevance.jsonl").write_text("\n".join(labelled), "utf-8")
    shutil.copy(data / "ppi" / ("LLL.xml.gz" if is_small else "IEPA.xml.gz"), "ppi.xml.gz")
    shutil.copy(data / "agrovoc" / "old-release-fr.rdf.gz", "thesaurus.rdf.gz")
    labels = (data / "bsv-labelled" / "labels.jsonl").read_text("utf-8").splitlines()
    Path("labels.jsonl").write_text("\n".join(labels[: 2 if is_small else None]), "utf-8")
    Path("labelled").symlink_to(data / "bsv-labelled" / "bulletins")
    names = (f"name {n}:L:other name {n}:" for n in range(100 if is_small else 50_000))
    Path("names.txt").write_text("\n".join(names), "utf-8")
    Path("pdfs").mkdir()
    for path in sorted((data / "bsv-archive" / "pdf").iterdir())[: 3 if is_small else None]:
        shutil.copy(path, "pdfs")


def jobs(store: str) -> Iterator[tuple[str, Callable[[], object], Callable[[], object] | None]]:
    """Each command, the same job in Python, and what undoes it."""

    def erase(*names: str) -> Callable[[], object]:
        return lambda: subprocess.run(["rm", "-rf", *names], check=True)

    def add() -> object:
        return kgx.build("week", jobs=_JOBS)

    def built(inputs: str, graph: str, profile: str) -> Callable[[], object]:
        return lambda: kgx.build(inputs, graph, profile=profile, jobs=_JOBS)

    yield "build bulletins", lambda: kgx.build("bulletins", jobs=_JOBS), erase("kgx-graph")
    for name, profile in ("news", "animal-health"), ("people", "people"):
        command = f"build {name}.jsonl --profile {profile} --graph {name}"
        yield command, built(f"{name}.jsonl", name, profile), erase(name)
    yield "build bulletins # again", lambda: kgx.build("bulletins", jobs=_JOBS), None
    yield "remove week", lambda: kgx.remove("week", jobs=_JOBS), add
    yield "build week", add, lambda: add() and kgx.remove("week")
    for name in "bulletins", "pdfs":
        yield (
            f"extract {name} -o out.csv",
            lambda name=name: kgx.extract_to("out.csv", name, jobs=_JOBS, on_error=quiet),
            None,
        )
    graph = kgx.Graph
    plain = {
        "status": lambda: graph().status(),
        "query": kgx.questions,
        "query crop-disease --crop blé --disease rouille": lambda: graph().query(
            "crop-disease", **_BOTH
        ),
        "query crop": lambda: graph().query("crop"),
        "query outbreaks --graph news": lambda: graph("news").query("outbreaks"),
        "query people --graph people": lambda: graph("people").query("people"),
        **{
            f"plot {kind} -o out.png": lambda kind=kind: kgx.plot(kind).save("out.png")
            for kind in _PLOTS
        },
        "plot network --graph people -o out.png": lambda: kgx.plot("network", "people").save(
            "out.png"
        ),
        "compare --crop blé": lambda: kgx.compare(**_CROP),
        "export -o out.ttl": lambda: graph().export("out.ttl"),
        "export -o out.jsonld": lambda: graph().export("out.jsonld"),
        "export --ontology -o out.owl": lambda: kgx.export_ontology("out.owl"),
        f"load {store}/store": lambda: graph().load_into(f"{store}/store", "urn:other"),
        f"load {store}/store # again": lambda: graph().load_into(f"{store}/store"),
        f"query crop-disease --crop blé --disease rouille --endpoint {store}/query": lambda: (
            kgx.RemoteGraph(f"{store}/query").query("crop-disease", **_BOTH)
        ),
        "validate": lambda: validate(jobs=_JOBS),
        "explain long.txt -o out.html": lambda: review.write_page(
            review.explain("long.txt"), "out.html"
        ),
        "evaluate labelled --labels labels.jsonl": lambda: review.evaluate(
            "labelled", "labels.jsonl"
        ),
        "resolve people.jsonl": lambda: kgx.identify("people.jsonl", jobs=_JOBS),
        "learn ppi.xml.gz -o out.json": lambda: kgx.learner("ppi.xml.gz", jobs=_JOBS).train(),
        "learn relevance.jsonl --method relevance -o out.json": lambda: kgx.learner(
            "relevance.jsonl", method="relevance"
        ).train(),
        "dict check names.txt": lambda: curate.check(["names.txt"]),
        "dict convert names.txt -o out.ttl": lambda: curate.convert("names.txt", "out.ttl"),
        "dict suggest bulletins": lambda: curate.suggest("bulletins", jobs=_JOBS),
    }
    yield from ((command, call, None) for command, call in plain.items())
    yield "init own", lambda: curate.init("own"), erase("own")
    yield (
        "link skos --source thesaurus.rdf.gz -o out.tsv",
        lambda: link("out.tsv", source="thesaurus.rdf.gz"),
        erase("out.tsv"),
    )


def pages() -> Iterator[tuple[str, str, str]]:
    """Each page's graph, title and address."""
    ask = "SELECT ?x {{ ?x a {} }} ORDER BY ?x LIMIT 1".format
    document = str(kgx.Graph().query(ask("kgx:Document"))[0]["x"]).rpartition("/")[2]
    person = str(kgx.Graph("people").query("people")[0]["person"]).rpartition("/")[2]
    count = "SELECT ?s (COUNT(*) AS ?n) { ?r kgx:status ?s } GROUP BY ?s"
    for view in "map", "timeline", "calendar", "observations", "concepts", "concept/crop/ble":
        yield "kgx-graph", f"/{view}", f"/{view}"
    yield "kgx-graph", "/document/KEY", f"/document/{document}"
    yield "kgx-graph", "/csv/observations", "/csv/observations"
    yield "kgx-graph", "/query, counting all", f"/query?query={count}"
    yield "kgx-graph", "/sparql, the same", f"/sparql?query={count}"
    yield "news", "/map, of outbreaks", "/map"
    yield from (("people", f"/{view}", f"/{view}") for view in ("persons", "network"))
    yield "people", "/person/KEY", f"/person/{person}"


@contextmanager
def triple_store() -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        host = f"127.0.0.1:{free.getsockname()[1]}"
    shutil.rmtree("store", ignore_errors=True)
    command = ["oxigraph", "serve", "--location", "store", "--bind", host]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
        try:
            yield f"http://{host}"
        finally:
            server.terminate()


def seconds(call: Callable[[], object]) -> float:
    started = time.perf_counter()
    call()
    return time.perf_counter() - started


def timed(is_wanted: Callable[[str], bool]) -> Iterator[tuple[str, list[float]]]:
    """In the current folder. A page's figure is of its first request, after the server's start."""
    with triple_store() as store:
        for command, call, undo in jobs(store):
            if is_wanted(title := command.replace(store, "STORE")):
                times = []
                for way in call, lambda command=command: run(*KGX, *shlex.split(command, True)):
                    undo and undo()
                    times.insert(0, seconds(way))
                yield title, times
    wanted = [page for page in pages() if is_wanted(page[1])] if Path("people").exists() else []
    for graph in dict.fromkeys(graph for graph, _, _ in wanted):
        with serving(Path(graph)) as home:
            requests.get(f"{home}/query").raise_for_status()
            for title, address in (page[1:] for page in wanted if page[0] == graph):
                url = home + address
                yield title, [seconds(lambda url=url: requests.get(url).raise_for_status())]


def main(data: Path, scratch: Path, words: list[str]) -> None:
    rows: dict[str, list[str]] = {}
    originals = cache(lambda: corpus.originals(data / "bsv-archive"))
    for size in SIZES:
        (scratch / size).mkdir(parents=True, exist_ok=True)
        with chdir(scratch / size):
            if not Path("pdfs").exists():
                prepare(data, size, originals)
            for title, times in timed(lambda title: not words or any(w in title for w in words)):
                cell = " / ".join(f"{t:.2f}" if t < 1 else f"{t:.1f}" for t in times)
                rows.setdefault(title, []).append(cell)
                print(size, title, cell, file=sys.stderr, flush=True)
    print("| Command or page | Small | Large |\n|---|---|---|")
    for title, cells in rows.items():
        print(f"| `{title}` | {' | '.join(cells)} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute(), Path(sys.argv[2]).absolute(), sys.argv[3:])
