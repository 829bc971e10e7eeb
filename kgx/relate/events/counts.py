"""Tell what each number counts, from the words around it or from the head of its column."""

import re
from bisect import bisect_left
from typing import Final, NamedTuple, final

from kgx.lexicon import shapes as shape
from kgx.lexicon.automaton import Automaton, Match
from kgx.model import Mention
from kgx.profile import Profile
from kgx.profile.profile import NUMBER_WORD
from kgx.profile.settings import VALUE, EventSettings
from kgx.structure import Outline
from kgx.structure.values import number

_BEFORE, _JUST_AFTER, _AFTER = 12, 3, 22
"""In tokens, how far to look for a cue."""
_CELL: Final = re.compile(r"[^/|\t\n]+")
_LONGEST_ROW: Final = 400
_FEWEST_COLUMNS: Final = 3


class Count(NamedTuple):
    name: str
    value: int
    mention: Mention
    table: int = 0
    """The first token of the table that it stands in, whose rows add up."""


@final
class Counter:
    def __init__(self, outline: Outline, events: EventSettings, profile: Profile) -> None:
        self._tokens, self._type, patterns = outline.tokens, events.count, profile.lexicon.patterns
        self._time = events.time
        self._before, self._after = patterns[events.before_count], patterns[events.after_count]
        self._cells = self._tables(patterns[NUMBER_WORD])
        self._cell_starts = [cell.mention.first for cell in self._cells]

    def read(self, first: int, stop: int, mentions: list[Mention]) -> list[Count]:
        """Those of a clause."""
        low, high = bisect_left(self._cell_starts, first), bisect_left(self._cell_starts, stop)
        if low < high:
            return self._cells[low:high]
        dated = {at for m in mentions if m.type == self._time for at in range(m.first, m.stop)}
        phrases = [m for m in mentions if m.type == self._type and m.first < stop]
        phrases = [phrase for phrase in phrases if phrase.first not in dated]
        counts: list[Count] = []
        for at, phrase in enumerate(phrases):
            value, later = phrase.value(VALUE), phrases[at + 1 : at + 3]
            name = self._rate(phrase, stop) or self._inner(phrase) or self._leading(phrase, first)
            if not name and counts and phrase.first - counts[-1].mention.stop == 1:
                name = counts[-1].name  # The next of a list.
            # A number may count two things: "a flock of 90 will be culled", but not "9 of 90".
            is_whole = (
                bool(name and counts) and phrase.first - counts[-1].mention.stop < _JUST_AFTER
            )
            reach = phrase.stop + (0 if is_whole else _JUST_AFTER if name else _AFTER)
            names = dict.fromkeys([name, self._following(phrase, min(stop, reach), later)])
            if name != "ignore" and isinstance(value, int):
                counts += [Count(n, value, phrase) for n in names if n and n != "ignore"]
        return counts

    def _rate(self, phrase: Mention, stop: int) -> str:
        """A cue to ignore, straight after it, overrides the others."""
        cues = self._after.matches_at(self._tokens, [phrase.stop] * (phrase.stop < stop), [stop])
        return "ignore" if cues and cues[0].value == "ignore" else ""

    def _inner(self, phrase: Mention) -> str:
        cues = self._after.scan(self._tokens, phrase.first, phrase.stop)
        return cues[-1].value or "" if cues else ""

    def _leading(self, phrase: Mention, first: int) -> str:
        cues = self._before.scan(self._tokens, max(first, phrase.first - _BEFORE), phrase.first)
        return cues[-1].value or "" if cues and cues[-1].stop == phrase.first else ""

    def _following(self, phrase: Mention, stop: int, later: list[Mention]) -> str:
        """The first cue after it, unless that belongs to a later number."""
        cues = self._after.scan(self._tokens, phrase.stop, stop, 1)
        edge = phrase.stop
        for other in later:
            if cues and other.first <= cues[0].stop and other.first - edge > 3:
                return ""
            if cues and other.first <= cues[0].first < other.stop:
                return ""
            edge = other.stop
        return cues[0].value or "" if cues else ""

    def _tables(self, words: Automaton) -> list[Count]:
        """The cells under a line of cues, with "/", "|" or tabs between them."""
        tokens, counts, start, table = self._tokens, [], 0, 0
        heads: list[str] = []
        for line in tokens.repaired.split("\n"):
            cells = []
            if len(line) < _LONGEST_ROW and sum(map(line.count, "/|\t")) >= _FEWEST_COLUMNS - 1:
                cells = [self._cell(start + c.start(), c[0]) for c in _CELL.finditer(line)]
            start += len(line) + 1
            names = [_whole(self._after.scan(tokens, a, b, 1), a, b) for a, b in cells]
            if len(names) - names.count("") >= _FEWEST_COLUMNS - 1:
                heads, table = names, cells[0][0] + 1
            elif heads and len(cells) == len(heads):
                for name, (first, stop) in zip(heads, cells, strict=True):
                    value = number(tokens, first, stop, words) if name else None
                    if value is not None and tokens.shapes[first] == shape.NUMBER:
                        cell = tokens.mention(
                            self._type, str(value), first, stop, ((VALUE, value),)
                        )
                        counts.append(Count(name, value, cell, table))
            elif line.strip():
                heads = []
        return counts

    def _cell(self, start: int, text: str) -> tuple[int, int]:
        """Its first token, and the one after its last."""
        return self._tokens.index(start), self._tokens.index(start + len(text.rstrip()))


def _whole(cues: list[Match], first: int, stop: int) -> str:
    is_whole = cues and (cues[0].first, cues[0].stop) == (first, stop) and cues[0].value != "ignore"
    return cues[0].value or "" if is_whole else ""
