"""The manual's examples run, and its links lead somewhere.

Each page runs in a folder of its own, block after block. The files that a page supposes its reader
to have are in `GIVEN`, and the examples that cannot run here in `NOT_RUN`.
"""

import json
import re
import shlex
import shutil
import socket
import textwrap
import zipfile
from pathlib import Path
from urllib.parse import unquote

import pytest
import rdflib

import kgx
from kgx.cli.parser import parse

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "examples"
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(EXAMPLES.rglob("README.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))

NOT_RUN = {
    r"://": "has an address: a triple store, a Dask scheduler, the explorer, or AGROVOC's own",
    r"^kgx serve\b": "runs until it is stopped",
    r"^oxigraph |^dask ": "starts a server",
    r"^(sudo )?(pip|apt|apt-get|brew) install |^python -m spacy download ": "installs",
    r"^make |^pytest ": "is run by .ci/run, or needs the reader's bulletins",
    r"^python benchmarks/|^kgx learn conll04/": "needs a corpus that is not shipped",
    r"^python examples/make_pdfs": "rewrites the examples",
}
"""These are only parsed."""

SHOWN_IN_FULL = {"profiles.md"}
"""The pages whose `console` blocks show the output of the examples, not of a larger archive."""

THESAURUS = """
@prefix : <http://example.org/> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
:wheat a skos:Concept ; skos:prefLabel "Triticum aestivum"@en, "blé tendre"@fr .
"""


def blocks(page):
    """The language and the text of each fenced block."""
    found = re.findall(r"^ *```(\w*)\n(.*?)^ *```", page.read_text("utf-8"), re.M | re.S)
    return [(language, textwrap.dedent(text)) for language, text in found]


def first_block(name, language):
    return next(text for kind, text in blocks(ROOT / "docs" / name) if kind == language)


def examples(page):
    """The language, source and shown output of each command and each piece of Python."""
    for language, text in blocks(page):
        if language == "python":
            yield language, text, None
        elif language == "sh":
            lines = text.replace("\\\n", " ").splitlines()
            yield from (("sh", line, None) for line in lines if shlex.split(line, comments=True))
        elif language == "console":
            for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.M):
                yield "sh", command, shown if page.name in SHOWN_IN_FULL else None


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def bulletins(folder):
    (folder / "2009").mkdir(parents=True)
    shutil.copy(next(EXAMPLES.glob("bulletins/2009-*")), folder / "2009")
    shutil.copy(next(EXAMPLES.glob("bulletins/2019-05-21-*")), folder / "bsv-3.pdf")


def thesaurus(path):
    graph = rdflib.Graph().parse(data=THESAURUS)
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr(path.stem, graph.serialize(format="nt"))
    else:
        graph.serialize(path, format="xml")


def ini_json(path):
    write(Path("crops.txt"), "colza:L:\n")
    write(Path("pests.txt"), "méligèthe:L:\n")
    tags = [{"tag": "p", "file": "crops.txt"}, {"tag": "b", "file": "pests.txt"}]
    relation = {"type": 1, "root": "p", "link": ["p:b"]}
    write(path, json.dumps({"dico": [tag | {"node": True} for tag in tags], "relation": relation}))


def chains(path):
    """Texts that each name a person and a town."""
    names = "Ada Quill", "Brin Marlow", "Corin Vale", "Dov Arkle", "Edda Fenn", "Finn Oake"
    records = (
        {"id": name, "text": f"{name} was born near Welby Cross.", "chains": [[[0, len(name)]]]}
        for name in names
    )
    write(path, "".join(f"{json.dumps(record)}\n" for record in records))


def namesakes(folder):
    """Pages on two bearers of each of two names, and the table that says who is who."""
    lives = {
        "chemist": "a chemist, studies salts in Leeds",
        "singer": "a singer, tours with a band",
    }
    rows = ["name,document,person"]
    for name in "Ada Quill", "Brin Marlow":
        for person, life in lives.items():
            for year in 2030, 2031:
                id = f"{name[0]}-{person}-{year}"
                write(folder / f"{id}.txt", f"Dr {name}, {life}, as she said in {year}.")
                rows.append(f"{name},{id},{person}")
    write(Path("persons.csv"), "\n".join(rows))


def play_graph(folder):
    write(Path("play.txt"), first_block("play.md", "text"))
    kgx.build("play.txt", folder, profile="play")


def copy_of(source):
    return lambda path: (shutil.copytree if source.is_dir() else shutil.copy)(source, path)


def holding(text):
    return lambda path: write(path, text)


GIVEN = {
    "examples": copy_of(EXAMPLES),
    "my-bulletins": copy_of(EXAMPLES / "bulletins"),
    "bulletins": bulletins,
    "bulletin.pdf": copy_of(next(EXAMPLES.glob("bulletins/*.pdf"))),
    "labels.jsonl": copy_of(ROOT / "tests" / "data" / "examples.jsonl"),
    "corpus": lambda path: write(path / "bsv-12.txt", "Colza\n\nDes méligèthes sont observés."),
    "eval.txt": holding("bsv-12:p:b:$$:colza:méligèthe:1\n"),
    "ini.json": ini_json,
    "top-agents.rq": holding(first_block("questions.md", "sparql")),
    "my-question.rq": holding(first_block("questions.md", "sparql")),
    "romeo-and-juliet.txt": holding(first_block("play.md", "text")),
    "agrovoc_core.nt.zip": thesaurus,
    "french-crop-usage.rdf": thesaurus,
    "thesaurus.rdf": thesaurus,
    "chains.jsonl": chains,
    "pages": namesakes,
}


@pytest.fixture
def provide(examples_graph, people_graph):
    """Make the files that an example names, and the graphs, unless it builds its own."""
    graphs = {
        "kgx-graph": copy_of(examples_graph.folder),
        "my-graph": copy_of(examples_graph.folder),
        "people-graph": copy_of(people_graph.folder),
        "play-graph": play_graph,
    }

    def make(source):
        names = re.findall(r"""(?:^|[\s"'])([\w.-]+)""", source)
        if re.match("kgx (?!learn)", source) and "--graph" not in names:
            names.append("kgx-graph")
        makers = GIVEN if re.search(r"kgx[ .]build\b", source) else GIVEN | graphs
        for name in names:
            if name in makers and not Path(name).exists():
                makers[name](Path(name))

    return make


def check_only(language, source):
    if language == "python":
        compile(source, "example", "exec")
        return
    program, *words = shlex.split(source, comments=True)
    if program == "kgx":
        parse(words)
    elif program == "make":
        assert f"\n{words[0]}:" in (ROOT / "Makefile").read_text("utf-8")
    for path in filter(re.compile(r"[\w/]+\.py").fullmatch, words):
        assert (ROOT / path).is_file()


@each_page
def test_the_examples_run(page, provide, run, monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *_, **__: pytest.fail(f"asks {host}"))
    names = {"kgx": kgx}
    for language, source, shown in examples(page):
        if any(re.search(pattern, source) for pattern in NOT_RUN):
            check_only(language, source)
            continue
        if re.search(r"^kgx link |\blink\(", source):
            assert re.search(r'--source |source="', source), "it would ask AGROVOC; name a file"
        provide(source)
        if language == "python":
            exec(source, names)
            continue
        program, *words = shlex.split(source, comments=True)
        if program == "cd":
            monkeypatch.chdir(*words)
            continue
        assert program == "kgx", f"{source}: say in NOT_RUN why it cannot run"
        status, printed, said = run(*(words[: words.index(">")] if ">" in words else words))
        assert status == 0, f"{source}\n{printed}{said}"
        if shown is not None:
            assert printed.removeprefix("\ufeff").splitlines() == shown.splitlines()


def test_no_example_is_excused_or_provided_for_in_vain():
    sources = [source for page in PAGES for _, source, _ in examples(page)]
    wanted = [*NOT_RUN, *map(re.escape, GIVEN)]
    assert [one for one in wanted if not any(re.search(one, text) for text in sources)] == []


@each_page
def test_no_command_is_in_a_block_that_is_not_run(page):
    hidden = [text for language, text in blocks(page) if language not in ("sh", "console")]
    assert [text for text in hidden if re.match(r"(\$ )?kgx \w", text)] == []


def test_the_question_of_the_manual_gives_its_answer(graph, tmp_path):
    write(tmp_path / "mine.rq", first_block("questions.md", "sparql"))
    answer = graph.query(tmp_path / "mine.rq", crop="blé", from_=2019)
    assert answer.rows == [("rouille jaune", 1)]


def prose(page):
    return re.sub(r"^ *```.*?^ *```", "", page.read_text("utf-8"), flags=re.M | re.S)


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_the_links_lead_somewhere(page):
    broken = []
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose(page)):
        path, _, anchor = unquote(link).partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []


def test_the_readme_links_to_every_page():
    linked = set(re.findall(r"\]\(docs/([\w-]+\.md)", prose(ROOT / "README.md")))
    assert linked == {page.name for page in ROOT.glob("docs/*.md")}
