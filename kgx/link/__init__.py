"""Links from a profile's concepts to AGROVOC, or to any other SKOS thesaurus."""

from kgx.link.endpoint import AGROVOC
from kgx.link.linking import Linked, link

__all__ = ["AGROVOC", "Linked", "link"]
