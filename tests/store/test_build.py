import random
import shutil

import pytest

import kgx
from kgx.store.build import BuildReport
from kgx.store.record import Record

FACTS = """SELECT ?id ?pest { ?d dct:identifier ?id
  OPTIONAL { ?r prov:wasDerivedFrom ?d ; :agent/rdfs:label ?pest } } ORDER BY ?id ?pest"""
BOTH = [("a", "aphid"), ("b", "slug")]
APHID, SLUG = "Wheat\n\nOne aphid.", "Wheat\n\nOne slug."


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "graph"


@pytest.fixture
def build(inputs, folder, tiny):
    """Build `inputs` again; the first build is done."""
    assert kgx.build(inputs, folder, profile=tiny) == BuildReport(added=2)
    return lambda **options: kgx.build(inputs, folder, **options)


def facts(folder):
    return kgx.Graph(folder).query(FACTS).rows


def test_a_second_build_changes_no_byte(build, inputs, folder, write_lines):
    def snapshot():
        return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    (inputs / "empty.txt").touch()
    write_lines(inputs / "many.jsonl", {"id": "c", "text": SLUG}, "broken")
    build()
    before = snapshot()
    report = build()
    assert (report.added, report.unchanged, len(report.failed)) == (0, 3, 2)
    assert facts(folder) == [*BOTH, ("c", "slug")]
    assert snapshot() == before


def test_a_changed_file_replaces_its_earlier_self(build, inputs, folder):
    (inputs / "a.txt").write_text(SLUG)
    assert build() == BuildReport(replaced=1, unchanged=1)
    assert facts(folder) == [("a", "slug"), ("b", "slug")]


def test_a_renamed_file_renames_its_document(build, inputs, folder):
    (inputs / "a.txt").rename(inputs / "z.txt")
    assert build() == BuildReport(unchanged=1, renamed=1)
    assert facts(folder) == [("b", "slug"), ("z", "aphid")]


def test_one_content_under_two_names_is_one_document(build, inputs, folder):
    shutil.copy(inputs / "a.txt", inputs / "z.txt")
    assert build() == BuildReport(unchanged=2, duplicates=1)
    assert facts(folder) == BOTH
    (inputs / "a.txt").write_text(SLUG)
    build()
    assert facts(folder) == [("a", "slug"), ("b", "slug"), ("z", "aphid")]


def test_a_file_moved_onto_its_copy_takes_that_name(build, inputs, folder):
    shutil.copy(inputs / "a.txt", inputs / "z.txt")
    build()
    (inputs / "a.txt").replace(inputs / "z.txt")
    build()
    assert facts(folder) == [("b", "slug"), ("z", "aphid")]


def test_two_files_of_one_name_are_two_documents(build, inputs, folder):
    (inputs / "more").mkdir()
    (inputs / "more" / "a.txt").write_text(SLUG)
    build()
    assert facts(folder) == [("a", "aphid"), ("a", "slug"), ("b", "slug")]


def test_a_link_that_points_elsewhere_is_a_changed_file(build, inputs, folder, tmp_path):
    for number, text in enumerate([APHID, SLUG]):
        (tmp_path / f"{number}.txt").write_text(text)
        (inputs / "c.txt").unlink(missing_ok=True)
        (inputs / "c.txt").symlink_to(tmp_path / f"{number}.txt")
        build()
    assert facts(folder) == [*BOTH, ("c", "slug")]


def test_a_deleted_or_newly_unreadable_file_keeps_its_document(build, inputs, folder):
    (inputs / "a.txt").write_text("")
    (inputs / "b.txt").unlink()
    for _ in range(2):
        (fault,) = (report := build()).failed
        assert report.missing == [inputs / "b.txt"]
        assert str(fault).startswith(f"{inputs / 'a.txt'}: the file is empty")
        assert facts(folder) == BOTH


def test_json_lines_with_bad_lines(build, inputs, folder, write_lines):
    path, c, d = inputs / "many.jsonl", {"id": "c", "text": APHID}, {"id": "d", "text": SLUG}
    write_lines(path, c, "{", {"id": "x"}, d, {"id": "y", "text": "Wheat", "date": "soon"})
    report = build()
    assert [fault.line for fault in report.failed] == [2, 3, 5]
    assert '"y" has the date "soon"' in str(report.failed[2])
    assert facts(folder) == [*BOTH, ("c", "aphid"), ("d", "slug")]

    write_lines(path, {"id": "c", "text": "Nothing."}, '{"id": "d", "te')
    build()
    assert facts(folder) == [*BOTH, ("c", None), ("d", "slug")]

    write_lines(path, c)
    assert build() == BuildReport(replaced=1, unchanged=2, dropped=1)
    assert facts(folder) == [*BOTH, ("c", "aphid")]


