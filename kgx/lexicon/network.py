"""A grammar rule as a non-deterministic automaton over symbols."""

from collections.abc import Container, Iterable, Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct

from kgx.errors import InputError, ProfileError
from kgx.lexicon import grammar as g
from kgx.lexicon.tokens import LARGEST_NUMBER, ZERO, Vocabulary

KEPT = "[]"
"""The name of the part in square brackets."""
_MOST_NODES = 300_000
_GAPS = g.Reference("word"), g.Reference("any")


class Part(Struct, gc=False):
    """What a named pattern matched."""

    name: str
    value: str | None
    first: int
    stop: int


class Line(Struct):
    """One line of the rule. The node with its number is the end of its matches."""

    entry: int
    value: str | None
    is_plain: bool
    """Whether its result is the whole match and its own value, with no need to look inside."""


class _Tag(NamedTuple):
    opens: bool
    name: str
    value: str | None


class Node:
    """Reads a symbol through `words` or `among`, or moves on for free to each of `free`."""

    __slots__ = ("among", "free", "tag", "unbuilt", "words")

    def __init__(self, free: Sequence[int] = (), tag: _Tag | None = None) -> None:
        self.free, self.tag = free, tag
        self.words: dict[str, int] = {}
        self.among: tuple[Container[int], int] | None = None
        self.unbuilt: tuple[Iterable[str], int] | None = None
        """The phrases that it reads and the node after them, until a text comes this way."""


class Network:
    def __init__(
        self,
        name: str,
        grammar: g.Grammar,
        vocabulary: Vocabulary,
        spellings: Mapping[str, Sequence[str]],
    ) -> None:
        self._grammar, self._vocabulary, self._spellings = grammar, vocabulary, spellings
        self.frequent = {vocabulary.learn(word) for word in vocabulary.language.linking}
        self.nodes = [Node() for _ in grammar[name]]
        self.lines: list[Line] = []
        for end, rule in enumerate(grammar[name]):
            built = len(self.nodes)
            try:
                entry = self._build(rule.pattern, end)
            except (OverflowError, RecursionError):
                cause = f"<{name}> is too large; use fewer repeats or nested patterns"
                raise ProfileError([InputError(rule.path, cause, rule.line)]) from None
            tags = [node.tag for node in self.nodes[built:] if node.tag]
            inside = any(tag.name == KEPT or (tag.value and not rule.value) for tag in tags)
            self.lines.append(Line(entry, rule.value, is_plain=not inside))

    def closure(self, nodes: Iterable[int]) -> set[int]:
        """`nodes`, and those that they reach for free."""
        reached = set(nodes)
        pending = list(reached)
        for index in pending:
            if (node := self.nodes[index]).unbuilt:
                self._branch(node, *node.unbuilt)
            for target in node.free:
                if target not in reached:
                    reached.add(target)
                    pending.append(target)
        return reached

    def parts(self, line: int, run: str) -> list[Part]:
        """The named parts, outer ones first, of symbols that a line is known to match."""
        parts: list[Part] = []
        opened: list[int] = []
        for tag, at in self._path(line, run):
            if tag.opens:
                opened.append(len(parts))
                parts.append(Part(tag.name, tag.value, at, at))
            else:
                index = opened.pop()
                parts[index] = Part(tag.name, tag.value, parts[index].first, at)
        return parts

    def _path(self, line: int, run: str) -> tuple[tuple[_Tag, int], ...]:
        """The tags along the first path that reads all of `run`."""
        pending: list[tuple[int, int, tuple[tuple[_Tag, int], ...]]]
        pending = [(self.lines[line].entry, 0, ())]
        seen = set()
        while True:
            index, at, tags = pending.pop()
            if index == line and at == len(run):
                return tags
            if (index, at) in seen:
                continue
            seen.add((index, at))
            node = self.nodes[index]
            if node.tag:
                tags = (*tags, (node.tag, at))
            for target in node.free[::-1]:
                pending.append((target, at, tags))
            if at < len(run):
                if run[at] in node.words:
                    pending.append((node.words[run[at]], at + 1, tags))
                elif node.among and ord(run[at]) in node.among[0]:
                    pending.append((node.among[1], at + 1, tags))

    def _add(self, node: Node) -> int:
        if len(self.nodes) > _MOST_NODES:
            raise OverflowError
        self.nodes.append(node)
        return len(self.nodes) - 1

    def _build(self, pattern: g.Pattern, then: int) -> int:
        """Add the nodes that read `pattern` and go on to `then`; return the first."""
        match pattern:
            case g.Words(text):
                return self._tree([self._vocabulary.learn(text)], then)
            case g.Range(low, high):
                return self._among(self._vocabulary.learn_numbers(low, high), then)
            case g.Choice(options, kept=True):
                return self._tagged(KEPT, None, g.Choice(options), then)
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
        return self._add(Node([self._tagged(name, r.value, r.pattern, then) for r in lines]))

    def _tagged(self, name: str, value: str | None, pattern: g.Pattern, then: int) -> int:
        inner = self._build(pattern, self._add(Node([then], _Tag(False, name, value))))
        return self._add(Node([inner], _Tag(True, name, value)))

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
        return entries[0] if len(entries) == 1 else self._add(Node(entries))

    def _repeat(self, repeat: g.Repeat, then: int) -> int:
        # Where there is a choice, a gap takes as few tokens as it can, and all else as many.
        order = -1 if repeat.pattern in _GAPS else 1
        entry = then
        if repeat.most is None:
            entry = self._add(loop := Node())
            loop.free = [self._build(repeat.pattern, entry), then][::order]
        else:
            for _ in range(repeat.most - repeat.least):
                entry = self._add(Node([self._build(repeat.pattern, entry), then][::order]))
        for _ in range(repeat.least):
            entry = self._build(repeat.pattern, entry)
        return entry

    def _among(self, codes: Container[int], then: int) -> int:
        node = Node()
        node.among = codes, then
        return self._add(node)

    def _tree(self, phrases: Iterable[str], then: int) -> int:
        """A prefix tree that reads any one of the phrases."""
        node = Node()
        node.unbuilt = phrases, then
        return self._add(node)

    def _branch(self, node: Node, phrases: Iterable[str], then: int) -> None:
        """Build one level of a prefix tree."""
        tails: dict[str, list[str]] = {}
        for phrase in phrases:
            if phrase:
                tails.setdefault(phrase[0], []).append(phrase[1:])
            else:
                node.free = [then]
        node.unbuilt = None
        for symbol, rest in tails.items():
            if rest == [""]:
                node.words[symbol] = then
            else:
                node.words[symbol] = len(self.nodes)
                self.nodes.append(branch := Node())
                branch.unbuilt = rest, then
