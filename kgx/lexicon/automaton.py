"""Run a grammar rule over a text's symbols: leftmost, then longest, with no backtracking.

A rule becomes a non-deterministic automaton, whose deterministic states are made as texts need
them. The named parts of a match are worked out once for each distinct run of symbols.
"""

import re
from bisect import bisect_right
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from kgx.errors import InputError, ProfileError
from kgx.lexicon import grammar as g
from kgx.lexicon.tokens import LARGEST_NUMBER, ZERO, Vocabulary

_MOST_NODES = 300_000
_MOST_REMEMBERED = 50_000
_KEPT = "[]"
_FINAL = 0


class Part(NamedTuple):
    """What a named pattern matched, in tokens counted from the start of the whole match."""

    name: str
    value: str | None
    first: int
    stop: int


class Match(NamedTuple):
    """A rule's match. `first` and `stop` leave out the context; `origin` is where that starts."""

    first: int
    stop: int
    value: str | None
    """The value of the line that matched, or else of the first pattern inside it to have one."""
    origin: int
    parts: tuple[Part, ...]

    def part(self, name: str) -> Part | None:
        """The last match of `<name>` or `<name-…>`, with its tokens counted in the document."""
        for found in reversed(self.parts):
            if found.name.partition("-")[0] == name:
                return found._replace(
                    first=self.origin + found.first, stop=self.origin + found.stop
                )
        return None


class _Tag(NamedTuple):
    opens: bool
    name: str
    value: str | None


class _Node:
    """Reads a symbol through `words` or `among`, or moves on for free to each of `free`."""

    __slots__ = ("among", "free", "tag", "words")

    def __init__(self, free: Iterable[int] = (), tag: _Tag | None = None) -> None:
        self.free, self.tag = list(free), tag
        self.words: dict[str, int] = {}
        self.among: tuple[Container[int], int] | None = None

    def after(self, symbol: str) -> int | None:
        if self.among:
            return self.among[1] if ord(symbol) in self.among[0] else None
        return self.words.get(symbol)


class _State(dict[str, "_State | None"]):
    """A deterministic state: maps a symbol to the next state, or to None."""

    __slots__ = ("automaton", "final", "nodes")

    def __init__(self, automaton: "Automaton", nodes: frozenset[int]) -> None:
        self.automaton, self.nodes, self.final = automaton, nodes, _FINAL in nodes

    def __missing__(self, symbol: str) -> "_State | None":
        self[symbol] = state = self.automaton.advance(self.nodes, symbol)
        return state


