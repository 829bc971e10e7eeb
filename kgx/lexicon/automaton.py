"""Run a grammar rule over a text's symbols: leftmost, then longest, with no backtracking.

The rule's deterministic states are made as texts need them. A regular expression skips to the
places where a match could start.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence

from msgspec import Struct

from kgx.lexicon.grammar import LONGEST_MATCH
from kgx.lexicon.network import KEPT, Network, Part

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


class _State(dict[str, "_State | None"]):
    """A deterministic state: maps a symbol to the next state, or to None."""

    __slots__ = ("among", "automaton", "line", "words")

    def __init__(self, automaton: "Automaton", nodes: Iterable[int]) -> None:
        network = automaton.network
        reached = network.closure(nodes)
        self.automaton = automaton
        self.words = [words for n in reached if (words := network.nodes[n].words)]
        self.among = [among for n in reached if (among := network.nodes[n].among)]
        first = min(reached, default=len(network.lines))
        self.line = first if first < len(network.lines) else -1
        """The first line that ends here, or -1."""

    def __missing__(self, symbol: str) -> "_State | None":
        targets = [words[symbol] for words in self.words if symbol in words]
        if self.among:
            targets += [target for codes, target in self.among if ord(symbol) in codes]
        self[symbol] = state = self.automaton.state(frozenset(targets)) if targets else None
        return state

    def first_symbols(self) -> list[str] | None:
        """What it reads, as members of a character class. None if that is nearly anything."""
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
        self._parts: dict[str, list[Part]] = {}
        self._start = _State(self, [line.entry for line in network.lines])
        self._trigger = re.compile(self._trigger_pattern())

    def state(self, nodes: frozenset[int]) -> _State:
        if len(self._states) > _MOST_REMEMBERED:
            self._states.clear()
            self._start.clear()
        if nodes not in self._states:
            self._states[nodes] = _State(self, nodes)
        return self._states[nodes]

    def scan(self, symbols: str, first: int, stop: int, ends: Sequence[int] = ()) -> list[Match]:
        """The matches between two tokens. None runs past one of the sorted `ends`."""
        starts = map(_START, self._trigger.finditer(symbols, first, stop))
        return self.matches_at(symbols, starts, ends or (stop,))

    def matches_at(self, symbols: str, starts: Iterable[int], ends: Sequence[int]) -> list[Match]:
        """The longest match at each start, in order, but for those inside an earlier result.

        Of matches of one length, the earliest line's is taken.
        """
        matches = []
        initial, lines = self._start, self.network.lines
        free = limit = 0
        for first in starts:
            if first < free or (state := initial[symbols[first]]) is None:
                continue
            if first >= limit:
                limit = ends[bisect_right(ends, first)]
            stop = limit if limit - first < LONGEST_MATCH else first + LONGEST_MATCH
            end = at = first + 1
            line = state.line
            while at < stop and (state := state[symbols[at]]) is not None:
                at += 1
                if state.line >= 0:
                    end, line = at, state.line
            if line < 0:
                continue
            _, value, is_plain = lines[line]
            if is_plain:
                matches.append(Match(first, free := end, value, first, end, line))
            else:
                run = symbols[first:end]
                low, high, inner = self._results.get(run) or self._result(line, run)
                free = first + high
                matches.append(Match(first + low, free, value or inner, first, end, line))
        return matches

    def part(self, symbols: str, match: Match, name: str) -> Part | None:
        """The last match of `<name>` or `<name-…>` inside a match."""
        for part in reversed(self._parts_of(match.line, symbols[match.origin : match.end])):
            if part.name.partition("-")[0] == name:
                return part._replace(first=match.origin + part.first, stop=match.origin + part.stop)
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
        start = self._start
        if (firsts := start.first_symbols()) is None:
            return "(?s)."
        moves = [move for words in start.words for move in words.items()]
        moves += zip(firsts[len(moves) :], (target for _, target in start.among), strict=True)
        alone, seconds = set(), set()
        for member, target in moves:
            state = self.state(frozenset([target]))
            following = None if state.line >= 0 else state.first_symbols()
            if following is None:
                alone.add(member)
            else:
                seconds.update(following)
        return f"{_one_of(firsts)}(?:(?<={_one_of(alone)})|(?={_one_of(seconds)}))"


def _one_of(members: Iterable[str]) -> str:
    """No symbol is special in a regular expression, and none is the null character."""
    return f"[\\0{''.join(set(members))}]"
