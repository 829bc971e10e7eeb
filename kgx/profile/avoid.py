"""Passages to avoid, from rows of `first words:phrase:` or `first words:end:`.

Unlike a grammar, these match only as written: one "s" too many would lose the rest of a document.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Final

from kgx.errors import InputError, unknown
from kgx.lexicon.automaton import Automaton, Match
from kgx.lexicon.language import words
from kgx.lexicon.network import Network
from kgx.lexicon.rows import Row
from kgx.lexicon.tokens import Tokens

Phrases = dict[str, list[tuple[list[str], str]]]
"""By first word: all the words, and the kind of opening that they make."""

_EXTENTS: Final = {"phrase": "skip-paragraph", "end": "skip-rest"}
_AVOIDING: Final = "skip-", "note"


def read_avoided(rows: Iterable[Row], faults: list[InputError]) -> Phrases:
    phrases: Phrases = defaultdict(list)
    for row in rows:
        start, *rest = row.cells
        if (extent := rest[-1].lower() if rest else "phrase") not in _EXTENTS:
            faults.append(row.fault(unknown("extent", extent, _EXTENTS)))
        else:
            phrases[words(start)[0]].append((words(start), _EXTENTS[extent]))
    return dict(phrases)


class AvoidingOpenings(Automaton):
    """The pattern of `structure.openings`, with phrases in place of its own passages to avoid."""

    def __init__(self, network: Network, phrases: Phrases) -> None:
        super().__init__(network)
        self._phrases = phrases

    def matches_at(self, tokens: Tokens, starts: Iterable[int], ends: list[int]) -> list[Match]:
        starts = list(starts)
        ruled = super().matches_at(tokens, starts, ends)
        found = {m.origin: m for m in ruled if not (m.value or "").startswith(_AVOIDING)}
        found |= {match.origin: match for at in starts for match in self._written(tokens, at)}
        return [found[at] for at in sorted(found)]

    def _written(self, tokens: Tokens, at: int) -> Iterator[Match]:
        for phrase, opening in self._phrases.get(tokens.quote(at, at + 1), ()):
            stop = at + len(phrase)
            start, end = tokens.span(at, min(stop, tokens.count))
            if words(tokens.document.text[start:end]) == phrase:
                yield Match(at, stop, opening, at, stop, 0)
