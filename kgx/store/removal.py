"""Take documents out of a graph folder."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from kgx.errors import UsageError, unknown
from kgx.rdf.mapping import document_iri, source_label
from kgx.store.paths import Place, folders
from kgx.store.record import Source
from kgx.store.update import Plan, Report, updating

_MOST_NAMED = 5


@dataclass
class RemovalReport(Report):
    removed: int = 0
    copies: list[Path] = field(default_factory=list)
    """Other files that hold a document that was named, and so keep it in the graph."""


def remove(names: Sequence[str], missing: bool, superseded: bool, plan: Plan) -> RemovalReport:
    """Nothing is removed unless every name is known."""
    with updating(plan) as update:
        record = update.record
        sources, places = record.sources(), {path: f.place for path, f in record.files().items()}
        finder = _Finder(sources, places, plan)
        found = {source for name in names for source in finder.find(name)}
        gone = [source for source in sources if missing and places[source.path].is_gone]
        if gone and len(gone) == len(sources):
            raise UsageError(
                f"{plan.folder}: all its files are gone, such as {places[gone[0].path].route}; "
                "mount their drive, build from their new place, or remove their folder by name"
            )
        found.update(gone)
        keys = {source.key for source in found}
        others = {source for source in sources if source.key in keys} - found
        copies = {source for source in others if not places[source.path].is_gone}
        removed = keys - {source.key for source in copies}
        report = RemovalReport(len(removed), sorted({Path(places[s.path].route) for s in copies}))
        erase = superseded or bool(found)
        update.finish(lambda: record.unlink(found | others - copies), report, erase)
        return report


class _Finder:
    def __init__(self, sources: Sequence[Source], places: Mapping[str, Place], plan: Plan) -> None:
        self._sources, self._places, self._folder = sources, places, plan.folder
        self._by_path: dict[str, list[Source]] = defaultdict(list)
        self._by_name: dict[str, list[Source]] = defaultdict(list)
        for source in sources:
            for path in set(places[source.path]):
                self._by_path[path].append(source)
            file, iri = Path(source.path), document_iri(plan.base, source.key)
            for name in {source.id, file.name, source_label(source.id, file), iri}:
                self._by_name[name].append(source)

    def find(self, name: str) -> list[Source]:
        """By the path of a file, by what answers call a document, or by the path of a folder."""
        for path in Place.of(name):
            if path in self._by_path:
                return self._by_path[path]
        if found := self._by_name.get(name):
            paths = sorted({source.path for source in found})
            if paths[1:] and len({source.key for source in found}) > 1:
                listed = ", ".join(paths[:_MOST_NAMED]) + "…" * (len(paths) > _MOST_NAMED)
                raise UsageError(f'"{name}" is in several files; give a path or an IRI: {listed}')
            return found
        folder = folders([name])
        if found := [source for source in self._sources if self._places[source.path].is_in(folder)]:
            return found
        labels = (source_label(source.id, Path(source.path)) for source in self._sources)
        raise UsageError(f"{self._folder}: {unknown('document', name, labels)}")
