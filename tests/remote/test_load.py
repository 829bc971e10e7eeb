import json
import shutil
from base64 import b64encode
from threading import Event

import pytest
import requests
from requests.auth import HTTPDigestAuth

import kgx
from kgx.rdf.terms import DEFAULT_BASE

ALL = "SELECT * { ?s ?p ?o }"
SECRET = "pa55-wörd"


def accepting(request):
    return 404 if request.command == "GET" else 204, {}, ""


def writes(scripted):
    return [request.command for request in scripted.seen if is_data(request)]


def is_data(request):
    return request.command != "GET" and "loads" not in request.path


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr("kgx.remote.graph_store.CHUNK_BYTES", 1)


@pytest.fixture
def notes(inputs, tiny, tmp_path):
    kgx.build(inputs, tmp_path / "notes", profile=tiny)
    return kgx.Graph(tmp_path / "notes")


def test_loading_again_replaces_that_graph_and_no_other(
    store, notes, inputs, tiny, tmp_path, small_chunks
):
    def held(name):
        return set(kgx.RemoteGraph(store.query, name, profile=tiny).query(ALL).rows)

    for name in ("urn:test:kept", "urn:test:kept#replaced&default"):
        notes.load_into(store.load, name)
    (inputs / "b.txt").unlink()
    (inputs / "a.txt").rename(inputs / 'n°3 "blé" <v2> \\ 🌾.txt')
    kgx.build(inputs, tmp_path / "fewer", profile=tiny)
    fewer, steps = kgx.Graph(tmp_path / "fewer"), []
    loaded = fewer.load_into(store.load, name, replace=True, progress=lambda *s: steps.append(s))
    assert len(steps) > 1
    assert steps[-1] == (loaded.triples, fewer.status().triples)
    assert held(name) == set(fewer.query(ALL).rows)
    assert held("urn:test:kept") == set(notes.query(ALL).rows)


def test_oxigraph_is_patched_to_the_very_triples_of_a_first_load(
    oxigraph, tmp_path, write_lines, monkeypatch
):
    def held(name):
        return sorted(send(oxigraph, "GET", name).splitlines())

    def life(year):
        return f'Anna Wexley was born in {year} at "\\u0022 }} }} ; DROP ALL #\\U00000022 \\" 🌾.'

    monkeypatch.chdir(tmp_path)
    (folder := tmp_path / "in").mkdir()
    for name, year in ("a", 1950), ("b", 1960):
        write_lines(folder / f"{name}.txt", life(year))
    kgx.build(folder, profile="people")
    kgx.Graph().load_into(oxigraph.load, "urn:test:patched")
    write_lines(folder / "a.txt", life(1951))
    kgx.build(folder)
    kgx.Graph().load_into(oxigraph.load, "urn:test:fresh")
    sent, request = [], requests.request
    monkeypatch.setattr(requests, "request", lambda *a, **k: sent.append(k) or request(*a, **k))
    for _ in range(2):
        kgx.Graph().load_into(oxigraph.load, "urn:test:patched")
    size = sum(len(call["data"] or b"") for call in sent)
    assert held("urn:test:patched") == held("urn:test:fresh")
    assert size < len("".join(held("urn:test:fresh"))) / 4


def send(store, method, name, data=None):
    headers, auth = {"Content-Type": "text/turtle"}, HTTPDigestAuth("dba", "dba")
    response = requests.request(
        method, store.load, params={"graph": name}, data=data, headers=headers, auth=auth
    )
    assert response.ok
    return response.text


def test_a_folder_replaces_only_its_own_load(run, store, notes, inputs, tiny, tmp_path):
    def load(folder, *more):
        status, _, said = run("load", store.load, "--graph", folder, "--named-graph", name, *more)
        return status, said

    def holds(folder):
        held = kgx.RemoteGraph(store.query, name, profile=tiny).query(ALL).rows
        return set(held) == set(kgx.Graph(tmp_path / folder).query(ALL).rows)

    name = "urn:test:owned"
    kgx.build(inputs / "a.txt", "other", profile=tiny)
    assert load("notes")[0] == 0
    status, said = load("other")
    assert (status, holds("notes")) == (1, True)
    assert "another graph folder; give another --named-graph, or --replace" in said
    assert "is unchanged" in said

    shutil.copytree("notes", "moved")
    (inputs / "a.txt").write_text("Barley\n\nAn aphid was found.\n")
    kgx.build(inputs, "moved")
    assert (load("moved")[0], holds("moved")) == (0, True)

    assert (load("other", "--replace")[0], load("other")[0], load("notes")[0]) == (0, 0, 1)
    assert holds("other")
    send(store, "DELETE", name)
    assert (load("notes")[0], holds("notes")) == (0, True)


