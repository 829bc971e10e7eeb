"""Lay out the text of a query."""

from collections.abc import Iterable
from textwrap import indent

from kgx.rdf.terms import literal


def block(start: str, lines: Iterable[str], end: str = "") -> str:
    return "{} {{\n{}\n}} {}".format(start, indent("\n".join(lines), "  "), end).strip()


def select(shown: str, lines: Iterable[str], end: str = "") -> str:
    return block(f"SELECT {shown} WHERE", lines, end)


def subquery(shown: str, lines: Iterable[str], end: str = "") -> str:
    return block("", [select(shown, lines, end)])


def among(name: str, iris: Iterable[str]) -> str:
    """The test that a variable is one of some nodes. The tables know those only by their text."""
    return f"STR(?{name}) IN ({', '.join(map(literal, iris))})"
