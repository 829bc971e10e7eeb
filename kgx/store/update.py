"""What a build and a removal share: one writer, a record that is current, then a new index."""

import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from kgx import batch
from kgx.columns.layout import layout
from kgx.columns.rows import Rows
from kgx.errors import GraphError, InputError
from kgx.files import exists
from kgx.model import Document, Extraction
from kgx.profile import Profile
from kgx.rdf.mapping import Mapper, content_key, turtle
from kgx.resolve import joiner_of
from kgx.store.folder import LOCK, STATE, State, claim, read_state
from kgx.store.index import publish
from kgx.store.questions import keep_questions
from kgx.store.record import Entry, Packer, Record, open_record
from kgx.store.snapshot import FAULTS
from kgx.version import __version__

Progress = Callable[[int, int], None]
"""Called with the number of documents done, and the number to do."""

_SECONDS_A_COMMIT = 2


@dataclass(kw_only=True)
class Report:
    """What a new profile, base or release of kgx did to the documents that were there."""

    refreshed: int = 0
    """Extracted again from their stored text."""
    gained: dict[str, int] = field(default_factory=dict)
    """Each fact in words, with the number of documents that have gained it, the largest first."""
    lost: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Plan:
    folder: Path
    profile: Profile
    base: str
    jobs: int
    scheduler: str | None
    progress: Progress

    @property
    def fingerprint(self) -> str:
        return f"{__version__} {self.profile.fingerprint} {self.base}"


class Update:
    """First `extract`, which commits as it goes. Then `finish`, which counts only if it ends."""

    def __init__(self, plan: Plan, record: Record, last: State | None) -> None:
        self.record, self._plan, self._last = record, plan, last
        self._committed = time.monotonic()
        self._done = self._total = 0

    def extract(
        self, sources: Iterable[Path | Document], total: int
    ) -> Iterator[tuple[Path | Document, Entry | InputError]]:
        """Store each result, then yield it."""
        plan, packer = self._plan, partial(_packer, base=self._plan.base)
        self._done, self._total = 0, total
        for source, result in batch.run(sources, plan.profile, packer, plan.jobs, plan.scheduler):
            self.advance()
            if isinstance(result, Entry):
                self.record.put(result, plan.fingerprint)
            yield source, result
            if time.monotonic() - self._committed > _SECONDS_A_COMMIT:
                self.record.commit()
                self._committed = time.monotonic()
        self.record.commit()

    def advance(self) -> None:
        self._done += 1
        self._plan.progress(self._done, self._total)

    def finish(self, relink: Callable[[], None], report: Report, erase: bool = False) -> None:
        """`relink` changes which files hold which documents. It may be called twice."""
        plan, record, last = self._plan, self.record, self._last
        profile = plan.profile
        before = set(record.keys() if last and last.fingerprint != plan.fingerprint else ())
        relink()
        if stale := record.stale(plan.fingerprint):
            record.rollback()  # Extracting commits, and the links must wait for the index.
            self._refresh(stale)
            relink()
        if before:
            report.refreshed = len(before.intersection(record.keys()))
        generation = last.generation + 1 if last else 1
        identity = last.identity if last else os.urandom(16).hex()
        reference = profile.manifest.reference
        new = State(reference, plan.base, plan.fingerprint, generation, profile.settings, identity)
        keep_questions(profile.manifest, plan.folder)
        if changes := publish(plan.folder, record, profile, (last, new), plan.jobs, erase):
            report.gained, report.lost = changes

    def _refresh(self, keys: list[str]) -> None:
        for _, result in self.extract(filter(None, map(self.record.document, keys)), len(keys)):
            if isinstance(result, InputError):
                remedy = "undo the change to the profile, or drop the document with kgx remove"
                raise InputError(result.path, f"{result.cause}\nThe graph is as it was: {remedy}")


@contextmanager
def updating(plan: Plan) -> Iterator[Update]:
    folder = plan.folder
    try:
        claim(folder)
        with FileLock(folder / LOCK, timeout=0), open_record(folder) as record:
            if last := read_state(folder):
                last.check_name(folder, plan.profile.manifest)
            record.move_to(folder)
            yield Update(plan, record, last)
    except Timeout:
        raise GraphError(f"{folder}: another build is running; wait for it to end") from None
    except FAULTS as error:
        remedy = "put this right, or give --graph another folder"
        if exists(folder / STATE):
            remedy = "the last finished build is intact; put this right and try again"
        cause = f"cannot be written: {getattr(error, 'strerror', None) or error}"
        raise GraphError(f"{folder}: {cause}; {remedy}") from error


def _packer(profile: Profile, base: str) -> Callable[[Extraction], Entry]:
    mapper, packer, joiner = Mapper(profile, base), Packer(), joiner_of(profile, base)
    rows = Rows(profile.settings, layout(profile.settings))

    def pack(extraction: Extraction) -> Entry:
        key = content_key(extraction.document)
        nodes = mapper.nodes(extraction, key)
        notes = joiner.notes(extraction, nodes) if joiner else b""
        return packer.entry(
            key, extraction.document, notes, turtle(nodes.all), rows(extraction, nodes)
        )

    return pack
