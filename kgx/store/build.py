"""Add or refresh documents in a graph folder."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from kgx import batch
from kgx.errors import InputError
from kgx.model import Document
from kgx.rdf.mapping import content_key
from kgx.read import holds_many, read
from kgx.store.paths import Place, folders, stamp_of
from kgx.store.record import Source
from kgx.store.update import Plan, Report, Update, updating


@dataclass
class BuildReport(Report):
    """What a build did, in documents."""

    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    renamed: int = 0
    dropped: int = 0
    """No longer in their JSON Lines file, or replaced by a text that the graph already had."""
    duplicates: int = 0
    """Already in the graph under another name."""
    failed: list[InputError] = field(default_factory=list)
    skipped: list[Path] = field(default_factory=list)
    """Files found in a folder, in a format that kgx does not read or of a kind that it writes."""
    missing: list[Path] = field(default_factory=list)
    """Files that have left the folders that were built. Their documents stay in the graph."""


def build(inputs: Sequence[Path], paths: Sequence[Path], plan: Plan) -> BuildReport:
    """`paths` are the files found in the `inputs`."""
    with updating(plan) as update:
        builder = _Builder(update)
        builder.read(paths)
        update.finish(builder.relink, builder.report)
        return builder.counted(folders(path for path in inputs if path.is_dir()))


@dataclass(slots=True)
class _Reading:
    """A new or changed file, and what was found in it."""

    place: Place
    stamp: str
    sources: list[Source]
    faults: list[InputError] = field(default_factory=list)


class _Builder:
    def __init__(self, update: Update) -> None:
        self.report = BuildReport()
        self._update, self._record = update, update.record
        self._unmet = self._record.files()
        self._readings: dict[str, _Reading] = {}
        self._gained: list[Source] = []
        self._lost: set[Source] = set()

    def read(self, paths: Iterable[Path]) -> None:
        real, unread = cache(os.path.realpath), []
        for path in paths:
            place, stamp = Place.of(path, real), stamp_of(path)
            known = self._unmet.pop(place.path, None)
            if known and known.stamp == stamp:
                self.report.unchanged += known.documents
                if known.place != place:
                    self._record.stamp(place, stamp)
                continue
            found = self._record.reading(place.path, stamp)
            self._readings[str(path)] = _Reading(place, stamp, found)
            unread += [path] * (not found)
        for source, result in self._update.extract(self._unknown(unread), batch.count(unread)):
            reading = self._readings[str(source) if isinstance(source, Path) else source.source]
            if isinstance(result, InputError):
                reading.faults.append(result)
                continue
            reading.sources.append(Source(reading.place.path, result.id, result.key))
            if isinstance(source, Path):
                self._record.note_reading(reading.sources[0], reading.stamp)
        for reading in self._readings.values():
            self._compare(reading)
        self._follow_moves()

    def _unknown(self, paths: Iterable[Path]) -> Iterator[Path | Document]:
        """What must be extracted. Of a file of many documents, that is only the new ones."""
        for path in paths:
            if not holds_many(path):
                yield path
                continue
            reading = self._readings[str(path)]
            for document in read(path):
                if isinstance(document, InputError):
                    reading.faults.append(document)
                elif self._record.holds(key := content_key(document)):
                    reading.sources.append(Source(reading.place.path, document.id, key))
                else:
                    yield document
                    continue
                self._update.advance()

    def _compare(self, reading: _Reading) -> None:
        before, now = self._record.held_by(reading.place.path), dict.fromkeys(reading.sources)
        self.report.failed += sorted(reading.faults, key=lambda fault: fault.line or 0)
        self.report.unchanged += len(before.intersection(now))
        self.report.duplicates += len(reading.sources) - len(now)
        self._gained += [source for source in now if source not in before]
        lost = before.difference(now)
        if reading.faults:  # What could not be read keeps its earlier self.
            unread = Counter(s.id for s in before) - Counter(s.id for s in now)
            lost = {source for source in lost if source.id not in unread}
        self._lost |= lost

    def _follow_moves(self) -> None:
        """A document that has just been found in a file has left those that are gone."""
        for key in {source.key for r in self._readings.values() for source in r.sources}:
            for name, path in self._record.names(key):
                if path in self._unmet and self._unmet[path].place.is_gone:
                    self._lost.add(Source(path, name, key))

    def relink(self) -> None:
        self._record.unlink(self._lost)
        self._record.link(self._gained)
        for reading in self._readings.values():
            if reading.sources:
                self._record.stamp(reading.place, "" if reading.faults else reading.stamp)

    def counted(self, built: tuple[str, ...]) -> BuildReport:
        """Once the record has been linked anew."""
        report, names = self.report, self._record.names
        left = Counter(source.key for source in self._lost)
        ended = Counter((path, name) for path, name, key in self._lost if not names(key))
        holders = {key: len(names(key)) for _, _, key in self._gained}
        for source in self._gained:
            holders[source.key] -= 1
        for path, name, key in self._gained:
            if left[key]:
                report.renamed += 1
                left[key] -= 1
            elif holders[key]:
                report.duplicates += 1
            elif ended[path, name]:
                report.replaced += 1
                ended[path, name] -= 1
            else:
                report.added += 1
            holders[key] += 1
        report.dropped = ended.total()
        places = (file.place for file in self._unmet.values() if file.place.is_in(built))
        report.missing = [
            Path(p.route) for p in places if p.is_gone and self._record.held_by(p.path)
        ]
        return report
