"""Run a grammar rule over a text's symbols: leftmost, then longest, with no backtracking.

The rule's deterministic states are made as texts need them. A regular expression skips to the
places where a match could start.
"""

import re
from bisect import bisect_right
from collections.abc import Container, Iterable, Sequence
from typing import Any, NamedTuple

from msgspec import Struct

from kgx.lexicon.grammar import LONGEST_MATCH
from kgx.lexicon.network import KEPT, Network, Part
from kgx.lexicon.tokens import Tokens

_MOST_REMEMBERED = 50_000
_START = re.Match.start


class Match(Struct, gc=False):
    """The tokens from `first` up to `stop` are the result, and the rest is its context."""

    first: int
    stop: int
    value: str | None
    """The value of the line that matched, or else of the first pattern inside it to have one."""
    origin: int
    end: int
    line: int


# A deterministic state maps a symbol's code to the next state or None, as far as it is known, and
# _LINE to the first line that ends there, or -1. A plain dict is what Python looks up fastest.
_State = dict[int, Any]
_LINE, _MOVES = 0x10, 0x11  # No symbol has these codes.


class _Moves(NamedTuple):
    words: list[dict[str, int]]
    among: list[tuple[Container[int], int]]

    def symbols(self) -> list[str] | None:
        """What they read, as members of a character class. None if that is nearly anything."""
        members = [symbol for words in self.words for symbol in words]
        for codes, _ in self.among:
            if not isinstance(codes, range) or not codes.start:
                return None
            members.append(f"{chr(codes[0])}-{chr(codes[-1])}")
        return members


class Automaton:
    """One rule of a grammar, ready to search."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self._states: dict[frozenset[int], _State] = {}
        self._results: dict[str, tuple[int, int, str | None]] = {}
        self._endings: dict[str, bool] = {}
        self._parts: dict[str, list[Part]] = {}
        self._start = self._state([line.entry for line in network.lines])
        self._trigger = re.compile(self._trigger_pattern())

    def _state(self, nodes: Iterable[int]) -> _State:
        if len(self._states) > _MOST_REMEMBERED:
            self._states.clear()
            self._start = self._state([line.entry for line in self.network.lines])
        if (key := frozenset(nodes)) not in self._states:
            numbers = self.network.closure(key)
            reached = list(map(self.network.nodes.__getitem__, numbers))
            moves = _Moves(
                [n.words for n in reached if n.words], [n.among for n in reached if n.among]
            )
            line = min(numbers) if min(numbers) < len(self.network.lines) else -1
            self._states[key] = {_LINE: line, _MOVES: moves}
        return self._states[key]

    def _follow(self, state: _State, code: int) -> _State | None:
        moves, symbol = state[_MOVES], chr(code)
        targets = [words[symbol] for words in moves.words if symbol in words]
        targets += [target for codes, target in moves.among if code in codes]
        state[code] = following = self._state(targets) if targets else None
        return following

    def scan(self, tokens: Tokens, first: int, stop: int, ends: Sequence[int] = ()) -> list[Match]:
        """The matches between two tokens. None runs past one of the sorted `ends`."""
        starts = map(_START, self._trigger.finditer(tokens.symbols, first, stop))
        return self.matches_at(tokens, starts, ends or (stop,))

    def matches_at(self, tokens: Tokens, starts: Iterable[int], ends: Sequence[int]) -> list[Match]:
        """The longest match at each start, in order, but for those inside an earlier result.

        Of matches of one length, the earliest line's is taken.
        """
        matches = []
        codes, initial, lines = tokens.codes, self._start, self.network.lines
        free = limit = 0
        for first in starts:
            if first < free:
                continue
            if first >= limit:
                limit = ends[bisect_right(ends, first)]
            stop = limit if limit - first < LONGEST_MATCH else first + LONGEST_MATCH
            state: Any = initial
            at, line = first, -1
            while at < stop:
                try:
                    state = state[codes[at]]
                except KeyError:
                    state = self._follow(state, codes[at])
                if state is None:
                    break
                at += 1
                if state[_LINE] >= 0:
                    end, line = at, state[_LINE]
            if line < 0:
                continue
            value = lines[line].value
            if lines[line].is_plain:
                matches.append(Match(first, free := end, value, first, end, line))
            else:
                run = tokens.symbols[first:end]
                low, high, inner = self._results.get(run) or self._result(line, run)
                free = first + high
                matches.append(Match(first + low, free, value or inner, first, end, line))
        return matches

    def ends_at(self, tokens: Tokens, stop: int, longest: int) -> bool:
        """Whether a match of up to `longest` tokens, and not one to ignore, ends before a token."""
        first = max(stop - longest, 0)
        if (run := tokens.symbols[first:stop]) not in self._endings:
            if len(self._endings) > _MOST_REMEMBERED:
                self._endings.clear()
            last = self.scan(tokens, first, stop)[-1:]
            self._endings[run] = any(m.stop == stop and m.value != "ignore" for m in last)
        return self._endings[run]

    def part(self, tokens: Tokens, match: Match, name: str) -> Part | None:
        """The last match of `<name>` or `<name-…>` inside a match."""
        for part in reversed(self._parts_of(match.line, tokens.symbols[match.origin : match.end])):
            if part.name.startswith(name) and part.name[len(name) : len(name) + 1] in "-":
                return Part(name, part.value, match.origin + part.first, match.origin + part.stop)
        return None

    def _parts_of(self, line: int, run: str) -> list[Part]:
        if len(self._parts) > _MOST_REMEMBERED:
            self._parts.clear()
            self._results.clear()
        if run not in self._parts:
            self._parts[run] = self.network.parts(line, run)
        return self._parts[run]

    def _result(self, line: int, run: str) -> tuple[int, int, str | None]:
        parts = self._parts_of(line, run)
        kept = [(p.first, p.stop) for p in parts if p.name == KEPT and p.stop > p.first]
        low, high = kept[0] if kept else (0, len(run))
        self._results[run] = result = low, high, next((p.value for p in parts if p.value), None)
        return result

    def _trigger_pattern(self) -> str:
        """Matches a symbol that can start a match, if it may stand alone or the next one fits."""
        start: _Moves = self._start[_MOVES]
        if (firsts := start.symbols()) is None:
            return "(?s)."
        targets = [target for words in start.words for target in words.values()]
        targets += [target for _, target in start.among]
        alone: list[str] = []
        # Numbers and linking words are so frequent that each gets its own list of followers.
        groups: dict[str, tuple[list[str], list[str]]] = {}
        for member, target in zip(firsts, targets, strict=True):
            state = self._state([target])
            if state[_LINE] >= 0 or (following := state[_MOVES].symbols()) is None:
                alone.append(member)
            else:
                group = "0" if len(member) > 1 else member * (member in self.network.frequent)
                members, seconds = groups.setdefault(group, ([], []))
                members.append(member)
                seconds += following
        pairs = "".join(
            f"|(?<={_one_of(a)})(?={_one_of(b)})" for _, (a, b) in sorted(groups.items())
        )
        return f"{_one_of(firsts)}(?:(?<={_one_of(alone)}){pairs})"


def _one_of(members: Iterable[str]) -> str:
    """No symbol is special in a regular expression, and none is the null character."""
    return f"[\\0{''.join(set(members))}]"
