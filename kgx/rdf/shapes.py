"""The SHACL shapes of a graph: the core's, and those that follow from its profile."""

from kgx.profile import Settings
from kgx.rdf.schema import ANY_VALUE, CONCEPT, Slot, slots
from kgx.rdf.terms import Terms
from kgx.resources import shipped

_COUNTS = {"one": " ; sh:minCount 1 ; sh:maxCount 1", "optional": " ; sh:maxCount 1", "any": ""}


def shapes(settings: Settings) -> str:
    """A whole Turtle document."""
    terms = Terms(settings)
    parts = [(shipped("ontology") / "shapes" / "kgx.ttl").read_text("utf-8"), terms.prologue]
    for slot in slots(settings):
        rules = _values(slot, settings, terms) + _COUNTS[slot.number]
        parts.append(
            f"<{terms.namespace}/shapes#{slot.owner[1:]}> a sh:NodeShape ; "
            f"sh:targetClass {slot.owner} ;\n  sh:property [ sh:path {slot.term} ; {rules} ] ."
        )
    return "\n".join(parts) + "\n"


def _values(slot: Slot, settings: Settings, terms: Terms) -> str:
    if slot.fillers == (ANY_VALUE,):
        return "sh:nodeKind sh:Literal"
    if slot.is_literal:
        return f"sh:datatype {slot.fillers[0]}"
    if slot.fillers == (CONCEPT,):
        values = (terms.concept(slot.name, value) for value in settings.scales[slot.name])
        return f"sh:in ( {' '.join(values)} )"
    if len(slot.fillers) == 1:
        return f"sh:class {slot.fillers[0]}"
    return f"sh:or ( {' '.join(f'[ sh:class {filler} ]' for filler in slot.fillers)} )"
