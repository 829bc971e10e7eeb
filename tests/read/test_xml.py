from pathlib import Path

import pytest

from kgx.errors import InputError
from kgx.read.xml import load

PATH = Path("a.xml")


def test_blocks_inline_elements_and_headings() -> None:
    text, marks = load(
        """<doc xmlns="urn:x"><head><title>Avis</title><date>3 mai</date></head>
        <part><head>Colza <hi>d’hiver</hi></head>
          <p>Des <pest>altises</pest>,<!-- x --> voir <title>Guide</title>.<lb/>Fin</p>
          <table><row><cell>a</cell><cell/><cell>1</cell></row><row><cell>b</cell></row></table>
        </part><note><title>Vigne</title>Calme.</note></doc>""".encode(),
        PATH,
    )
    assert text == (
        "Avis\n\n3 mai\n\nColza d’hiver\n\nDes altises, voir Guide.\nFin\n\na\t\t1\nb\n\n"
        "Vigne\n\nCalme."
    )
    assert [(mark.kind, text[mark.start : mark.end]) for mark in marks] == [
        ("heading", "Avis"),
        ("heading", "Colza d’hiver"),
        ("row", "a\t\t1"),
        ("row", "b"),
        ("heading", "Vigne"),
    ]


@pytest.mark.parametrize(
    "data",
    [
        '<?xml version="1.0" encoding="ISO-8859-1"?><a>blé</a>'.encode("latin-1"),
        '<?xml version="1.0" encoding="UTF-16"?><a>blé</a>'.encode("utf-16"),
        "<a><![CDATA[blé]]></a>".encode("cp1252"),
        '<!DOCTYPE a [<!ENTITY c "blé">]><a>&c;</a>'.encode(),
        b'<!DOCTYPE a SYSTEM "absent.dtd"><a>bl&eacute;</a>',
        "<html><script>x</script><p>blé</p></html>".encode(),
    ],
)
def test_spellings_of_one_text(data: bytes) -> None:
    assert load(data, PATH)[0] == "blé"


def test_malformed_xml_is_named_with_its_line() -> None:
    with pytest.raises(InputError, match=r"a\.xml:3: malformed XML"):
        load(b"<a>\n<b>\n</a>", PATH)


def test_external_entities_are_not_read(tmp_path: Path) -> None:
    other = tmp_path / "other.txt"
    other.write_text("ailleurs")
    source = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{other.as_uri()}">]><a>x &e;</a>'
    with pytest.raises(InputError, match="external entities are not read"):
        load(source.encode(), PATH)


def test_entity_bombs_are_refused() -> None:
    entities = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(8))
    with pytest.raises(InputError, match="expand without bound"):
        load(f'<!DOCTYPE a [<!ENTITY e0 "x">{entities}]><a>&e8;</a>'.encode(), PATH)
