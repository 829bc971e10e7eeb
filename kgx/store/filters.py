"""Turn what a user types for a filter into RDF terms."""

import re
from calendar import monthrange
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from datetime import date
from functools import cache, cached_property

from pyoxigraph import Literal, NamedNode

from kgx.errors import ProfileError, UsageError, unknown
from kgx.profile import Manifest, Profile
from kgx.rdf.terms import PREFIXES, Terms
from kgx.store.answer import Answer
from kgx.store.questions import Question, Term
from kgx.structure.header import iso_date, written_date

Value = str | int | date
Values = Value | Iterable[Value] | None

FIRST_DAY, LAST_DAY = "first-day", "last-day"
IRI, TEXT = "iri", "text"
EVERY_VALUE = "any"
_YEAR_OR_MONTH = re.compile(r"([12]\d{3})(?:-(0?[1-9]|1[0-2]))?")
# Not any scheme, or a prefixed name such as agrovoc:c_1 would pass and match nothing.
_ABSOLUTE = re.compile(r"[a-z][a-z0-9+.-]*://|urn:|tag:", re.IGNORECASE)
_DATE = NamedNode(PREFIXES["xsd"] + "date")
_SKOS = f"PREFIX skos: <{PREFIXES['skos']}> "


def listed(filters: Mapping[str, Values]) -> dict[str, list[Value]]:
    """Keyword arguments as filters: `from_` is `from`, and one value is a list of one."""
    return {
        name.rstrip("_").replace("_", "-"): [given]
        if isinstance(given, Value)
        else [*(given or ())]
        for name, given in filters.items()
    }


class Filters:
    """Looks names up in the graph itself, so they mean what they meant when it was built."""

    def __init__(self, manifest: Manifest, ask: Callable[[str], Answer]) -> None:
        self._manifest, self._ask = manifest, ask
        self._names = cache(self._read_names)

    def terms(self, question: Question, given: Mapping[str, Values]) -> dict[str, list[Term]]:
        terms: dict[str, list[Term]] = {}
        days = {}
        for name, values in listed(given).items():
            if name not in question.filters:
                options = [f"--{option}" for option in question.filters]
                raise UsageError(f"{question.name}: {unknown('filter', f'--{name}', options)}")
            kind = question.filters[name].kind
            if not values:
                continue
            if term := _TERMS.get(kind):
                terms[name] = list(dict.fromkeys(term(name, str(value)) for value in values))
            elif kind not in (FIRST_DAY, LAST_DAY):
                terms[name] = list(self._concepts(kind, map(str, values)))
            elif len(values) > 1:
                raise UsageError(f"--{name} takes one date")
            else:
                days[kind] = self._day(name, str(values[0]).strip(), last=kind == LAST_DAY)
                terms[name] = [Literal(days[kind], datatype=_DATE)]
        if days.get(FIRST_DAY, "0") > days.get(LAST_DAY, "9"):
            raise UsageError(
                f"the period starts on {days[FIRST_DAY]}, after it ends; swap the dates"
            )
        return terms

    def _day(self, name: str, text: str, last: bool) -> str:
        if found := _YEAR_OR_MONTH.fullmatch(text):
            year, month = int(found[1]), int(found[2] or (12 if last else 1))
            return date(year, month, monthrange(year, month)[1] if last else 1).isoformat()
        with suppress(ProfileError):  # A date in words needs the grammars, which may be gone.
            if day := iso_date(text) or written_date(text, self._profile):
                return day
        raise UsageError(f'--{name} "{text}" is not a date; write 2019, 2019-05 or 2019-05-14')

    @cached_property
    def _profile(self) -> Profile:
        return Profile(self._manifest)

    def _concepts(self, kind: str, names: Iterable[str]) -> list[NamedNode]:
        """The concepts that have one of the names, and all that is narrower."""
        spellings, concepts = self._names(kind)
        found: set[str] = set()
        for name in names:
            key = self._manifest.language.key(name)
            if name.lower() == EVERY_VALUE and kind in self._manifest.settings.scales:
                found.update(*concepts.values())
            elif key in concepts:
                found.update(concepts[key])
            else:
                raise UsageError(self._unknown(kind, name, spellings))
        level, narrower = set(found), self._narrower
        while level:  # Virtuoso refuses skos:narrower* from a list of concepts.
            level = {child for parent in level for child in narrower.get(parent, ())} - found
            found |= level
        return list(map(NamedNode, sorted(found)))

    @cached_property
    def _narrower(self) -> dict[str, list[str]]:
        children = defaultdict(list)
        for parent, child in self._ask(f"{_SKOS}SELECT ?p ?c {{ ?p skos:narrower ?c }}").rows:
            children[str(parent)].append(str(child))
        return children

    def _unknown(self, kind: str, name: str, spellings: list[str]) -> str:
        for other in self._manifest.settings.types:
            if self._manifest.language.key(name) in self._names(other)[1]:
                return f'unknown {kind} "{name}"; it is a {other}'
        return unknown(kind, name, spellings)

    def _read_names(self, kind: str) -> tuple[list[str], dict[tuple[str, ...], set[str]]]:
        """A scheme's names, and the concepts under each name's key."""
        settings = self._manifest.settings
        if kind not in (kinds := [*settings.types, *settings.scales]):
            problem = unknown("kind of filter", kind, [*kinds, FIRST_DAY, LAST_DAY, *_TERMS])
            raise UsageError(f"{problem} (the graph's profile has no such type)")
        scheme = Terms(settings).scheme(kind)
        branches = (f"{{ ?c skos:inScheme {scheme} ; skos:{p}Label ?n }}" for p in ("pref", "alt"))
        rows = self._ask(f"{_SKOS}SELECT ?c ?n {{ {' UNION '.join(branches)} }}").rows
        concepts = defaultdict(set)
        for iri, name in rows:
            concepts[self._manifest.language.key(str(name))].add(str(iri))
        return sorted(str(name) for _, name in rows), dict(concepts)


def _iri(name: str, text: str) -> Term:
    """An absolute IRI, bare or in angle brackets."""
    bare = text.strip()
    if bare.startswith("<") and bare.endswith(">"):
        bare = bare[1:-1]
    if _ABSOLUTE.match(bare):
        with suppress(ValueError):
            return NamedNode(bare)
    raise UsageError(f'--{name} "{text}" is not an IRI; write it in full, from "http://" on')


def _text(name: str, text: str) -> Term:
    try:
        text.encode()
    except UnicodeError:
        raise UsageError(f"--{name} is not valid Unicode text") from None
    return Literal(text)


def _name(name: str, text: str) -> Term:
    from kgx.resolve.chains import plain_name  # Other questions start sooner without it.

    return _text(name, plain_name(text))


_TERMS = {IRI: _iri, TEXT: _text, "plain-name": _name}
