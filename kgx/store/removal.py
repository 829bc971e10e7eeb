"""Take documents out of a graph folder."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from kgx.errors import UsageError, unknown
from kgx.files import exists
from kgx.rdf.mapping import document_iri, source_label
from kgx.store.build import inside, place
from kgx.store.record import Source
from kgx.store.update import Plan, Report, updating

_MOST_NAMED = 5


@dataclass
class RemovalReport(Report):
    removed: int = 0
    copies: list[Path] = field(default_factory=list)
    """Other files that hold a document that was named, and so keep it in the graph."""


def remove(names: Sequence[str], missing: bool, plan: Plan) -> RemovalReport:
    """Nothing is removed unless every name is known."""
    report = RemovalReport()
    with updating(plan, report) as update:
        record = update.record
        sources = record.sources()
        finder, begun = _Finder(sources, plan), record.removing()
        found = {source for name in names for source in finder.find(name, name in begun)}
        found.update(source for source in sources if missing and not exists(source.path))
        keys = {source.key for source in found}
        others = {source for source in sources if source.key in keys} - found
        copies = {source for source in others if exists(source.path)}
        if found:
            record.note_removal(names or [""])
            record.unlink(found | others - copies)
        report.removed = len(keys - {source.key for source in copies})
        report.copies = sorted({Path(source.path) for source in copies})
    return report


class _Finder:
    def __init__(self, sources: Iterable[Source], plan: Plan) -> None:
        self._folder = plan.folder
        self._by_path: dict[str, list[Source]] = defaultdict(list)
        self._by_name: dict[str, list[Source]] = defaultdict(list)
        for source in sources:
            self._by_path[source.path].append(source)
            path, iri = Path(source.path), document_iri(plan.base, source.key)
            for name in {source.id, path.name, source_label(source.id, path), iri}:
                self._by_name[name].append(source)

    def find(self, name: str, may_be_gone: bool) -> list[Source]:
        """By the path of a file, by what answers call a document, or by the path of a folder."""
        if found := self._by_path.get(place(name)):
            return found
        if found := self._by_name.get(name):
            paths = sorted({source.path for source in found})
            if paths[1:] and len({source.key for source in found}) > 1:
                listed = ", ".join(paths[:_MOST_NAMED]) + "…" * (len(paths) > _MOST_NAMED)
                raise UsageError(f'"{name}" is in several files; give a path or an IRI: {listed}')
            return found
        start = inside(name)
        found = [s for path, held in self._by_path.items() if path.startswith(start) for s in held]
        if not found and not may_be_gone:
            files = {Path(path).name for path in self._by_path if name[:4] in path}
            raise UsageError(f"{self._folder}: {unknown('document', name, files)}")
        return found
