"""Read local grammars: lines of `name = pattern`, each with an optional `-> value`."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Final, NamedTuple

from kgx.errors import InputError, ProfileError, unknown
from kgx.lexicon.language import words
from kgx.read.text import read_text

LONGEST_MATCH: Final = 60
"""In tokens. It keeps the time that any grammar takes in step with the length of the text."""
BUILT_IN: Final = ("word", "integer", "any")
_DEEPEST: Final = 20


@dataclass(frozen=True)
class Words:
    text: str


@dataclass(frozen=True)
class Range:
    low: int
    high: int


@dataclass(frozen=True)
class Reference:
    name: str


@dataclass(frozen=True)
class Choice:
    options: tuple[tuple["Pattern", ...], ...]
    kept: bool = False
    """Whether it is in square brackets: the result, as opposed to its context."""


@dataclass(frozen=True)
class Repeat:
    pattern: "Pattern"
    least: int
    most: int | None


Pattern = Words | Range | Reference | Choice | Repeat


class Rule(NamedTuple):
    pattern: Choice
    value: str | None
    references: tuple[str, ...]
    path: Path
    line: int


Grammar = dict[str, list[Rule]]

_COMMENT: Final = re.compile(r'("(?:"|[^"]*)")|#.*')
_HEAD: Final = re.compile(r"\s*([\w-]+)\s*=(.*)", re.DOTALL)
_VALUE: Final = re.compile(r"->\s*([\w-]+)\s*\Z")
_PART: Final = re.compile(
    r"""\s*(?: "(?P<quoted>"|[^"]+)" | <(?P<reference>[\w-]+)>
             | (?P<range>[0-9]{1,4}\.\.[0-9]{1,4})(?![0-9])
             | (?P<repeat>[?*+]|\{\s*[0-9]{1,9}\s*(?:,\s*[0-9]{1,9}\s*)?\})
             | (?P<words>(?:(?!->)[^\s"<>(){}\[\]|?*+=])+) | (?P<sign>->|\S))""",
    re.VERBOSE,
)
_BAD_RANGE: Final = re.compile(r"\d(\.\.|…)|(\.\.|…)\d|^\.\.$")
_REMEDIES: Final = {
    "->": "a rule ends with at most one value, of one word; start a new rule for another",
    "<": "write a reference as <name>, with no spaces",
    "{": "write a repeat as {2} or {1,3}, after what it repeats",
    '"': 'close the quotes; to match a double quote, write """',
    "=": 'start each rule on its own line; to match the sign, write "="',
}
_REPEATS: Final[dict[str, tuple[int, int | None]]] = {"?": (0, 1), "*": (0, None), "+": (1, None)}


def read_grammar(paths: Iterable[Path], dictionaries: Collection[str]) -> Grammar:
    """Read grammar files as one. A name defined several times matches any of its lines."""
    grammar: Grammar = {}
    faults, complete = [], True
    for path in paths:
        try:
            statements = _statements(read_text(path))
        except InputError as fault:
            faults.append(fault)
            statements, complete = [], False
        for line, text in statements:
            head = _HEAD.match(text)
            rules = grammar.setdefault(head[1].lower(), []) if head else []
            try:
                if not head:
                    raise ValueError('expected "name = pattern"; indent a line to continue a rule')
                if head[1].lower() in (*BUILT_IN, *dictionaries):
                    raise ValueError(f"<{head[1]}> is a dictionary or built in; use another name")
                rules.append(_rule(head[2], path, line))
            except ValueError as error:
                faults.append(InputError(path, str(error), line))
    if complete:  # Or else each use of the lost file's patterns would be a fault.
        faults += _reference_faults(grammar, [*BUILT_IN, *dictionaries])
    if faults:
        raise ProfileError(faults)
    return grammar


def _statements(text: str) -> list[tuple[int, str]]:
    statements: list[tuple[int, str]] = []
    for number, line in enumerate(unicodedata.normalize("NFC", text).split("\n"), 1):
        line = _COMMENT.sub(lambda found: found[1] or "", line).rstrip()
        if statements and (line[:1].isspace() or line[:1] == "|") and not _HEAD.match(line):
            statements[-1] = statements[-1][0], f"{statements[-1][1]} {line}"
        elif line:
            statements.append((number, line))
    return statements


def _rule(text: str, path: Path, line: int) -> Rule:
    value = _VALUE.search(text)
    parts = list(_PART.finditer((text[: value.start()] if value else text).rstrip()))
    if not parts:
        raise ValueError('the pattern is empty; write it after "="')
    references = tuple(part["reference"].lower() for part in parts if part["reference"])
    return Rule(_choice(iter(parts), "", 0), value[1] if value else None, references, path, line)


def _choice(parts: Iterator[re.Match[str]], closing: str, depth: int) -> Choice:
    """Read up to the `closing` bracket, or to the end if it is empty."""
    if depth > _DEEPEST:
        raise ValueError(f"more than {_DEEPEST} nested brackets; name the inner part")
    options: list[list[Pattern]] = [[]]
    for part in parts:
        sequence, sign = options[-1], part["sign"]
        if sign == closing:
            break
        if sign == "|":
            options.append([])
        elif sign in ("(", "["):
            sequence.append(_choice(parts, ")" if sign == "(" else "]", depth + 1))
        elif part["repeat"] and sequence and not isinstance(sequence[-1], Repeat):
            sequence[-1] = _repeat(sequence[-1], part["repeat"])
        else:
            sequence.append(_atom(part))
    else:
        if closing:
            raise ValueError(f'a "{closing}" is missing')
    if not all(options):
        raise ValueError('an alternative is empty; to make a part optional, put "?" after it')
    return Choice(tuple(map(tuple, options)), kept=closing == "]")


def _repeat(pattern: Pattern, sign: str) -> Repeat:
    if sign in _REPEATS:
        return Repeat(pattern, *_REPEATS[sign])
    bounds = sign[1:-1].split(",")
    least, most = int(bounds[0]), int(bounds[-1])
    if not least <= most <= LONGEST_MATCH:
        raise ValueError(f"{sign} should be {{least,most}}, with at most {LONGEST_MATCH}")
    return Repeat(pattern, least, most)


def _atom(part: re.Match[str]) -> Pattern:
    if part["reference"]:
        return Reference(part["reference"].lower())
    if part["range"]:
        return Range(*sorted(map(int, part["range"].split(".."))))
    found = part[0].strip()
    if _BAD_RANGE.search(part["words"] or ""):
        raise ValueError(f"unexpected {found}; write a range as 1..31, from 0 up to 9999")
    if words(text := part["quoted"] or part["words"] or ""):
        return Words(text)
    if text:
        raise ValueError(f"{found} only separates words; leave it out")
    remedy = _REMEDIES.get(found, "to match a sign, put it in double quotes")
    raise ValueError(f"unexpected {found}; {remedy}")


def _reference_faults(grammar: Grammar, others: list[str]) -> Iterator[InputError]:
    known = [*grammar, *others]
    for rules in grammar.values():
        for rule in rules:
            for name in dict.fromkeys(rule.references):
                if name not in known:
                    yield InputError(rule.path, unknown("pattern", name, known), rule.line)
    uses = {name: [r for rule in rules for r in rule.references] for name, rules in grammar.items()}
    try:
        TopologicalSorter(uses).prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        rule = next(rule for rule in grammar[cycle[0]] if cycle[1] in rule.references)
        cause = f'a pattern uses itself: {" > ".join(cycle)}; repeat with "+" instead'
        yield InputError(rule.path, cause, rule.line)