@pytest.mark.parametrize("verb", ["urn:says", "http://www.w3.org/2004/02/skos/core#prefLabel"])
@pytest.mark.parametrize("method", [None, "POST", "PUT"])
def test_data_from_elsewhere_is_kept(store, notes, method, verb):
    name = f"urn:test:foreign:{method}:{len(verb)}"
    if method:
        notes.load_into(store.load, name)
    send(store, method or "PUT", name, f'<urn:someone> <{verb}> "precious" .')
    cause = "has been changed" if method else "not loaded from this graph folder"
    with pytest.raises(kgx.RemoteError, match=cause):
        notes.load_into(store.load, name)
    assert "precious" in send(store, "GET", name)


def test_an_interrupted_load_can_be_run_again(store, notes, tiny, small_chunks):
    def interrupt(done, total):
        raise KeyboardInterrupt

    name = "urn:test:interrupted"
    for _ in ("into an empty graph", "over a whole load"):
        with pytest.raises(KeyboardInterrupt):
            notes.load_into(store.load, name, progress=interrupt)
        notes.load_into(store.load, name)
    held = kgx.RemoteGraph(store.query, name, profile=tiny).query(ALL).rows
    assert set(held) == set(notes.query(ALL).rows)


def test_a_graph_longer_than_a_server_shows_is_known_again(store, examples_graph):
    loads = [examples_graph.load_into(store.load, "urn:test:long") for _ in range(2)]
    assert loads[1].triples > 10_001


def test_a_graph_that_cannot_be_read_back_is_kept(scripted, notes):
    broken = 200, {"Content-Length": "99"}, "<urn:a> <urn:b>"
    scripted.reply = lambda r: broken if r.path.endswith("urn%3Ag") else accepting(r)
    with pytest.raises(kgx.RemoteError, match=r"cannot be read back.*--replace"):
        notes.load_into(scripted.url, "urn:g")
    assert {request.command for request in scripted.seen} == {"GET"}


def test_an_account_that_may_not_leave_a_mark_needs_replace(scripted, notes):
    scripted.reply = lambda r: accepting(r) if r.command == "GET" or is_data(r) else (403, {}, "")
    with pytest.raises(kgx.RemoteError, match=r"(?s)--replace.*is unchanged"):
        notes.load_into(scripted.url)
    notes.load_into(scripted.url, replace=True)
    assert writes(scripted) == ["PUT"]


def test_the_commands_agree_on_the_default_name_and_need_no_folder(run, store, graph):
    status, _, said = run("load", store.load, "--graph", graph.folder)
    assert (status, DEFAULT_BASE in said) == (0, True)
    asked = "query", "crop-disease", "--crop", "blé", "--format", "json"
    status, rows, _ = run(*asked, "--endpoint", store.query)
    assert status == 0
    assert json.loads(rows) == list(graph.query("crop-disease", crop="blé")) != []


def test_an_address_that_is_itself_a_graph_is_left_as_it_was(oxigraph, notes):
    with pytest.raises(kgx.RemoteError, match="does not serve graphs by name"):
        notes.load_into(f"{oxigraph.load}/other")
    assert requests.get(f"{oxigraph.load}/other", timeout=60).status_code == 404


def test_the_query_address_is_not_taken_for_the_store(store, notes):
    with pytest.raises(kgx.RemoteError, match=r"(?s)Graph Store address.*is unchanged"):
        notes.load_into(store.query)


@pytest.mark.parametrize("content", ["<urn:a> <urn:b> <urn:c> .", "<html><p>Welcome"])
def test_nothing_is_written_where_the_name_is_ignored(scripted, notes, content):
    scripted.reply = lambda request: (200, {}, content)
    with pytest.raises(kgx.RemoteError, match="is unchanged"):
        notes.load_into(scripted.url)
    assert {request.command for request in scripted.seen} == {"GET"}


def test_a_wrong_password_is_named_and_not_shown(run, virtuoso, notes, monkeypatch):
    monkeypatch.setenv("KGX_PASSWORD", SECRET)
    status, _, said = run("load", virtuoso.load, "--graph", notes.folder)
    assert status == 1
    assert "check KGX_USER" in said and "is unchanged" in said and SECRET not in said


