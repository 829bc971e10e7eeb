import shutil

import pytest

import kgx
from kgx.rdf.mapping import content_key

NAMES = "SELECT ?source { ?d a kgx:Document ; rdfs:label ?source } ORDER BY ?source"


@pytest.fixture
def folder(inputs, tiny, tmp_path, write_lines):
    (inputs / "old").mkdir()
    (inputs / "old" / "c.txt").write_text("Wheat\n\nA slug, long ago.")
    write_lines(inputs / "many.jsonl", *({"id": name, "text": f"Barley {name}"} for name in "xy"))
    kgx.build(inputs, tmp_path / "graph", profile=tiny)
    return tmp_path / "graph"


def left(folder):
    return " ".join(name for (name,) in kgx.Graph(folder).query(NAMES).rows)


@pytest.mark.parametrize(
    ("name", "removed", "others"),
    [
        ("inputs/a.txt", 1, "b.txt c.txt many.jsonl#x many.jsonl#y"),
        ("a.txt", 1, "b.txt c.txt many.jsonl#x many.jsonl#y"),
        ("a", 1, "b.txt c.txt many.jsonl#x many.jsonl#y"),
        ("inputs/old/", 1, "a.txt b.txt many.jsonl#x many.jsonl#y"),
        ("many.jsonl#y", 1, "a.txt b.txt c.txt many.jsonl#x"),
        ("many.jsonl", 2, "a.txt b.txt c.txt"),
        ("inputs", 5, ""),
    ],
)
def test_a_document_goes_by_any_of_its_names(folder, inputs, run, triples, name, removed, others):
    shutil.rmtree(inputs / "old")
    status, _, said = run("remove", name, "--graph", folder)
    assert (status, left(folder)) == (0, others)
    assert f": {removed} document" in said
    assert triples(folder)
    assert (inputs / "a.txt").exists()


def test_a_build_adds_again_what_is_still_in_a_file(folder, inputs):
    before = left(folder)
    kgx.remove(["a", "x"], folder)
    assert kgx.build(inputs, folder).added == 2
    assert left(folder) == before


def test_nothing_goes_if_a_name_is_unknown_or_ambiguous(folder, inputs):
    (inputs / "old" / "b.txt").write_text("Another b.")
    kgx.build(inputs, folder)
    before = left(folder)
    for name, cause in (
        ("c.txd", 'did you mean "c.txt"'),
        ("b", "in several files"),
        ("", "name the"),
    ):
        with pytest.raises(kgx.UsageError, match=cause):
            kgx.remove(["a", name], folder)
    with pytest.raises(kgx.UsageError, match=r'unknown document ".*ol"'):
        kgx.remove(inputs / "ol", folder)
    assert left(folder) == before


def test_a_copy_keeps_the_document_until_its_iri_is_given(folder, inputs):
    shutil.copy(inputs / "a.txt", inputs / "z.txt")
    shutil.copy(inputs / "a.txt", inputs / "zz.txt")
    kgx.build(inputs, folder)
    report = kgx.remove("a", folder)
    assert (report.removed, report.copies) == (0, [inputs / "z.txt", inputs / "zz.txt"])
    ((iri,),) = kgx.Graph(folder).query('SELECT ?d { ?d rdfs:label "z.txt" }').rows
    assert kgx.remove(iri, folder).removed == 1
    assert left(folder) == "b.txt c.txt many.jsonl#x many.jsonl#y"


def test_missing_files_are_named_by_a_build_and_go_on_request(folder, inputs, run):
    shutil.rmtree(inputs / "old")
    said = run("build", inputs, "--graph", folder)[2]
    assert f"1 file gone, such as {inputs / 'old' / 'c.txt'}" in said
    assert kgx.build(inputs / "a.txt", folder).missing == []
    assert ": 1 document removed" in run("remove", "--missing", "--graph", folder)[2]
    assert ": 0 documents removed" in run("remove", "--missing", "--graph", folder)[2]
    assert left(folder) == "a.txt b.txt many.jsonl#x many.jsonl#y"


def test_missing_files_do_not_all_go_at_once(folder, inputs):
    inputs.rename(inputs.with_name("unmounted"))
    with pytest.raises(kgx.UsageError, match="all its files are gone"):
        kgx.remove(graph=folder, missing=True)


def test_a_file_that_cannot_be_looked_at_is_not_missing(folder, inputs):
    shutil.rmtree(inputs / "old")
    (inputs / "old").symlink_to(inputs / "old")  # A loop is refused even to the superuser.
    assert kgx.remove(graph=folder, missing=True).removed == 0


@pytest.mark.parametrize("way", ["its folder", "the link", "missing"])
def test_the_files_of_a_linked_folder_go_as_others_do(folder, inputs, tmp_path, way):
    (inputs / "old").rename(tmp_path / "disk")
    (inputs / "old").symlink_to(tmp_path / "disk")
    kgx.build(inputs, folder)
    if way != "its folder":
        (inputs / "old").unlink()
    names = {"its folder": inputs, "the link": inputs / "old", "missing": []}[way]
    kgx.remove(names, folder, missing=way == "missing")
    assert "c.txt" not in left(folder)


def test_there_is_nothing_to_remove_from_a_folder_with_no_graph(tmp_path):
    with pytest.raises(kgx.GraphError, match="no graph here"):
        kgx.remove("a", tmp_path / "none")
    assert not (tmp_path / "none").exists()


def test_no_byte_of_the_folder_tells_of_a_removed_document(folder, inputs, tiny):
    """Random words do not compress, so a store that kept them would show them."""
    name, words = "Qz7Kx9Wv2Jp4Ym8R", ["Hb3Nf6Tc1Lg5Ds0AXqZ", "Pw8Ek4Uj2Mv7Ry9BzQx"]
    traces = [name, *words]
    for word in words:  # The first text is an earlier self of the second.
        (inputs / f"{name}.txt").write_text(f"Wheat\n\nAn aphid {word}")
        kgx.build(inputs, folder)
        (extraction,) = kgx.extract(inputs / f"{name}.txt", profile=tiny)
        traces.append(content_key(extraction.document))

    def found():
        contents = [path.read_bytes() for path in folder.rglob("*") if path.is_file()]
        return [trace for trace in traces if any(trace.encode() in held for held in contents)]

    assert found() == traces
    kgx.remove(graph=folder, superseded=True)
    assert found() == traces[::2]
    kgx.remove(name, folder)
    assert found() == []
