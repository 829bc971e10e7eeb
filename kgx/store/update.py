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
    def __init__(self, plan: Plan, record: Record) -> None:
        self.plan, self.record = plan, record
        self._committed = time.monotonic()
        self._done = self._total = 0

    def extract(
        self, sources: Iterable[Path | Document], total: int
    ) -> Iterator[tuple[Path | Document, Entry | InputError]]:
        """Store each result, then yield it. An interrupted run goes on from the last commit."""
        plan, packer = self.plan, partial(_packer, base=self.plan.base)
        self._done, self._total = 0, total
        for source, result in batch.run(sources, plan.profile, packer, plan.jobs, plan.scheduler):
            self.advance()
            if isinstance(result, Entry):
                self.record.put(result, plan.fingerprint)
            yield source, result
            if time.monotonic() - self._committed > _SECONDS_A_COMMIT:
                self.record.commit()
                self._committed = time.monotonic()

    def advance(self) -> None:
        self._done += 1
        self.plan.progress(self._done, self._total)

    def refresh(self) -> int:
        keys = self.record.stale(self.plan.fingerprint)
        documents = filter(None, map(self.record.document, keys))
        for _, result in self.extract(documents, len(keys)) if keys else ():
            if isinstance(result, InputError):
                remedy = "undo the change to the profile, or drop the document with kgx remove"
                raise InputError(result.path, f"{result.cause}\nThe graph is as it was: {remedy}")
        self.record.commit()
        return len(keys)


@contextmanager
def updating(plan: Plan, report: Report) -> Iterator[Update]:
    """Change the record in the `with` block. The graph follows when it ends."""
    folder, profile = plan.folder, plan.profile
    try:
        claim(folder)
        with FileLock(folder / LOCK, timeout=0), open_record(folder) as record:
            if last := read_state(folder):
                last.check_name(folder, profile.manifest)
            yield (update := Update(plan, record))
            record.commit()
            report.refreshed = update.refresh()
            generation, identity = (
                (last.generation, last.identity) if last else (0, os.urandom(16).hex())
            )
            reference = profile.manifest.reference
            new = State(
                reference, plan.base, plan.fingerprint, generation + 1, profile.settings, identity
            )
            keep_questions(profile.manifest, folder)
            if changes := publish(folder, record, profile, last, new, plan.jobs):
                report.gained, report.lost = changes
    except Timeout:
        raise GraphError(f"{folder}: another build is running; wait for it to end") from None
    except FAULTS as error:
        remedy = "put this right, or give --graph another folder"
        if exists(folder / STATE):
            remedy = "the last finished build is intact; put this right and try again"
        cause = f"cannot be written: {getattr(error, 'strerror', None) or error}"
        raise GraphError(f"{folder}: {cause}; {remedy}") from error


def _packer(profile: Profile, base: str) -> Callable[[Extraction], Entry]:
    mapper, packer = Mapper(profile, base), Packer()
    rows = Rows(profile.settings, layout(profile.settings))

    def pack(extraction: Extraction) -> Entry:
        key = content_key(extraction.document)
        nodes = mapper.nodes(extraction, key)
        return packer.entry(key, extraction.document, turtle(nodes.all), rows(extraction, nodes))

    return pack
