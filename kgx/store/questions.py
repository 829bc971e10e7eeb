"""Canned questions: `.rq` files that run as they are, and whose comments declare their filters.

    # The first comment line says what the question asks.
    # --crop (crop) What the filter keeps. In brackets: a type, an attribute, first-day or last-day.
    ?relation :crop ?crop .  #[crop] VALUES ?crop { $crop } ?relation :crop ?crop .

When a filter named in `#[…]` is given, what follows that mark takes the place of its line, with
RDF terms for each `$filter`.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode

from kgx.errors import InputError, unknown
from kgx.profile import Manifest
from kgx.rdf.terms import Terms
from kgx.read.text import read_text
from kgx.resources import shipped

Term = NamedNode | Literal

_FILTER = re.compile(r"^# *--([a-z][a-z0-9-]*) +\(([a-z0-9-]+)\) *(.*)$", re.MULTILINE)
_OPTIONAL_LINE = re.compile(r"^.*?#\[([a-z0-9 -]+)\](.*)$", re.MULTILINE)
_SLOT = re.compile(r"\$([a-z][a-z0-9-]*)")


class Filter(NamedTuple):
    kind: str
    help: str


@dataclass(frozen=True)
class Question:
    name: str
    title: str
    filters: dict[str, Filter]
    text: str

    @classmethod
    def from_file(cls, path: Path) -> "Question":
        text = read_text(path)
        filters = {name: Filter(kind, about) for name, kind, about in _FILTER.findall(text)}
        for line in _OPTIONAL_LINE.finditer(text):
            for name in line[1].split():
                if name not in filters:
                    cause = f'{unknown("filter", name, filters)}; declare it as "# --{name} (type)"'
                    raise InputError(path, cause, text.count("\n", 0, line.start()) + 1)
        title = text.partition("\n")[0].lstrip("# ") if text.startswith("#") else ""
        return cls(path.stem, title, filters, text)

    def bind(self, terms: Mapping[str, Sequence[Term]]) -> str:
        """The SPARQL with some filters on. Only RDF terms go in, as Oxigraph writes them."""

        def slot(found: re.Match[str]) -> str:
            name = found[1]
            return " ".join(map(str, terms.get(name, ()))) if name in self.filters else found[0]

        def line(found: re.Match[str]) -> str:
            return _SLOT.sub(slot, found[2]) if terms.keys() & found[1].split() else found[0]

        return _OPTIONAL_LINE.sub(line, self.text)


def question_files(manifest: Manifest) -> dict[str, Path]:
    """Those shipped for the profile's name, and those in the profile's own `queries` folder."""
    module = Terms(manifest.settings).module
    folders = [shipped("queries") / module] if module else []
    folders.append(manifest.path.parent / "queries")
    return dict(sorted({p.stem: p for folder in folders for p in folder.glob("*.rq")}.items()))
