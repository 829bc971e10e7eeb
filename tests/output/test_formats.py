import io

import pytest

import kgx

TEXT = """BSV Bretagne n°3 du 14 mai 2019

Pomme de terre

Doryphores
Ils sont observés : 12 % des plantes touchées.

Limaces
Aucun dégât n'est observé.

Il pleut en Alsace.
"""


def written(tmp_path, profile, name, text):
    (tmp_path / "a.txt").write_text(text, encoding="utf-8")
    kgx.extract_to(output := io.BytesIO(), tmp_path / "a.txt", format=name, profile=profile)
    return output.getvalue().decode().splitlines()


def test_xent_lists_the_header_names_and_relations(tmp_path, profile):
    assert set(written(tmp_path, profile, "xent", TEXT)) >= {
        "a:d:$:14.05.2019:",
        "a:nu:$:3:",
        "a:r:$:Bretagne:",
        "a:p:$:pomme de terre:",
        "a:b:$:doryphore:limace:",
        "a:p:b:$$:pomme de terre:doryphore:1",
        "a:p:b:n:$$:pomme de terre:doryphore:12 % des plantes touchées:1",
        "a:p:b:$$:pomme de terre:limace:0",
    }


def test_xent_relates_the_names_that_it_lists(tmp_path, profile):
    lines = written(tmp_path, profile, "xent", "Vigne\n\nLe mildiou est observé.\n")
    assert lines == ["a:p:$:vigne:", "a:m:$:mildiou:", "a:p:m:$$:vigne:mildiou:1"]


@pytest.mark.parametrize(("name", "prefixes"), [("conll", "BBII"), ("conll-bilou", "UBIL")])
def test_conll_tags_each_token(tmp_path, tiny, name, prefixes):
    (tiny / "pests.txt").write_text("grey field slug:L:\n")
    alone, first, inner, last = prefixes
    assert written(tmp_path, tiny, name, "Wheat grows. A grey field slug") == [
        *("-DOCSTART-\tO", ""),
        *(f"Wheat\t{alone}-crop", "grows\tO", ".\tO", ""),
        *("A\tO", f"grey\t{first}-pest", f"field\t{inner}-pest", f"slug\t{last}-pest", ""),
    ]
