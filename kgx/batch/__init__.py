"""Read and extract many inputs, in order: here, in other processes or on a cluster.

A worker that only reads imports this package, so the heavy imports wait until they are needed.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from kgx.batch import work
from kgx.batch.order import in_order
from kgx.batch.tasks import count, is_plain, tasks_of, weight
from kgx.batch.work import Converter
from kgx.errors import InputError
from kgx.model import Document

if TYPE_CHECKING:
    from kgx.profile import Profile

__all__ = ["Converter", "count", "run"]

T = TypeVar("T")

LITTLE_WORK = 1_500_000
"""Up to this weight, loading the profile in other processes takes longer than it saves."""


def run(
    sources: Iterable[Path | Document],
    profile: "Profile",
    converter: Converter[T],
    jobs: int,
    scheduler: str | None = None,
) -> Iterator[tuple[Path | Document, T | InputError]]:
    """Yield each result or fault with the source that it came from.

    With the address of a Dask `scheduler`, its workers do the work and `jobs` is not used.
    """
    from kgx.batch.pool import Pool
    from kgx.batch.recipe import Recipe

    language = profile.settings.language.code
    tasks, first, ahead = tasks_of(sources, language), [], 0
    for source, task in tasks:
        first.append((source, task))
        if (ahead := ahead + weight(task)) > LITTLE_WORK:
            break
    if not first:
        return
    tasks = chain(first, tasks)
    if scheduler is not None:
        from kgx.batch.cluster import connect

        with connect(scheduler, Recipe.to_send(profile), converter) as cluster:
            yield from in_order(tasks, cluster)
    elif jobs > 1 and ahead > LITTLE_WORK:
        with Pool(jobs, partial(Recipe.of(profile).extractor, converter)) as pool:
            yield from in_order(tasks, pool)
    else:
        with Pool(jobs, partial(work.reader, language)) as readers:
            do = work.extractor(profile, converter)
            for source, task in in_order(tasks, readers, keep=is_plain):
                yield source, work.attempt(do, task)
