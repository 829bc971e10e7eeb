"""Add or refresh documents in a graph folder."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from filelock import FileLock, Timeout

from kgx import batch
from kgx.errors import GraphError, InputError
from kgx.files import exists
from kgx.model import Document, Extraction
from kgx.profile import Profile
from kgx.rdf.mapping import Mapper, content_key
from kgx.store.folder import LOCK, STATE, State, claim, read_state
from kgx.store.index import publish
from kgx.store.questions import keep_questions
from kgx.store.record import Entry, Record, open_record
from kgx.version import __version__

Progress = Callable[[int, int], None]
"""Called with the number of documents done, and the number to do."""

_SECONDS_A_COMMIT = 5


@dataclass
class BuildReport:
    """What a build did, in documents."""

    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    duplicates: int = 0
    """Already in the graph under another name."""
    refreshed: int = 0
    """Extracted again from their stored text, as the profile, base or kgx has changed."""
    failed: list[InputError] = field(default_factory=list)
    skipped: list[Path] = field(default_factory=list)
    """Files found in a folder, in a format that kgx does not read or of a kind that it writes."""


def build(
    paths: Sequence[Path],
    folder: Path,
    profile: Profile,
    base: str,
    jobs: int,
    scheduler: str | None,
    progress: Progress,
) -> BuildReport:
    try:
        claim(folder)
        with FileLock(folder / LOCK, timeout=0), open_record(folder) as record:
            if last := read_state(folder):
                last.check_name(folder, profile.manifest)
            fingerprint = f"{__version__} {profile.fingerprint} {base}"
            packer = partial(_packer, base=base)
            builder = _Builder(record, profile, fingerprint, packer, jobs, scheduler, progress)
            builder.add(paths)
            builder.refresh()
            generation = last.generation + 1 if last else 1
            reference = profile.manifest.reference
            identity = last.identity if last else os.urandom(16).hex()
            state = State(reference, base, fingerprint, generation, profile.settings, identity)
            publish(folder, record, profile, last, state)
            keep_questions(profile.manifest, folder)
            return builder.report
    except Timeout:
        raise GraphError(f"{folder}: another build is running; wait for it to end") from None
    except OSError as error:
        remedy = "put this right, or give --graph another folder"
        if exists(folder / STATE):
            remedy = "the last finished build is intact; put this right and build again"
        cause = f"cannot be written: {error.strerror or error}"
        raise GraphError(f"{folder}: {cause}; {remedy}") from error


def _packer(profile: Profile, base: str) -> Callable[[Extraction], Entry]:
    mapper = Mapper(profile, base)

    def pack(extraction: Extraction) -> Entry:
        key = content_key(extraction.document)
        return Entry.pack(key, extraction.document, mapper.turtle(extraction, key))

    return pack


def _place(path: Path) -> Path:
    """A file's name in the record. A link is a file of its own: it changes with its target."""
    return Path(os.path.realpath(path.parent), path.name)


def _stamp(path: Path) -> str:
    """Changes with the file, and with kgx, whose readers may then find another text in it."""
    try:
        status = path.stat()
    except OSError:
        return "missing"
    return f"{__version__} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


@dataclass
class _Builder:
    record: Record
    profile: Profile
    fingerprint: str
    packer: batch.Converter[Entry]
    jobs: int
    scheduler: str | None
    progress: Progress
    report: BuildReport = field(default_factory=BuildReport)
    committed: float = field(default_factory=time.monotonic)
    found: set[str] = field(default_factory=set)
    """The keys met so far. Each is checked for moves once, however many files hold it."""

    def add(self, paths: Iterable[Path]) -> None:
        stamps = {}
        for path in paths:
            if self.record.is_current(_place(path), stamp := _stamp(path)):
                self.report.unchanged += len(self.record.sources(_place(path)))
            else:
                stamps[path] = stamp
        for source, group in groupby(self._run(stamps, batch.count(stamps)), itemgetter(0)):
            assert isinstance(source, Path)
            self._store(_place(source), stamps[source], map(itemgetter(1), group))
            self._checkpoint()
        self.record.drop_orphans()
        self.record.commit()

    def _store(self, path: Path, stamp: str, results: Iterable[Entry | InputError]) -> None:
        report, before = self.report, self.record.sources(path)
        names, now = {name for name, _ in before}, set()
        for result in results:
            if isinstance(result, InputError):
                report.failed.append(result)
                stamp = ""  # So that the next build tries again.
                continue
            is_new = self.record.put(result, self.fingerprint)
            now.add((result.id, result.key))
            if (result.id, result.key) in before:
                report.unchanged += 1
            elif result.id in names:
                report.replaced += 1
            elif is_new:
                report.added += 1
            else:
                report.duplicates += 1
        dropped = before - now
        if not stamp:  # What could not be read keeps its earlier self.
            read = {name for name, _ in now}
            dropped = {source for source in dropped if source[0] in read}
        if now:
            self.record.link(path, stamp, now - before, dropped)
        for key in {key for _, key in now} - self.found:
            self.found.add(key)
            self.record.forget_moved(key)

    def refresh(self) -> None:
        keys = self.record.stale(self.fingerprint)
        for _, result in self._run(self.record.documents(keys), len(keys)):
            if isinstance(result, InputError):
                raise result
            self.record.put(result, self.fingerprint)
            self.report.refreshed += 1
            self._checkpoint()
        self.record.commit()

    def _run(
        self, sources: Iterable[Path | Document], total: int
    ) -> Iterator[tuple[Path | Document, Entry | InputError]]:
        for done, result in enumerate(
            batch.run(sources, self.profile, self.packer, self.jobs, self.scheduler), 1
        ):
            self.progress(done, total)
            yield result

    def _checkpoint(self) -> None:
        if time.monotonic() - self.committed > _SECONDS_A_COMMIT:
            self.record.commit()
            self.committed = time.monotonic()
