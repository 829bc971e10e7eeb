"""The part of Prolog in which rules are written: Horn clauses, negation and comparisons."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from kgx.errors import InputError


class Var(NamedTuple):
    name: str


class Goal(NamedTuple):
    name: str
    arguments: tuple["Term", ...] = ()
    negated: bool = False


Term = Var | Goal | str | int | float


class Clause(NamedTuple):
    """With no head, it is a directive, whose body is one goal."""

    head: Goal | None
    body: tuple[Goal, ...] = ()
    weight: float = 1
    line: int = 0


COMPARISONS = ("=<", ">=", "\\=", "<", ">", "=")
_TOKEN = re.compile(
    r"""\s+ | %.* | /\*[\s\S]*?\*/ | (
        -?\d{1,15}(?:\.\d{1,20})?(?!\w) | [-+\#]?\w+ | '(?:[^'\\\n]|\\.|'')*'
        | :- | :: | \\\+ | =< | >= | \\= | [<>=(),.*] ) | (.)""",
    re.VERBOSE,
)
_BARE = re.compile(r"[a-z][A-Za-z0-9_]*")
_NUMBER = re.compile(r"-?[0-9]{1,15}(\.[0-9]+)?")
_DEEPEST = 4


def written(term: Term) -> str:
    if isinstance(term, Var):
        return term.name
    if isinstance(term, Goal):
        parts = list(map(written, term.arguments))
        text = f"{written(term.name)}({', '.join(parts)})" if parts else written(term.name)
        text = f" {term.name} ".join(parts) if term.name in COMPARISONS else text
        return f"\\+ {text}" if term.negated else text
    if isinstance(term, str) and not _BARE.fullmatch(term):
        return "'{}'".format(re.sub(r"(['\\])", r"\\\1", term).replace("\n", "\\n"))
    return str(term)


def clause_text(clause: Clause) -> str:
    """Without its weight."""
    head, body = written(clause.head) if clause.head else "", ", ".join(map(written, clause.body))
    return f"{head} :- {body}.".lstrip() if body else f"{head}."


def read(text: str, path: Path) -> list[Clause]:
    return list(_Parser(text, path).clauses())


class _Parser:
    def __init__(self, text: str, path: Path) -> None:
        self._path, self._tokens, line = path, [], 1
        for found in _TOKEN.finditer(text):
            if found[2]:
                raise InputError(
                    path, f"unexpected \"{found[2]}\"; put a name in 'single quotes'", line
                )
            self._tokens += [(found[1], line)] if found[1] else []
            line += found[0].count("\n")
        self._tokens = [("", self._tokens[-1][1] if self._tokens else 1), *reversed(self._tokens)]

    def _take(self, *signs: str) -> str:
        return self._tokens.pop()[0] if self._tokens[-1][0] in signs else ""

    def _fault(self, expected: str) -> InputError:
        token, line = self._tokens[-1]
        found = f'"{token}"' if token else "the end of the file"
        return InputError(self._path, f"expected {expected}, and found {found}", line)

    def clauses(self) -> Iterator[Clause]:
        while self._tokens[1:]:
            line, weight, body = self._tokens[-1][1], 1.0, list[Goal]()
            if self._tokens[-2][0] == "::":
                if not (_NUMBER.fullmatch(found := self._tokens[-1][0]) and 0 <= float(found) <= 1):
                    raise self._fault("a confidence from 0 to 1")
                weight, _ = float(self._tokens.pop()[0]), self._take("::")
            head = None if self._tokens[-1][0] == ":-" else self._goal()
            while self._take("," if body else ":-"):
                body.append(self._goal())
            if not self._take("."):
                raise self._fault('"," or the final "."' if body else '":-" or the final "."')
            yield Clause(head, tuple(body), weight, line)

    def _goal(self) -> Goal:
        negated, term = bool(self._take("\\+")), self._term(0)
        if sign := self._take(*COMPARISONS):
            return Goal(sign, (term, self._term(0)), negated)
        if not isinstance(term, Goal):
            raise self._fault(f'"(" after "{written(term)}", as in stem(T, bind)')
        return term._replace(negated=negated)

    def _term(self, depth: int) -> Term:
        token = self._tokens[-1][0]
        if not re.match(r"[-+#]?\w|['*]", token) or depth > _DEEPEST:
            raise self._fault("a name, a number or a variable")
        self._tokens.pop()
        if number := _NUMBER.fullmatch(token):
            return float(token) if number[1] else int(token)
        if token[0].isupper() or token[0] == "_":
            return Var(token)
        if token[0] == "'":
            token = re.sub(
                r"\\(.)|''", lambda m: {None: "'", "n": "\n"}.get(m[1], m[1]), token[1:-1]
            )
        arguments: list[Term] = []
        while self._take("," if arguments else "("):
            arguments.append(self._term(depth + 1))
        if arguments and not self._take(")"):
            raise self._fault('"," or ")"')
        return Goal(token, tuple(arguments)) if arguments else token
