"""Read documents as a build does, so that a file that crashes or hangs its parser is one fault."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from kgx.batch import work
from kgx.batch.order import in_order
from kgx.batch.pool import Pool
from kgx.batch.tasks import is_plain, tasks_of
from kgx.errors import InputError
from kgx.model import Document
from kgx.profile import Profile


def documents(paths: Iterable[Path], profile: Profile) -> Iterator[Document | InputError]:
    language = profile.settings.language.code
    with Pool(1, partial(work.reader, language)) as readers:
        for _, task in in_order(tasks_of(paths, language), readers, keep=is_plain):
            yield work.attempt(work.reader(language), task)
