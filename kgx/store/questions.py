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

from kgx.errors import InputError, UsageError, unknown
from kgx.files import exists, replacing
from kgx.profile import Manifest
from kgx.read.folders import is_clutter
from kgx.read.text import read_bytes, read_text
from kgx.resources import shipped
from kgx.store.folder import KEPT_QUERIES

Term = NamedNode | Literal

NO_QUESTIONS = (
    "this profile has no questions: kgx ships none for its name, and it has none of its own; "
    'put .rq files in a folder "queries" beside its profile.toml, or ask in SPARQL'
)

_SPARQL = re.compile(r"\{|\bdescribe\s*(<|\w*:)", re.IGNORECASE)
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
        # A user's file may be in any encoding, and the library that tells is slow to import.
        is_shipped = path.is_relative_to(shipped("queries")) and path.is_file()
        text = path.read_text("utf-8") if is_shipped else read_text(path)
        filters = {name: Filter(kind, about) for name, kind, about in _FILTER.findall(text)}
        for line in _OPTIONAL_LINE.finditer(text):
            for name in line[1].split():
                if name not in filters:
                    cause = f'{unknown("filter", name, filters)}; declare it as "# --{name} (type)"'
                    raise InputError(path, cause, text.count("\n", 0, line.start()) + 1)
        first = text.lstrip().partition("\n")[0]
        title = first.lstrip("# ").rstrip() if first.startswith("#") else ""
        return cls(path.stem, title, filters, text)

    def bind(self, terms: Mapping[str, Sequence[Term]]) -> str:
        """The SPARQL with some filters on. Only RDF terms go in, as Oxigraph writes them."""

        def slot(found: re.Match[str]) -> str:
            name = found[1]
            return " ".join(map(str, terms.get(name, ()))) if name in self.filters else found[0]

        def line(found: re.Match[str]) -> str:
            return _SLOT.sub(slot, found[2]) if terms.keys() & found[1].split() else found[0]

        return _OPTIONAL_LINE.sub(line, self.text)


def question_files(manifest: Manifest, graph: Path | None) -> dict[str, Path]:
    """Those shipped for the profile's name, and its own: in its folder, or else in the graph's."""
    own = _own_folder(manifest)
    if graph and not exists(own):
        own = graph / KEPT_QUERIES
    files = _files(shipped("queries") / manifest.settings.name) | _files(own)
    return dict(sorted(files.items()))


def find_question(question: str | Path, manifest: Manifest, graph: Path | None) -> Question:
    """Take a name, the path of a `.rq` file, or SPARQL."""
    if isinstance(question, str) and _SPARQL.search(question):
        return Question("SPARQL", "", {}, question)
    if isinstance(question, Path) or question.lower().endswith((".rq", ".sparql")):
        return Question.from_file(Path(question))
    files = question_files(manifest, graph)
    if question.lower() not in files:
        problem = unknown("question", question, files)
        raise UsageError(problem if files else f"{problem}; {NO_QUESTIONS}")
    return Question.from_file(files[question.lower()])


def keep_questions(manifest: Manifest, graph: Path) -> None:
    """Copy the profile's own questions into the graph folder, which then answers without it."""
    own, kept = _files(_own_folder(manifest)), graph / KEPT_QUERIES
    for name, path in _files(kept).items():
        if name not in own:
            path.unlink()
    for path in own.values():
        kept.mkdir(exist_ok=True)
        with replacing(kept / path.name) as copy:
            copy.write(read_bytes(path))


def _own_folder(manifest: Manifest) -> Path:
    return manifest.path.parent / "queries"


def _files(folder: Path) -> dict[str, Path]:
    found = (path for path in folder.glob("*.[rR][qQ]") if not is_clutter(path.name))
    return {path.stem.lower(): path for path in found if path.is_file()}
