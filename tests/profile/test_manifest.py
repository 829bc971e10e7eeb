import pytest

from kgx.profile.manifest import EntityType, RelationType, Settings, _faults


@pytest.mark.parametrize(("method", "faults"), [("structure", 1), ("another", 0)])
def test_only_the_structure_method_needs_two_roles(method, faults):
    relations = {"sale": RelationType({"car": "car"}, method)}
    settings = Settings("fleet", {"car": EntityType("cars.txt")}, relations=relations)
    assert sum("expected two roles" in fault for fault in _faults(settings)) == faults