def test_a_dictionary_edit_reaches_documents_whose_files_are_gone(build, inputs, folder, tiny):
    (inputs / "b.txt").unlink()
    (tiny / "pests.txt").write_text("aphid:L:\nmollusc:L:slug:\n")
    (inputs / "a.txt").touch()
    assert build().refreshed == 2
    assert facts(folder) == [("a", "aphid"), ("b", "mollusc")]
    assert kgx.Graph(folder).query('ASK { ?c rdfs:label "slug"@en }').rows == [(False,)]
    assert build().refreshed == 0


def test_a_new_base_renames_everything_and_is_remembered(build, folder):
    build(base="https://example.org/bsv")
    assert build() == BuildReport(unchanged=2)
    documents = kgx.Graph(folder).query("SELECT ?d { ?d a kgx:Document }").rows
    assert [iri.rpartition("/")[0] for (iri,) in documents] == [
        "https://example.org/bsv/document"
    ] * 2


def test_an_interrupted_build_leaves_the_last_one_and_is_taken_up(
    build, inputs, folder, monkeypatch
):
    def interrupt(done, total):
        if done == total:
            raise KeyboardInterrupt

    monkeypatch.setattr("kgx.store.update._SECONDS_A_COMMIT", -1)
    for name in "acd":
        (inputs / f"{name}.txt").write_text(f"{SLUG} {name}")
    with pytest.raises(KeyboardInterrupt):
        build(progress=interrupt)
    assert facts(folder) == BOTH
    calls = []
    assert build(progress=lambda *call: calls.append(call)) == BuildReport(2, 1, 1)
    assert calls == [(1, 1)]
    assert facts(folder) == [(name, "slug") for name in "abcd"]


@pytest.mark.parametrize("step", ["index._Index.write", "update.Update.advance"])
def test_what_an_interrupted_build_read_stays_out_of_another(
    build, inputs, folder, tmp_path, monkeypatch, step
):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    (tmp_path / "private.txt").write_text(APHID)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(f"kgx.store.{step}", interrupt)
        kgx.build(tmp_path / "private.txt", folder)
    (inputs / "c.txt").write_text(SLUG)
    assert build() == BuildReport(added=1, unchanged=2)
    assert facts(folder) == [*BOTH, ("c", "slug")]


@pytest.mark.parametrize("other", ["0.txt", "z.txt"])
def test_a_name_that_is_taken_over_counts_alike_in_any_order(build, inputs, other):
    (inputs / "a.txt").rename(inputs / other)
    (inputs / "a.txt").write_text(SLUG)
    assert build() == BuildReport(added=1, unchanged=1, renamed=1)


def test_a_bad_line_keeps_a_document_whose_id_another_line_has(build, inputs, folder, write_lines):
    write_lines(inputs / "many.jsonl", {"id": "c", "text": APHID}, {"id": "c", "text": SLUG})
    build()
    write_lines(inputs / "many.jsonl", {"id": "c", "text": APHID}, "broken")
    build()
    assert facts(folder) == [*BOTH, ("c", "aphid"), ("c", "slug")]


@pytest.mark.parametrize("how", [shutil.copytree, shutil.move])
def test_a_graph_follows_the_files_that_came_along_with_it(inputs, tiny, tmp_path, how):
    one, two = tmp_path / "one", tmp_path / "deep" / "two"
    shutil.copytree(inputs, one / "notes")
    (tmp_path / "far.txt").write_text(APHID)
    kgx.build([one / "notes", tmp_path / "far.txt"], one / "graph", profile=tiny)
    how(one, two)
    (two / "notes" / "a.txt").write_text(SLUG)
    (two / "notes" / "b.txt").unlink()
    assert kgx.build(two / "notes", two / "graph").missing == [two / "notes" / "b.txt"]
    assert kgx.remove(graph=two / "graph", missing=True).removed == 1
    assert facts(two / "graph") == [("a", "slug"), ("far", "aphid")]


def test_an_open_graph_keeps_its_texts_through_the_next_build(build, inputs, folder):
    graph, text = kgx.Graph(folder), (inputs / "a.txt").read_text()
    (inputs / "a.txt").write_text(SLUG)
    build()
    assert (graph.text("a.txt"), kgx.Graph(folder).text("a.txt")) == (text, SLUG)


def test_progress_counts_documents(build, inputs, write_lines):
    write_lines(inputs / "many.jsonl", *({"id": n, "text": f"{SLUG} {n}"} for n in range(3)))
    calls = []
    build(progress=lambda *call: calls.append(call))
    assert calls == [(1, 3), (2, 3), (3, 3)]


