"""Check a graph with SHACL, the integrity rules of SKOS, and OWL. See docs/validation.md."""

from kgx.validate.checks import CHECKS, graph_shapes, validate
from kgx.validate.outcome import Fault, Outcome

__all__ = ["CHECKS", "Fault", "Outcome", "graph_shapes", "validate"]
