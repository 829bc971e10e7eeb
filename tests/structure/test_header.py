import pytest

import kgx

BODY = "Le temps reste doux et la végétation avance vite. " * 20


def header(text, profile):
    date, regions, issue = kgx.extract_text(text, profile=profile).header
    return date, [region.label for region in regions], issue


@pytest.mark.parametrize(
    "written",
    ["3 mai 2012", "jeudi 03 MAI 2012", "3mai 2012", "03/05/12", "03.05.2012", "2012-05-03"],
)
def test_a_date_in_any_spelling(written, profile):
    assert header(f"Grandes cultures\n{written}\n", profile)[0] == "2012-05-03"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("N° 4 du 22/09/2010 au 28/09/2010", ("2010-09-28", [], "4")),
        (f"{BODY}\nBulletin n° 617 du 8 avril 2004", ("2004-04-08", [], "617")),
        (f"{BODY}Le 8 avril 2004, il a gelé en Alsace.", (None, [], None)),
        ("Voir le bulletin n°3 du 2 mai 2012.\nBSV n°4 du 9 mai 2012", ("2012-05-09", [], "4")),
        ("Vu à Reims (51), Troyes (10) et Sedan (08).", (None, ["Champagne-Ardenne"], None)),
        ("Vu à Reims (51), Brest (29) et Sedan (08).", (None, [], None)),
        ("Semaine 12 - 25/03/2010", ("2010-03-25", [], "12")),
        ("BSV Aquitaine, Limousin et Corse", (None, ["Aquitaine", "Corse", "Limousin"], None)),
        (
            "Bulletin de santé du végétal de Bourgogne-Franche-Comté",
            (None, ["Bourgogne-Franche-Comté"], None),
        ),
        ("Édition Midi-Pyrénées, 2 mai 2015", ("2015-05-02", ["Midi-Pyrénées"], None)),
        ("Édition Midi-Pyrénées, 2 mai 2019", ("2019-05-02", ["Occitanie"], None)),
        ("BSV Normandie, 2 mai 2014", ("2014-05-02", ["Basse-Normandie", "Haute-Normandie"], None)),
    ],
)
def test_the_header(text, expected, profile):
    assert header(text, profile) == expected


def test_a_stale_footer_loses_however_often_it_is_repeated(profile, tmp_path):
    page = f"<p>{BODY}</p><footer>BSV n°10 du 7 juin 2012</footer>"
    (tmp_path / "a.html").write_text(f"<p>N°26 du 27 septembre 2012</p>{page * 5}", "utf-8")
    assert next(kgx.extract(tmp_path, profile=profile)).header == ("2012-09-27", (), "26")