@pytest.mark.parametrize("seed", range(8))
def test_any_edits_builds_and_removals_give_the_triples_of_a_fresh_build(
    seed, build, inputs, folder, tiny, tmp_path, triples, write_lines, monkeypatch
):
    chance = random.Random(seed)
    texts = [APHID, SLUG, "Barley\n\nA greenfly. A slug.", "Nothing.", "Cereal\n\nA snail."]
    monkeypatch.setattr("kgx.store.index._MOST_PATCHED", chance.choice([0.5, 100, 100]))
    (inputs / "kept.md").write_text("So that there is always something to build.")

    def name():
        return inputs / f"{chance.choice('abcdef')}.txt"

    def existing():
        if not any(inputs.glob("*.txt")):
            write()
        return chance.choice(sorted(inputs.glob("*.txt")))

    def write():
        name().write_text(chance.choice(texts))

    def write_many():
        lines = [{"id": chance.choice("abxy"), "text": text} for text in chance.sample(texts, 2)]
        write_lines(inputs / "many.jsonl", *lines)

    def copy():
        content = existing().read_bytes()
        name().write_bytes(content)

    def rename():
        existing().replace(name())

    def delete():
        existing().unlink()

    def remove():
        kgx.build(path := existing(), folder)
        if chance.random() < 0.7:
            path.unlink()
        kgx.remove(path, folder)

    def remove_a_line():
        write_lines(inputs / "many.jsonl", *({"id": n, "text": texts[n]} for n in range(3)))
        build()
        kgx.remove("many.jsonl#1", folder)

    def edit_dictionary():
        (tiny / "pests.txt").write_text(f"aphid:L:greenfly:\n{chance.choice(['slug', 'snail'])}:L:")

    def build_one_file():
        kgx.build(chance.choice(sorted(inputs.iterdir())), folder)

    edits = [write, write, write_many, copy, rename, delete, edit_dictionary]
    for edit in chance.choices([*edits, remove, remove_a_line, build_one_file, build, build], k=16):
        edit()
    if build().missing:
        kgx.remove(graph=folder, missing=True)
    kgx.build(inputs, tmp_path / "fresh", profile=tiny)
    assert triples(folder) == triples(tmp_path / "fresh")


def test_a_dictionary_edit_reports_the_facts_gained_and_lost(build, inputs, tiny):
    (inputs / "c.txt").write_text("Barley\n\nA slug, and a snail.")
    assert build() == BuildReport(added=1, unchanged=2)
    (tiny / "pests.txt").write_text("aphid:L:\nmollusc:L:slug:\nsnail:L:\n")
    (inputs / "d.txt").write_text("Wheat\n\nA snail, in a document that is new.")
    report = build()
    assert list(report.gained.items()) == [
        ("crop-pest: barley / mollusc (status present)", 2),
        ("crop-pest: barley / snail (status present)", 1),
    ]
    assert report.lost == {"crop-pest: barley / slug (status present)": 2}
    report = build(base="https://example.org/")
    assert (report.refreshed, report.gained, report.lost) == (4, {}, {})


def test_only_the_new_lines_of_a_file_are_extracted(build, inputs, write_lines, monkeypatch):
    lines = [{"id": n, "text": f"{SLUG} {n}"} for n in range(4)]
    write_lines(inputs / "many.jsonl", *lines[:3])
    build()
    write_lines(inputs / "many.jsonl", *lines)
    stored, put = [], Record.put
    monkeypatch.setattr(Record, "put", lambda r, e, f: stored.append(e.id) or put(r, e, f))
    assert build() == BuildReport(added=1, unchanged=5)
    assert stored == ["3"]


def test_replacing_a_bulletin_leaves_no_phrase_or_quote_behind(profile, tmp_path, triples):
    path = tmp_path / "a.txt"
    for crop, folders in ("Blé", ["graph"]), ("Orge", ["graph", "fresh"]):
        text = f"{crop}\n\nStade 2 nœuds.\n\nRouille jaune\n20 % des plantes sont touchées."
        path.write_text(text, encoding="utf-8")
        for name in folders:
            kgx.build(path, tmp_path / name, profile=profile)
    assert triples(tmp_path / "graph") == triples(tmp_path / "fresh")


def test_copies_are_checked_for_moves_once(build, inputs, monkeypatch):
    for number in range(20):
        (inputs / f"{number}.txt").write_text(SLUG)
    looked = []
    names = Record.names
    monkeypatch.setattr(Record, "names", lambda *call: looked.append(call) or names(*call))
    assert build().duplicates == 19
    assert len(looked) <= 30


def test_another_profile_does_not_convert_the_graph(build, folder, profile):
    with pytest.raises(kgx.UsageError, match='another profile, "tiny"; give --graph'):
        build(profile=profile)
    assert facts(folder) == BOTH
