"""What linking needs of a SKOS thesaurus: labels, hierarchy and replacements."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from kgx.rdf.terms import PREFIXES

SKOS, XL = PREFIXES["skos"], "http://www.w3.org/2008/05/skos-xl#"
LABELS = ("prefLabel", "altLabel")
BROADER, NARROWER = f"{SKOS}broader", f"{SKOS}narrower"
REPLACED_BY, REPLACES = f"{PREFIXES['dct']}isReplacedBy", f"{PREFIXES['dct']}replaces"
DEPRECATED, TYPE = f"{PREFIXES['owl']}deprecated", f"{PREFIXES['rdf']}type"
NOT_CONCEPTS = tuple(SKOS + name for name in ("ConceptScheme", "Collection", "OrderedCollection"))
_PLAIN = {SKOS + name: name == "prefLabel" for name in LABELS}
_REIFIED = {XL + name: name == "prefLabel" for name in LABELS}

Statement = tuple[str, str, str, str]
"""Subject, predicate, object, and the object's language tag or nothing."""


class Label(NamedTuple):
    text: str
    language: str
    preferred: bool


def primary(tag: str) -> str:
    """A language tag without its region."""
    return tag.partition("-")[0].lower()


def namespace(iri: str) -> str:
    return iri[: max(map(iri.rfind, "/#:")) + 1]


class Thesaurus:
    """Keeps only the labels in `languages`, and those without a tag."""

    def __init__(self, statements: Iterable[Statement], languages: Collection[str]) -> None:
        self.labels: dict[str, set[Label]] = defaultdict(set)
        self.parents: dict[str, set[str]] = defaultdict(set)
        self.retired: dict[str, set[str]] = {}
        """What replaces each. Schemes and collections are here too, as nothing links to them."""
        forms: dict[str, tuple[str, str]] = {}
        reified: list[tuple[str, str, bool]] = []
        for subject, predicate, value, tag in statements:
            if tag and (tag := primary(tag)) not in languages:
                continue
            if predicate in _PLAIN:
                self.labels[subject].add(Label(value, tag, _PLAIN[predicate]))
            elif predicate in _REIFIED:
                reified.append((subject, value, _REIFIED[predicate]))
            elif predicate == f"{XL}literalForm":
                forms[subject] = value, tag
            else:
                self._relate(subject, predicate, value)
        for subject, node, preferred in reified:
            if node in forms:
                self.labels[subject].add(Label(*forms[node], preferred))

    def _relate(self, subject: str, predicate: str, value: str) -> None:
        if predicate in (NARROWER, REPLACES):
            subject, value = value, subject
        if predicate in (BROADER, NARROWER):
            self.parents[subject].add(value)
        elif predicate in (REPLACED_BY, REPLACES):
            self.retired.setdefault(subject, set()).add(value)
        elif (predicate == DEPRECATED and value in ("true", "1")) or (
            predicate == TYPE and value in NOT_CONCEPTS
        ):
            self.retired.setdefault(subject, set())

    def current(self, iri: str) -> set[str]:
        """The concept itself or, if it is retired, those that replace it in the end."""
        return _reached(iri, self.retired).difference(self.retired)

    def lineage(self, iri: str) -> set[str]:
        """The concept and all that is broader."""
        return _reached(iri, self.parents)

    def label(self, iri: str, language: str) -> str:
        """The label to show: in `language` and preferred, if there is one."""
        ranked = ((x.language != language, not x.preferred, x) for x in self.labels.get(iri, ()))
        return " ".join(best[2].text.split()) if (best := min(ranked, default=None)) else ""


def _reached(start: str, edges: dict[str, set[str]]) -> set[str]:
    found, front = {start}, {start}
    while front := {end for node in front for end in edges.get(node, ())} - found:
        found |= front
    return found
