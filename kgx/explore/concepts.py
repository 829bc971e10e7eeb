"""A graph's concepts, held in memory for labels, hierarchies and completion."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from urllib.parse import unquote

from kgx.lexicon.language import Key, lower, unaccented, words
from kgx.profile import Manifest
from kgx.rdf.terms import Terms
from kgx.store.answer import Answer

_MOST_OFFERED = 10


@dataclass(eq=False)
class Entry:
    iri: str
    type: str
    label: str
    broader: list["Entry"] = field(default_factory=list)
    narrower: list["Entry"] = field(default_factory=list)

    @property
    def slug(self) -> str:
        return unquote(self.iri.rpartition("/")[2])

    def lineage(self) -> list["Entry"]:
        """Itself and all that is broader."""
        return [self, *(above for parent in self.broader for above in parent.lineage())]

    @property
    def depth(self) -> int:
        return 1 + max((parent.depth for parent in self.broader), default=-1)


def folded(name: str) -> str:
    return " ".join(filter(str.isalnum, words(unaccented(lower(name)))))


class Concepts:
    def __init__(self, manifest: Manifest, ask: Callable[[str], Answer]) -> None:
        settings, self._language = manifest.settings, manifest.language
        terms = Terms(settings)
        kinds = {terms.scheme(name)[1:-1]: name for name in settings.types}
        rows = ask("SELECT ?c ?scheme ?label { ?c skos:inScheme ?scheme ; rdfs:label ?label }").rows
        entries = [Entry(str(c), kinds[str(s)], str(n)) for c, s, n in rows if s in kinds]
        self.by_iri = {e.iri: e for e in sorted(entries, key=lambda e: (folded(e.label), e.iri))}
        self._ask = ask
        for parent, child in sorted(
            ask("SELECT ?p ?c { ?p skos:narrower ?c }").rows,
            key=lambda row: folded(self.by_iri[str(row[1])].label),
        ):
            self.by_iri[str(parent)].narrower.append(self.by_iri[str(child)])
            self.by_iri[str(child)].broader.append(self.by_iri[str(parent)])

    def of_type(self, kind: str) -> list[Entry]:
        """In alphabetical order."""
        return [entry for entry in self.by_iri.values() if entry.type == kind]

    @cached_property
    def _names(self) -> dict[str, list[tuple[str, str, Entry]]]:
        """By type: each name folded and as it is written, with its concept."""
        found = defaultdict(list)
        for iri, name in self._ask("SELECT ?c ?n { ?c skos:prefLabel|skos:altLabel ?n }").rows:
            if entry := self.by_iri.get(str(iri)):
                found[entry.type].append((folded(str(name)), str(name), entry))
        return dict(found)

    def named(self, kind: str, name: str) -> list[Entry]:
        """Those that a filter of this name starts from. One with that label comes first."""
        found = self._by_key.get((kind, self._language.key(name)), ())
        return sorted(found, key=lambda entry: entry.label != name)

    @cached_property
    def _by_key(self) -> dict[tuple[str, Key], dict[Entry, None]]:
        found: dict[tuple[str, Key], dict[Entry, None]] = defaultdict(dict)
        for kind, names in self._names.items():
            for _, name, entry in names:
                found[kind, self._language.key(name)][entry] = None
        return found

    def complete(self, kind: str, typed: str) -> list[tuple[Entry, str]]:
        """The concepts that the user may mean, best first, each with the name that fits."""
        start, found = folded(typed), dict[Entry, str]()
        for *_, name, entry in sorted(self._fitting(kind, start), key=lambda fit: fit[:-1]):
            found.setdefault(entry, name)
        if not found:
            names = {key: (entry, name) for key, name, entry in self._names.get(kind, ())}
            for key in get_close_matches(start, names, _MOST_OFFERED, 0.75):
                found.setdefault(*names[key])
        return list(found.items())[:_MOST_OFFERED]

    def _fitting(self, kind: str, start: str) -> Iterator[tuple[bool, bool, bool, int, str, Entry]]:
        parts = [f" {part}" for part in start.split()]
        for key, name, entry in self._names.get(kind, ()):
            if all(part in f" {key}" for part in parts):
                is_synonym = name != entry.label
                yield key != start, is_synonym, not key.startswith(start), len(key), name, entry
