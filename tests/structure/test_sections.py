from kgx.read import read
from kgx.structure import segment

PAGE = """<header>BSV Maraîchage</header>
<h1>Melon</h1><h2>Oïdium</h2><h3>Observations</h3><p>Rien.</p>
<h2>Grillure physiologique</h2><p>Quelques cas.</p>
<h2>Pucerons sur courgette</h2><p>Quelques foyers.</p>
<h1>Poireau</h1><p>Thrips : peu actifs.</p>"""


def test_sections_nest_by_subject_then_topic(profile, tmp_path):
    (tmp_path / "a.html").write_text(PAGE, encoding="utf-8")
    tokens = profile.lexicon.tokenize(next(read(tmp_path / "a.html")))
    outline = segment(tokens, profile.lexicon.find(tokens), profile)

    def names(section):
        return [name.label for name in section.names]

    assert [name.label for name in outline.title] == ["légume"]
    assert [(names(s), list(map(names, s.children))) for s in outline.sections] == [
        ([], [[]]),
        (["melon"], [[], ["oïdium"], [], ["courgette", "puceron"]]),
        (["poireau"], [[], ["thrips"]]),
    ]
