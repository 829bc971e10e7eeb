import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kgx

TEXT = """Colza
Stade : C2

Charançon de la tige du colza
Il est obser-
vé(cid:160): 12 % des plantes touchées. La nuisibilité est élevée.

Mouche du chou
Aucun dégât. Si 30 % des plantes sont touchées, prévenez-nous.
"""


def values(mentions):
    return [(mention.text, dict(mention.values)) for mention in mentions]


def test_damage_and_evidence_stay_with_their_pest(profile):
    weevil, fly, stage = kgx.extract_text(TEXT, profile=profile).relations
    assert values(weevil.roles["damage"]) == [
        ("12 % des plantes touchées", {"value": 12, "unit": "% des plantes"}),
        ("nuisibilité est élevée", {}),
    ]
    assert [dict(mention.values)["supposed"] for mention in fly.roles["damage"]] == [True]
    evidence = weevil.evidence[0]
    assert evidence.quote == "Il est observé : 12 % des plantes touchées."
    assert TEXT[evidence.start : evidence.end].startswith("Il est obser-\nvé(cid:160):")
    assert (evidence.rule, evidence.cue) == ("heading", "observé")
    assert stage.roles["stage"] == weevil.roles["stage"]
    assert stage.attributes == {"status": "present", "bbch": 31}


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("0,27 larve par pied", {"value": 0.27, "unit": "larve par pied"}),
        ("10 à 20 % des pieds", {"value": 20, "unit": "% des pieds"}),
        ("deux parcelles sur 5", {"value": 2, "unit": "parcelles sur 5"}),
        ("seuil de nuisibilité est dépassé", {"threshold": "passed"}),
        ("seuil n'est pas atteint", {"threshold": "not-passed"}),
        ("aucune parcelle ne dépasse le seuil", {"threshold": "not-passed"}),
        ("inférieur au seuil", {"threshold": "not-passed"}),
    ],
)
def test_a_damage_phrase_keeps_its_values(phrase, expected, profile):
    (report,) = kgx.extract_text(
        f"Colza\nAltises : observées, {phrase}.", profile=profile
    ).relations
    assert values(report.roles["damage"]) == [(phrase, expected)]


@pytest.mark.parametrize(
    ("crop", "stage", "code"),
    [
        ("Blé dur", "épi 1 cm", 30),
        ("Colza", "F1", 60),
        ("Vigne", "pointe verte", 7),
        ("Melon", "BBCH 65", 65),
        ("Blé", "2 à 3 feuilles", None),
        ("Blé", "F1", None),
    ],
)
def test_a_stage_has_a_code_only_if_it_is_sure(crop, stage, code, profile):
    (relation,) = kgx.extract_text(f"{crop}\nStade : {stage}.", profile=profile).relations
    assert relation.attributes["bbch"] == code


STORY = """BSV Champagne-Ardenne n°3 du 14 mai 2012

Blé

Pucerons
Après un temps chaud, ils sont observés à Lavannes (51). Aucun individu à Troyes.
Des coccinelles sont présentes. Le pirimicarbe reste autorisé.
"""


def test_places_weather_beneficials_and_substances(profile):
    found = {
        relation.type: {role: [m.label for m in ms] for role, ms in relation.roles.items() if ms}
        for relation in kgx.extract_text(STORY, profile=profile).relations
    }
    assert found == {
        "crop-pest": {
            "crop": ["blé"],
            "agent": ["puceron"],
            "place": ["Lavannes"],
            "weather": ["chaleur"],
        },
        "crop-beneficial": {"crop": ["blé"], "beneficial": ["coccinelle"]},
        "agent-substance": {"agent": ["puceron"], "substance": ["pyrimicarbe"]},
    }


@pytest.mark.parametrize(
    ("words", "status"),
    [("Des larves de syrphes sont observées.", "present"), ("Aucune coccinelle.", "absent")],
)
def test_a_beneficial_has_its_own_status(words, status, profile):
    relations = kgx.extract_text(f"Blé\n\nPucerons\n{words}", profile=profile).relations
    statuses = {relation.type: relation.attributes["status"] for relation in relations}
    assert statuses == {"crop-pest": "mentioned", "crop-beneficial": status}


def test_values_places_and_hosts_reach_the_graph_but_supposed_damage_does_not(profile, tmp_path):
    (tmp_path / "a.txt").write_text(f"{STORY}\n{TEXT}", encoding="utf-8")
    kgx.build(tmp_path / "a.txt", tmp_path / "graph", profile=profile)

    def ask(pattern):
        return kgx.Graph(tmp_path / "graph").query(f"SELECT ?x {{ {pattern} }}").rows

    assert ask("?r :damage/:value ?x") == [(12,)]
    assert ask("?r :place/kgx:code ?x") == [("51318",)]
    assert ask("?r :bbch ?x ; a :CropStage") == [(31,)]
    assert ("pomme de terre",) in ask(
        '?a rdfs:label "doryphore"@fr ; kgx:usualSubject/rdfs:label ?x'
    )


def test_a_trap_table_gives_the_status_of_each_column(profile, tmp_path):
    rows = ["Site<th>Noctuelle du chou<th>Teigne des crucifères", "A<td>0<td>0", "B<td>0<td>3"]
    page = "<h1>Chou</h1><table>" + "".join(f"<tr><td>{row}" for row in rows)
    (tmp_path / "a.html").write_text(page, encoding="utf-8")
    relations = next(kgx.extract(tmp_path, profile=profile)).relations
    assert [relation.attributes["status"] for relation in relations] == ["absent", "present"]


PARTS = [
    *("Colza", "BLÉ", "sur orge", "Limaces", "rouille jaune", "pucerons", "Myzus persicae"),
    *("observé", "aucun", "si", "risque fort", "5 % des plantes", "stade F1", "en 2010", "et"),
    *("BSV Alsace n°2 du 3 mai 2012", "Maladies", "Note nationale", "Biologie", "Désherbage"),
    *("coccinelles", "pirimicarbe", "pluie", "à Troyes (10)", "prédateurs de"),
    *("\n", "\n\n", ".", ":", ",", "(", ")", "-", "•", "-\n", "1.", "\x00", "\xad"),
]


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.lists(st.sampled_from(PARTS), max_size=40), st.sampled_from([" ", "\n"]))
def test_any_jumble_gives_distinct_relations_with_exact_offsets(profile, parts, gap):
    text = gap.join(parts)
    relations = kgx.extract_text(text, profile=profile).relations
    keys = [(r.type, *(role[0].label for role in [*r.roles.values()][:2])) for r in relations]
    assert len(keys) == len(set(keys))
    for relation in relations:
        assert relation.evidence
        assert all(0 <= piece.start < piece.end <= len(text) for piece in relation.evidence)
        assert all(text[m.start : m.end] == m.text for ms in relation.roles.values() for m in ms)
