import pytest

from kgx.profile.manifest import EntityType, RelationType, Settings, _faults


@pytest.mark.parametrize(("method", "faults"), [("structure", 1), ("unit", 0)])
def test_only_the_structure_method_needs_a_subject_and_another_type(method, faults):
    relations = {"tows": RelationType({"puller": "car", "load": "car"}, method)}
    settings = Settings("fleet", {"car": EntityType("cars.txt")}, relations=relations)
    assert sum("expected two roles" in fault for fault in _faults(settings)) == faults
