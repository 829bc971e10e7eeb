"""Asking a question, wherever the graph is."""

import re
from abc import ABC, abstractmethod
from pathlib import Path

from kgx.errors import InputError, UsageError
from kgx.profile import DEFAULT_PROFILE, AnyProfile, Manifest, Profile
from kgx.rdf.modules import preferred_prefixes, rebound
from kgx.rdf.terms import Terms
from kgx.store.answer import Answer
from kgx.store.filters import Filters, Values
from kgx.store.folder import read_state
from kgx.store.questions import find_question

_POSITION = re.compile(r"error at (\d+):(\d+)")
_REASON = re.compile(r"\b[A-Z][a-z]*(?: [A-Za-z*]+){2,}")


def manifest_of(profile: AnyProfile) -> Manifest:
    return profile.manifest if isinstance(profile, Profile) else Manifest.find(profile)


def whose_questions(graph: str | Path, profile: AnyProfile | None) -> tuple[Manifest, Path | None]:
    """The profile that is meant, and the graph folder that keeps a copy of its questions."""
    if not profile and (last := read_state(Path(graph))):
        return Manifest.recall(last.profile, last.settings), Path(graph)
    return manifest_of(profile or DEFAULT_PROFILE), None


class Askable(ABC):
    def __init__(self, manifest: Manifest, folder: Path | None) -> None:
        self._manifest, self._folder = manifest, folder
        self._terms = Terms(manifest.settings)
        self._filters = Filters(manifest, self._ask)
        own = dict.fromkeys(preferred_prefixes(manifest.settings.name), self._terms.prefixes[""])
        self._prefixes = own | self._terms.prefixes

    def query(self, question: str | Path, /, **filters: Values) -> Answer:
        """Ask a question by its name, the path of a `.rq` file, or SPARQL.

        A filter takes one value or several. Write `from_` for `from`, and `_` for `-`.
        """
        found = find_question(question, self._manifest, self._folder)
        sparql = rebound(found.bind(self._filters.terms(found, filters)), self._terms.namespace)
        try:
            return self._ask(sparql)
        except (SyntaxError, UnicodeError) as error:
            cause = f"not a SPARQL query: {brief(str(error))}"
            if found.text is question:
                raise UsageError(cause) from None
            raise InputError(question, cause) from None

    @abstractmethod
    def _ask(self, sparql: str) -> Answer:
        """Raise SyntaxError for what is not a query."""


def brief(error: str) -> str:
    """Oxigraph lists every token and character range that it expected."""
    if not (position := _POSITION.match(error)):
        return error[:100]
    cause = reason[0] if (reason := _REASON.search(error)) else "a syntax error"
    return f"{cause}, at or before line {position[1]}, column {position[2]}"
