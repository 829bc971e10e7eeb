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


def test_damage_and_evidence_stay_with_their_pest(profile):
    weevil, fly, stage = kgx.extract_text(TEXT, profile=profile).relations
    damage = [mention.text for mention in weevil.roles["damage"]]
    assert damage == ["12 % des plantes touchées", "nuisibilité est élevée"]
    assert fly.roles["damage"] == ()
    evidence = weevil.evidence[0]
    assert evidence.quote == "Il est observé : 12 % des plantes touchées."
    assert TEXT[evidence.start : evidence.end].startswith("Il est obser-\nvé(cid:160):")
    assert (evidence.rule, evidence.cue) == ("heading", "observé")
    assert (stage.type, stage.roles["stage"][0].label) == ("crop-stage", "C2")
    assert stage.attributes == {"status": "present"}


PARTS = [
    *("Colza", "BLÉ", "sur orge", "Limaces", "rouille jaune", "pucerons", "Myzus persicae"),
    *("observé", "aucun", "si", "risque fort", "5 % des plantes", "stade F1", "en 2010", "et"),
    *("BSV Alsace n°2 du 3 mai 2012", "Maladies", "Note nationale", "Biologie", "Désherbage"),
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
