"""Free-text search, through the SPARQL function that both engines know."""

import pytest

import kgx
from kgx.rdf.terms import literal

TEXTS = {
    "a": "Le GEL tardif a touché le maïs. Des œufs sont visibles.",
    "b": "Un gel précoce, mais un semis tardif. Trois puce-\nrons. In\xadfes\xadtation.",
    "c": "La gre\u0302le a sévi sur les poireaux. Un oeuf. C'est l'été.",
}


@pytest.fixture(scope="module")
def texts(tmp_path_factory, profile):
    folder = tmp_path_factory.mktemp("texts")
    for name, text in TEXTS.items():
        (folder / f"{name}.txt").write_text(text, encoding="utf-8")
    kgx.build(folder, graph := tmp_path_factory.mktemp("graph"), profile=profile)
    return kgx.Graph(graph)


def found(graph, words):
    test = f"kgx:contains(?d, {literal(words)})"
    sparql = f"SELECT ?id {{ ?d dct:identifier ?id FILTER ({test}) }} ORDER BY ?id"
    assert graph._index.columns.ask(sparql, graph._prefixes)
    assert graph.query(sparql) == graph.query(f"BASE <x:> {sparql}")
    return "".join(name for (name,) in graph.query(sparql).rows)


@pytest.mark.parametrize(
    ("words", "names"),
    [
        *(("gel", "ab"), ("tardif gel", "ab"), ('"gel tardif"', "a"), ("« gel tardif »", "a")),
        *(("grele", "c"), ("GRÊLES", "c"), ("poireau", "c"), ("oeufs", "ac"), ("ge", "")),
        *(("maïs", "a"), ("mais", "ab"), ("puceron", "b"), ("infestation", "b"), ("l’été", "c")),
        *(
            ("gel grêle", ""),
            ("gel OR grêle", ""),
            ('gel* "', "ab"),
            ("NEAR(gel)", ""),
            ('gel "" "!"', "ab"),
        ),
    ],
)
def test_words_fold_as_names_do_and_are_never_operators(texts, words, names):
    assert found(texts, words) == names


@pytest.mark.parametrize("words", ["", "?!", "gel " * 31])
def test_no_word_or_too_many(texts, words):
    with pytest.raises(kgx.UsageError, match="1 to 30 words"):
        found(texts, words)


def test_the_index_follows_builds_and_removals(tiny, inputs, tmp_path):
    folder = tmp_path / "graph"
    for name in "cde":
        (inputs / f"{name}.txt").write_text(f"Wheat\n\nNothing in field {name}.")
    kgx.build(inputs, folder, profile=tiny)
    (inputs / "a.txt").write_text("Wheat\n\nHailstones fell.")
    (inputs / "b.txt").rename(inputs / "z.txt")
    kgx.build(inputs, folder)
    graph = kgx.Graph(folder)
    assert [found(graph, words) for words in ("aphid", "hailstones", "slug")] == ["", "a", "z"]
    kgx.remove("a", folder)
    assert found(kgx.Graph(folder), "hailstones") == ""
    assert not any(b"ailstones" in path.read_bytes() for path in folder.glob("*/words.sqlite"))