class Automaton:
    """One rule of a grammar, ready to search."""

    def __init__(
        self,
        name: str,
        grammar: g.Grammar,
        vocabulary: Vocabulary,
        spellings: Mapping[str, Sequence[str]],
    ) -> None:
        self._name, self._grammar = name, grammar
        self._vocabulary, self._spellings = vocabulary, spellings
        self._nodes = [_Node()]
        try:
            self._entry = self._build(g.Reference(name), _FINAL)
        except (OverflowError, RecursionError):
            rule = grammar[name][0]
            cause = f"<{name}> is too large; use fewer repeats or nested patterns"
            raise ProfileError([InputError(rule.path, cause, rule.line)]) from None
        self._states: dict[frozenset[int], _State] = {}
        self._readings: dict[str, tuple[int, int, str | None, tuple[Part, ...]]] = {}
        self._start = _State(self, self._closure([self._entry]))
        self._trigger = re.compile(self._trigger_pattern()).search

    def scan(
        self, symbols: str, first: int, stop: int, ends: Sequence[int] = ()
    ) -> Iterator[Match]:
        """The matches between two tokens. None runs past one of the sorted `ends`."""
        while trigger := self._trigger(symbols, first, stop):
            at = trigger.start()
            match = self.match(symbols, at, ends[bisect_right(ends, at)] if ends else stop)
            if match:
                yield match
            first = max(match.stop if match else 0, at + 1)

    def match(self, symbols: str, first: int, stop: int) -> Match | None:
        """The longest match that starts at a token."""
        state, longest = self._start, 0
        for length, symbol in enumerate(symbols[first : min(stop, first + g.LONGEST_MATCH)], 1):
            if (following := state[symbol]) is None:
                break
            state = following
            if state.final:
                longest = length
        if not longest:
            return None
        run = symbols[first : first + longest]
        start, end, value, parts = self._readings.get(run) or self._read(run)
        return Match(first + start, first + end, value, first, parts)

    def advance(self, nodes: frozenset[int], symbol: str) -> _State | None:
        targets = [t for node in nodes if (t := self._nodes[node].after(symbol)) is not None]
        if not targets:
            return None
        if len(self._states) > _MOST_REMEMBERED:
            self._states.clear()
            self._start.clear()
        key = frozenset(targets)
        if key not in self._states:
            self._states[key] = _State(self, self._closure(targets))
        return self._states[key]

    def _closure(self, nodes: Iterable[int]) -> frozenset[int]:
        """The nodes that read a symbol or end the match, and that `nodes` reach for free."""
        reached = set(nodes)
        pending = list(reached)
        while pending:
            fresh = [node for node in self._nodes[pending.pop()].free if node not in reached]
            reached.update(fresh)
            pending += fresh
        return frozenset(n for n in reached if self._nodes[n].words or not self._nodes[n].free)

    def _trigger_pattern(self) -> str:
        """A regular expression for the symbols that can start a match."""
        members: set[str] = set()
        for node in map(self._nodes.__getitem__, self._start.nodes):
            members.update(map(re.escape, node.words))
            if node.among:
                if not isinstance(span := node.among[0], range):
                    return "(?s)."
                members.add(f"{re.escape(chr(span[0]))}-{re.escape(chr(span[-1]))}")
        return f"[{''.join(members)}]" if members else "(?!)"

    def _read(self, run: str) -> tuple[int, int, str | None, tuple[Part, ...]]:
        parts: list[Part] = []
        opened: list[int] = []
        for tag, at in self._tags(run):
            if tag.opens:
                opened.append(len(parts))
                parts.append(Part(tag.name, tag.value, at, at))
            else:
                index = opened.pop()
                parts[index] = parts[index]._replace(stop=at)
        kept = next((p for p in parts if p.name == _KEPT and p.stop > p.first), parts[0])
        value = next((part.value for part in parts if part.value), None)
        if len(self._readings) > _MOST_REMEMBERED:
            self._readings.clear()
        self._readings[run] = reading = kept.first, kept.stop, value, tuple(parts)
        return reading

    def _tags(self, run: str) -> tuple[tuple[_Tag, int], ...]:
        """The tags along the first path that reads all of `run`: earlier lines win a tie."""
        pending: list[tuple[int, int, tuple[tuple[_Tag, int], ...]]] = [(self._entry, 0, ())]
        seen = set()
        while True:
            index, at, tags = pending.pop()
            if (index, at) in seen:
                continue
            if index == _FINAL and at == len(run):
                return tags
            seen.add((index, at))
            node = self._nodes[index]
            if node.tag:
                tags = (*tags, (node.tag, at))
            pending += [(target, at, tags) for target in reversed(node.free)]
            if at < len(run) and (target := node.after(run[at])) is not None:
                pending.append((target, at + 1, tags))

    def _add(self, node: _Node) -> int:
        if len(self._nodes) > _MOST_NODES:
            raise OverflowError
        self._nodes.append(node)
        return len(self._nodes) - 1

    def _build(self, pattern: g.Pattern, then: int) -> int:
        """Add the nodes that read `pattern` and go on to `then`; return the first."""
        match pattern:
            case g.Words(text):
                return self._tree([self._vocabulary.learn(text)], then)
            case g.Range(low, high):
                return self._among(range(ZERO + low, ZERO + high + 1), then)
            case g.Choice(options, kept=True):
                return self._tagged(_KEPT, None, g.Choice(options), then)
            case g.Choice(options):
                return self._choice(options, then)
            case g.Repeat():
                return self._repeat(pattern, then)
            case g.Reference(name):
                return self._reference(name, then)

    def _reference(self, name: str, then: int) -> int:
        if name == "integer":
            return self._among(range(ZERO, ZERO + LARGEST_NUMBER + 1), then)
        if name == "word":
            return self._among(self._vocabulary.word_codes, then)
        if name == "any":
            return self._among(range(0x110000), then)
        if name not in self._grammar:
            return self._tree(self._spellings.get(name, ()), then)
        lines = self._grammar[name]
        return self._add(_Node([self._tagged(name, r.value, r.pattern, then) for r in lines]))

    def _tagged(self, name: str, value: str | None, pattern: g.Pattern, then: int) -> int:
        inner = self._build(pattern, self._add(_Node([then], _Tag(False, name, value))))
        return self._add(_Node([inner], _Tag(True, name, value)))

    def _choice(self, options: Iterable[Sequence[g.Pattern]], then: int) -> int:
        phrases, entries = [], []
        for sequence in options:
            texts = [part.text for part in sequence if isinstance(part, g.Words)]
            if len(texts) == len(sequence):
                phrases.append("".join(map(self._vocabulary.learn, texts)))
                continue
            entry = then
            for part in reversed(sequence):
                entry = self._build(part, entry)
            entries.append(entry)
        if phrases:
            entries.append(self._tree(phrases, then))
        return entries[0] if len(entries) == 1 else self._add(_Node(entries))

    def _repeat(self, repeat: g.Repeat, then: int) -> int:
        entry = then
        if repeat.most is None:
            entry = self._add(loop := _Node())
            loop.free = [self._build(repeat.pattern, entry), then]
        else:
            for _ in range(repeat.most - repeat.least):
                entry = self._add(_Node([self._build(repeat.pattern, entry), then]))
        for _ in range(repeat.least):
            entry = self._build(repeat.pattern, entry)
        return entry

    def _among(self, codes: Container[int], then: int) -> int:
        node = _Node()
        node.among = codes, then
        return self._add(node)

    def _tree(self, phrases: Iterable[str], then: int) -> int:
        """A prefix tree that reads any one of the phrases."""
        root = self._add(_Node())
        for phrase in phrases:
            node = self._nodes[root]
            for symbol in phrase:
                if symbol not in node.words:
                    node.words[symbol] = self._add(_Node())
                node = self._nodes[node.words[symbol]]
            node.free = [then]
        return root
