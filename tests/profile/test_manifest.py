import pytest

from kgx.profile.faults import faults
from kgx.profile.settings import EntityType, RelationType, Settings


@pytest.mark.parametrize(("method", "number"), [("structure", 1), ("unit", 0)])
def test_only_the_structure_method_needs_a_subject_and_another_type(method, number):
    relations = {"tows": RelationType({"puller": "car", "load": "car"}, method)}
    settings = Settings("fleet", {"car": EntityType("cars.txt")}, relations=relations)
    assert sum("expected two roles" in fault for fault in faults(settings, ())) == number
