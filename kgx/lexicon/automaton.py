"""Run a grammar rule over a text's symbols: leftmost, then longest, with no backtracking.

The rule's deterministic states are made as texts need them.
"""

import sys
from collections.abc import Iterable
from typing import Final, final

from kgx.lexicon.grammar import LONGEST_MATCH
from kgx.lexicon.network import KEPT, Network, Node, Part
from kgx.lexicon.tokens import Tokens

_MOST_REMEMBERED: Final = 50_000
_MOST_HELD: Final = 2_000_000
"""The most moves and nodes that the states of one automaton hold, before they are forgotten."""
_ALL: Final = sys.maxsize // 4


@final
class Match:
    """The tokens from `first` up to `stop` are the result, and the rest is its context."""

    def __init__(
        self, first: int, stop: int, value: str | None, origin: int, end: int, line: int
    ) -> None:
        self.first, self.stop = first, stop
        self.value = value
        """The value of the line that matched, or else of the first pattern in it to have one."""
        self.origin, self.end, self.line = origin, end, line


@final
class _State:
    def __init__(self, readers: list[Node], line: int) -> None:
        self.readers = readers
        """The nodes that can read the next symbol."""
        self.line = line
        """The first line that ends here, or -1."""
        self.moves: list[_State | None] = []
        """By the class of a symbol, as far as they are known."""


class Automaton:
    """One rule of a grammar, ready to search. Its vocabulary must learn no more words."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self._states: dict[frozenset[int], _State] = {}
        self._held = 0
        self._classes = [0] * network.vocabulary.size
        """By code point. Symbols that the rule reads alike share one, and 0 is not yet known."""
        self._class_numbers: dict[str, int] = {}
        self._endings: dict[str, bool] = {}
        self._parts: dict[str, list[Part]] = {}
        self._start = self._state([line.entry for line in network.lines])
        self._nowhere = _State([], -1)
        self._openers = _readable(self._start.readers, network.vocabulary.size)

    def scan(self, tokens: Tokens, first: int, stop: int, most: int = _ALL) -> list[Match]:
        """The matches between two tokens, or the first `most` of them."""
        return self._matches(tokens, self._starts(tokens.codes, first, stop), [stop], most)

    def scan_sentences(self, tokens: Tokens) -> list[Match]:
        """The matches of a whole text, each within one sentence."""
        starts = self._starts(tokens.codes, 0, tokens.count)
        return self._matches(tokens, starts, tokens.sentences, _ALL)

    def matches_at(self, tokens: Tokens, starts: Iterable[int], ends: list[int]) -> list[Match]:
        """The match at each start, in order. None runs past one of the sorted `ends`."""
        openers, codes = self._openers, tokens.codes
        return self._matches(tokens, [at for at in starts if openers[codes[at]]], ends, _ALL)

    def ends_at(self, tokens: Tokens, stop: int, longest: int) -> bool:
        """Whether a match of up to `longest` tokens, and not one to ignore, ends before a token."""
        first = max(stop - longest, 0)
        run = tokens.symbols[first:stop]
        if (ends := self._endings.get(run)) is None:
            if len(self._endings) > _MOST_REMEMBERED:
                self._endings.clear()
            last = self.scan(tokens, first, stop)[-1:]
            ends = self._endings[run] = any(m.stop == stop and m.value != "ignore" for m in last)
        return ends

    def part(self, tokens: Tokens, match: Match, name: str) -> Part | None:
        """The last match of `<name>` or `<name-…>` inside a match."""
        for part in reversed(self._parts_of(match.line, tokens.symbols[match.origin : match.end])):
            if part.name.startswith(name) and part.name[len(name) : len(name) + 1] in "-":
                return Part(name, part.value, match.origin + part.first, match.origin + part.stop)
        return None

    def _starts(self, codes: list[int], first: int, stop: int) -> list[int]:
        """The tokens that can start a match."""
        openers = self._openers
        return [first + at for at, code in enumerate(codes[first:stop]) if openers[code]]

    def _matches(
        self, tokens: Tokens, starts: list[int], ends: list[int], most: int
    ) -> list[Match]:
        """The longest match at each start, but for those inside an earlier result.

        Of matches of one length, the earliest line's is taken.
        """
        matches: list[Match] = []
        codes, initial, nowhere = tokens.codes, self._start, self._nowhere
        free = limit = passed = 0
        for first in starts:
            if first < free:
                continue
            state = self._next(initial, codes[first])
            if state.line < 0 and self._next(state, codes[first + 1]) is nowhere:
                continue  # As most starts do, it fails at the second token.
            while limit <= first:
                limit = ends[passed]
                passed += 1
            stop = limit if limit - first < LONGEST_MATCH else first + LONGEST_MATCH
            at, end, line = first + 1, first + 1, state.line
            while at < stop and state.readers:
                state = self._next(state, codes[at])
                at += 1
                if state.line >= 0:
                    end, line = at, state.line
            if line >= 0:
                rule = self.network.lines[line]
                matches.append(match := Match(first, end, rule.value, first, end, line))
                if not rule.is_plain:
                    self._look_inside(match, tokens.symbols[first:end])
                if len(matches) == most:
                    break
                free = match.stop
        return matches

    def _look_inside(self, match: Match, run: str) -> None:
        """Give a match the result and the value that its first parts to have them give."""
        is_whole = True
        for part in self._parts_of(match.line, run):
            match.value = match.value or part.value
            if is_whole and part.name == KEPT and part.stop > part.first:
                match.first, match.stop = match.origin + part.first, match.origin + part.stop
                is_whole = False

    def _parts_of(self, line: int, run: str) -> list[Part]:
        if (parts := self._parts.get(run)) is None:
            if len(self._parts) > _MOST_REMEMBERED:
                self._parts.clear()
            parts = self._parts[run] = self.network.parts(line, run)
        return parts

    def _next(self, state: _State, code: int) -> _State:
        number = self._classes[code]
        known = state.moves[number] if number < len(state.moves) else None
        return self._follow(state, code) if known is None else known

    def _follow(self, state: _State, code: int) -> _State:
        if self._held > _MOST_HELD:
            self._forget()
        symbol, numbers = self.network.read_as(chr(code)), self._class_numbers
        self._classes[code] = number = numbers.setdefault(symbol, len(numbers) + 1)
        self._held += (more := max(number + 1 - len(state.moves), 0))
        state.moves += [None] * more
        if (following := state.moves[number]) is None:
            targets = [target for node in state.readers if (target := node.after(symbol)) >= 0]
            following = state.moves[number] = self._state(targets) if targets else self._nowhere
        return following

    def _state(self, nodes: list[int]) -> _State:
        key = frozenset(nodes)
        if (state := self._states.get(key)) is None:
            readers, line = self.network.closure(nodes)
            state = self._states[key] = _State(readers, line)
            self._held += len(nodes) + len(readers)
        return state

    def _forget(self) -> None:
        for state in (self._start, *self._states.values()):
            state.moves.clear()
        self._states.clear()
        self._held = 0


def _readable(nodes: list[Node], size: int) -> bytes:
    """For each code point below `size`, whether one of the nodes reads it."""
    table = bytearray(size)
    for node in nodes:
        if isinstance(codes := node.among, range):
            table[codes.start : codes.stop] = b"\1" * len(codes)
        else:
            for code in codes or map(ord, node.words or ()):
                table[code] = 1
    return bytes(table)
