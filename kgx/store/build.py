"""Add or refresh documents in a graph folder."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from kgx import batch
from kgx.errors import InputError
from kgx.files import exists
from kgx.model import Document
from kgx.rdf.mapping import content_key
from kgx.read import holds_many, read
from kgx.store.record import Source
from kgx.store.update import Plan, Report, Update, updating
from kgx.version import __version__


@dataclass
class BuildReport(Report):
    """What a build did, in documents."""

    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    duplicates: int = 0
    """Already in the graph under another name."""
    failed: list[InputError] = field(default_factory=list)
    skipped: list[Path] = field(default_factory=list)
    """Files found in a folder, in a format that kgx does not read or of a kind that it writes."""
    missing: list[Path] = field(default_factory=list)
    """Files that have left the folders that were built. Their documents stay in the graph."""


def build(inputs: Sequence[Path], paths: Sequence[Path], plan: Plan) -> BuildReport:
    """`paths` are the files found in the `inputs`."""
    report = BuildReport()
    with updating(plan, report) as update:
        _Builder(update, report).add(inputs, paths)
    return report


def place(path: str | Path, real: Callable[[str], str] = os.path.realpath) -> str:
    """A file's name in the record. A link is a file of its own: it changes with its target."""
    folder, name = os.path.split(path)
    return os.path.join(real(folder), name)  # noqa: PTH118


def inside(folder: str | Path) -> str:
    """How the names of a folder's files start in the record."""
    return os.path.realpath(folder).rstrip(os.sep) + os.sep


def _stamp(path: Path) -> str:
    """Changes with the file, and with kgx, whose readers may then find another text in it."""
    try:
        status = path.stat()
    except OSError:
        return "missing"
    return f"{__version__} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


@dataclass
class _File:
    """A new or changed file, and what has been read of it."""

    name: str
    stamp: str
    documents: list[tuple[str, str]] = field(default_factory=list)
    """Their ids and keys."""
    faults: list[InputError] = field(default_factory=list)


class _Builder:
    def __init__(self, update: Update, report: BuildReport) -> None:
        self._update, self._record, self._report = update, update.record, report
        self._files: dict[str, _File] = {}
        self._found: set[str] = set()
        """The keys met so far. Each is checked for moves once, however many files hold it."""

    def add(self, inputs: Iterable[Path], paths: Iterable[Path]) -> None:
        known, real = self._record.files(), cache(os.path.realpath)
        changed = []
        for path in paths:
            name, stamp = place(path, real), _stamp(path)
            before, documents = known.pop(name, ("", 0))
            if stamp == before:
                self._report.unchanged += documents
            else:
                changed.append(path)
                self._files[str(path)] = _File(name, stamp)
        self._read(changed)
        folders = tuple(inside(path) for path in inputs if path.is_dir())
        gone = (name for name in known if name.startswith(folders) and not exists(name))
        self._report.missing = [Path(name) for name in gone if self._record.held_by(name)]

    def _read(self, paths: Sequence[Path]) -> None:
        for source, result in self._update.extract(self._unknown(paths), batch.count(paths)):
            path = str(source) if isinstance(source, Path) else source.source
            if isinstance(result, InputError):
                self._files[path].faults.append(result)
            else:
                self._files[path].documents.append((result.id, result.key))
            if isinstance(source, Path):
                self._link(self._files.pop(path))
        for file in self._files.values():
            self._link(file)

    def _unknown(self, paths: Iterable[Path]) -> Iterator[Path | Document]:
        """What must be extracted. Of a file of many documents, that is only the new ones."""
        for path in paths:
            if not holds_many(path):
                yield path
                continue
            file = self._files[str(path)]
            for document in read(path):
                if isinstance(document, InputError):
                    file.faults.append(document)
                elif self._record.holds(key := content_key(document)):
                    file.documents.append((document.id, key))
                else:
                    yield document
                    continue
                self._update.advance()

    def _link(self, file: _File) -> None:
        """Put a file's documents in the place of those that it held."""
        report, record, before = self._report, self._record, self._record.held_by(file.name)
        names, now = {name for name, _ in before}, set()
        for name, key in file.documents:
            if (name, key) in before:
                report.unchanged += 1
            elif name in names:
                report.replaced += 1
            elif record.names(key):
                report.duplicates += 1
            else:
                report.added += 1
            record.link(Source(file.name, name, key))
            now.add((name, key))
        report.failed += sorted(file.faults, key=lambda fault: fault.line or 0)
        dropped, reread = before - now, {name for name, _ in now}
        if file.faults:  # What could not be read keeps its earlier self, and is tried again.
            dropped = {source for source in dropped if source[0] in reread}
        record.unlink(Source(file.name, *source) for source in dropped)
        if now:
            record.stamp(file.name, "" if file.faults else file.stamp)
        for key in {key for _, key in now} - self._found:
            self._found.add(key)
            record.forget_moved(key)
