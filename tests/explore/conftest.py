import pytest

import kgx
from kgx.explore.explorer import Explorer

SEEN, HIGH = "Des pustules sont observées.", "Des pustules sont observées. Le risque est élevé."
DENIED = "Aucun symptôme n'est observé."
SEASON = {
    "a/1.txt": ("Bourgogne", "1 juin 2012", "Blé dur", "Rouille jaune", HIGH),
    "a/1.html": ("Bourgogne", "1 juin 2012", "Blé dur", "Rouille jaune", f"{SEEN} Copie."),
    "b/1.txt": ("Franche-Comté", "1 juin 2012", "Blé", "Rouille jaune", SEEN),
    "2.txt": ("Bourgogne-Franche-Comté", "31 décembre 2018", "Orge", "Rouille naine", SEEN),
    "3.txt": ("Bretagne", "21 mai 2019", "Blé", "Rouille jaune", DENIED),
    "4.txt": ("Picardie", "25 mars 2010", "Colza", "Méligèthes", "Des adultes sont observés."),
    "5.txt": ("Centre-Val de Loire", "2 juillet 2019", "Blé", "Rouille brune", SEEN),
    "a/6.txt": ("Corse", "", "Blé", "Rouille brune", SEEN),
    "b/6.txt": ("Corse", "", "Blé", "Rouille brune", f"{SEEN} Grêle."),
}


@pytest.fixture(scope="session")
def season(tmp_path_factory, profile):
    """With twins, namesakes in two regions, undated namesakes, and a denial."""
    folder = tmp_path_factory.mktemp("season")
    for name, (region, day, *body) in SEASON.items():
        parts = [f"BSV {region} n°3{' du ' * bool(day)}{day}", *body]
        text = (
            "<p>".join(["<meta charset=utf-8>", *parts]) if "html" in name else "\n\n".join(parts)
        )
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    kgx.build(folder, graph := tmp_path_factory.mktemp("graph"), profile=profile)
    return Explorer(graph)


@pytest.fixture(scope="session")
def examples(examples_graph):
    return Explorer(examples_graph.folder)
