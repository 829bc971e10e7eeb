"""A grammar rule as a non-deterministic automaton over symbols."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Final, final

from kgx.errors import InputError, ProfileError
from kgx.lexicon import grammar as g
from kgx.lexicon.vocabulary import LARGEST_NUMBER, OTHER_WORD, ZERO, Vocabulary

KEPT: Final = "[]"
"""The name of the part in square brackets."""
_MOST_NODES: Final = 300_000
_GAPS: Final = ("word", "any")
_NOWHERE: Final[list[int]] = []


@final
class Part:
    """What a named pattern matched."""

    def __init__(self, name: str, value: str | None, first: int, stop: int) -> None:
        self.name, self.value, self.first, self.stop = name, value, first, stop


@final
class Line:
    """One line of the rule. The node with its number is the end of its matches."""

    def __init__(self, entry: int, value: str | None, is_plain: bool) -> None:
        self.entry, self.value = entry, value
        self.is_plain = is_plain
        """Whether its result is the whole match and its own value, with no need to look inside."""


@final
class Node:
    """Reads a symbol through `words` or `among`, or moves on for free to each of `free`."""

    def __init__(self, free: list[int] = _NOWHERE, then: int = -1) -> None:
        self.free = free
        self.words: dict[str, int] | None = None
        self.among: Collection[int] | None = None
        self.phrases: list[str] | None = None
        """What it reads, until a text comes this way and they are made into `words`."""
        self.then = then
        """The node after `among` or `phrases`."""
        self.opens: str | None = None
        """The name of the part that starts here, and has `value`."""
        self.value: str | None = None
        self.closes = False

    def after(self, symbol: str) -> int:
        """The node that a symbol leads to, or -1."""
        if self.words is not None:
            return self.words.get(symbol, -1)
        return self.then if self.among is not None and ord(symbol) in self.among else -1


@final
class _Trail:
    """A node that opens or closes a part after `at` symbols, and those before it on a path."""

    def __init__(self, node: Node, at: int, before: "_Trail | None") -> None:
        self.node, self.at, self.before = node, at, before


@final
class Network:
    def __init__(
        self,
        name: str,
        grammar: g.Grammar,
        vocabulary: Vocabulary,
        spellings: Mapping[str, list[str]],
    ) -> None:
        self._grammar, self.vocabulary, self._spellings = grammar, vocabulary, spellings
        self._named: set[str] = set()
        """The symbols of the rule's own words, and of the dictionaries that it uses."""
        self._used: set[str] = set()
        self._learnt: dict[str, str] = {}
        self.nodes = [Node() for _ in grammar[name]]
        self.lines: list[Line] = []
        for end, rule in enumerate(grammar[name]):
            built = len(self.nodes)
            try:
                entry = self._build(rule.pattern, end)
            except (OverflowError, RecursionError):
                cause = f"<{name}> is too large; use fewer repeats or nested patterns"
                raise ProfileError([InputError(rule.path, cause, rule.line)]) from None
            inside = any(
                node.opens == KEPT or (node.value and not rule.value) for node in self.nodes[built:]
            )
            self.lines.append(Line(entry, rule.value, is_plain=not inside))

    def read_as(self, symbol: str) -> str:
        """To the rule, all the words that it does not name are alike."""
        is_other = symbol not in self._named and ord(symbol) in self.vocabulary.word_codes
        return OTHER_WORD if is_other else symbol

    def closure(self, nodes: list[int]) -> tuple[list[Node], int]:
        """Of `nodes` and all they reach for free: those that read, and the first line to end."""
        readers, line = [], -1
        pending, reached = nodes.copy(), set(nodes)
        while pending:
            index = pending.pop()
            node = self.nodes[index]
            if node.phrases is not None:
                self._branch(node, node.phrases)
            if node.words or node.among is not None:
                readers.append(node)
            elif index < len(self.lines) and (line < 0 or index < line):
                line = index
            for target in node.free:
                if target not in reached:
                    reached.add(target)
                    pending.append(target)
        return readers, line

    def parts(self, line: int, run: str) -> list[Part]:
        """The named parts, outer ones first, of symbols that a line is known to match."""
        parts: list[Part] = []
        stops: list[int] = []
        trail = self._path(line, list(run))
        while trail is not None:
            if trail.node.opens is None:
                stops.append(trail.at)
            else:
                parts.append(Part(trail.node.opens, trail.node.value, trail.at, stops.pop()))
            trail = trail.before
        return parts[::-1]

    def _path(self, line: int, symbols: list[str]) -> _Trail | None:
        """The end of the first path that reads all the symbols."""
        nodes, length = self.nodes, len(symbols)
        index, at = self.lines[line].entry, 0
        trail: _Trail | None = None
        pending: list[tuple[int, int, _Trail | None]] = []
        forks: set[int] = set()
        while index != line or at < length:
            node = nodes[index]
            if node.closes or node.opens is not None:
                index, trail = node.free[0], _Trail(node, at, trail)
                continue
            if node.free and (fork := index * (length + 1) + at) not in forks:
                forks.add(fork)
                for target in reversed(node.free):
                    pending.append((target, at, trail))
            if at < length and (index := node.after(symbols[at])) >= 0:
                at += 1
            else:
                index, at, trail = pending.pop()
        return trail

    def _learn(self, text: str) -> str:
        if (symbols := self._learnt.get(text)) is None:
            symbols = self._learnt[text] = self.vocabulary.learn(text)
            self._named.update(symbols)
        return symbols

    def _add(self, node: Node) -> int:
        if len(self.nodes) > _MOST_NODES:
            raise OverflowError
        self.nodes.append(node)
        return len(self.nodes) - 1

    def _build(self, pattern: g.Pattern, then: int) -> int:
        """Add the nodes that read `pattern` and go on to `then`; return the first."""
        match pattern:
            case g.Words(text):
                return self._tree([self._learn(text)], then)
            case g.Range(low, high):
                return self._among(self.vocabulary.learn_numbers(low, high), then)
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
            return self._among(self.vocabulary.word_codes, then)
        if name == "any":
            return self._among(range(0x110000), then)
        if name not in self._grammar:
            spellings = self._spellings.get(name, [])
            if name not in self._used:
                self._used.add(name)
                self._named.update("".join(spellings))
            return self._tree(spellings, then)
        lines = self._grammar[name]
        return self._add(Node([self._tagged(name, r.value, r.pattern, then) for r in lines]))

    def _tagged(self, name: str, value: str | None, pattern: g.Pattern, then: int) -> int:
        closing = Node([then])
        closing.closes = True
        opening = Node([self._build(pattern, self._add(closing))])
        opening.opens, opening.value = name, value
        return self._add(opening)

    def _choice(self, options: Iterable[Sequence[g.Pattern]], then: int) -> int:
        phrases, entries = [], []
        for sequence in options:
            texts = [part.text for part in sequence if isinstance(part, g.Words)]
            if len(texts) == len(sequence):
                phrases.append("".join([self._learn(text) for text in texts]))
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
        order = (
            -1 if isinstance(repeat.pattern, g.Reference) and repeat.pattern.name in _GAPS else 1
        )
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

    def _among(self, codes: Collection[int], then: int) -> int:
        node = Node(then=then)
        node.among = codes
        return self._add(node)

    def _tree(self, phrases: list[str], then: int) -> int:
        """A prefix tree that reads any one of the phrases."""
        node = Node(then=then)
        node.phrases = phrases
        return self._add(node)

    def _branch(self, node: Node, phrases: list[str]) -> None:
        """Build one level of a prefix tree."""
        tails: dict[str, list[str]] = {}
        for phrase in phrases:
            if phrase:
                tails.setdefault(phrase[0], []).append(phrase[1:])
            else:
                node.free = [node.then]
        node.phrases = None
        node.words = words = {}
        for symbol, rest in tails.items():
            if len(rest) == 1 and not rest[0]:
                words[symbol] = node.then
            else:
                words[symbol] = len(self.nodes)
                self.nodes.append(branch := Node(then=node.then))
                branch.phrases = rest