def test_basic_authentication_and_an_echo_of_it(scripted, notes, monkeypatch):
    monkeypatch.setenv("KGX_PASSWORD", SECRET)
    token = b64encode(f"dba:{SECRET}".encode()).decode()

    def reply(request):
        if request.headers["Authorization"] != f"Basic {token}":
            return 401, {"WWW-Authenticate": 'Basic realm="x"'}, ""
        return 500, {"Content-Type": "text/plain; charset=utf-8"}, f"{token} {SECRET} key=k3y"

    scripted.reply = reply
    with pytest.raises(kgx.RemoteError, match=r"/store: HTTP 500; .*: \*\*\* \*\*\* \*\*\*\n"):
        notes.load_into(f"{scripted.url}?key=k3y")


def test_basic_authentication_in_clear_needs_consent(scripted, notes, monkeypatch):
    monkeypatch.setattr("kgx.remote.server._LOOPBACK", ())
    scripted.reply = lambda request: (401, {"WWW-Authenticate": "Basic"}, "")
    with pytest.raises(kgx.RemoteError, match="KGX_AUTH=basic"):
        notes.load_into(scripted.url)
    assert [request.headers["Authorization"] for request in scripted.seen] == [None]
    monkeypatch.setenv("KGX_AUTH", "basic")
    scripted.reply = accepting
    notes.load_into(scripted.url)
    assert scripted.seen[-1].headers["Authorization"].startswith("Basic ")


@pytest.mark.parametrize("command", [["load"], ["query", "ASK {}", "--endpoint"]])
def test_a_redirect_is_not_followed(run, scripted, notes, command):
    scripted.reply = lambda request: (307, {"Location": "/moved?key=k3y"}, "")
    status, _, said = run(*command, scripted.url, "--graph", notes.folder)
    assert (status, len(scripted.seen)) == (1, 1)
    assert "/moved; if you trust" in said


def test_a_chunk_is_sent_again_until_it_is_taken(scripted, notes, small_chunks):
    faults = {"PUT": [503], "POST": [504, 429]}
    scripted.reply = lambda r: (
        (f.pop(), {}, "") if is_data(r) and (f := faults.get(r.command)) else accepting(r)
    )
    notes.load_into(scripted.url)
    assert writes(scripted)[:5] == ["PUT", "PUT", "POST", "POST", "POST"]
    assert len({r.body for r in [r for r in scripted.seen if r.command == "POST"][:3]}) == 1


@pytest.mark.parametrize(
    ("method", "status", "sent"),
    [("PUT", 504, ["PUT"]), ("POST", 403, ["PUT", "POST"]), ("POST", 503, ["PUT", *["POST"] * 3])],
)
def test_a_failure_says_the_graph_is_partial(scripted, notes, small_chunks, method, status, sent):
    scripted.reply = lambda r: (
        (status, {}, "") if is_data(r) and r.command == method else accepting(r)
    )
    with pytest.raises(kgx.RemoteError, match=r"empty or partial .* load it again"):
        notes.load_into(scripted.url)
    assert writes(scripted) == sent


def test_ctrl_c_says_so_too(run, scripted, notes, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    scripted.reply = accepting
    monkeypatch.setattr("tqdm.tqdm.update", interrupt)
    status, _, said = run("load", scripted.url, "--graph", notes.folder)
    assert (status, "empty or partial" in said) == (130, True)


def test_a_silent_server_times_out(scripted, notes):
    over = Event()
    scripted.reply = lambda request: over.wait() and accepting(request)
    with pytest.raises(kgx.RemoteError, match="raise --timeout"):
        notes.load_into(scripted.url, timeout=0.05)
    over.set()


@pytest.mark.parametrize(
    ("url", "more", "message"),
    [
        ("{}?default", [], "names a graph"),
        ("{}?graph=urn:other", [], "names a graph"),
        ("{}", ["--named-graph", "default"], "is not an IRI"),
        ("{}", ["--named-graph", ""], "is empty"),
        ("http://me:k3y@{host}", [], "KGX_PASSWORD"),
        ("me:k3y@{host}", [], "not an http"),
    ],
)
def test_a_wrong_call_sends_nothing(run, scripted, notes, url, more, message):
    url = url.format(scripted.url, host=scripted.url.removeprefix("http://"))
    status, _, said = run("load", url, *more, "--graph", notes.folder)
    assert (status, scripted.seen) == (2, [])
    assert message in said and "k3y" not in said
