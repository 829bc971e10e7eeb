"""The work on one task, the same in this process, in a worker and on a cluster."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from kgx.batch.tasks import Sent, Task, unexpected
from kgx.errors import InputError, KgxError
from kgx.model import Document, Extraction
from kgx.read import parse, read
from kgx.read.jsonl import LineDocument

if TYPE_CHECKING:
    from kgx.profile import Profile

T = TypeVar("T")
Converter = Callable[["Profile"], Callable[[Extraction], T]]
"""Makes the function that turns an extraction into a result. It must be fit to pickle.
If that function has `methods`, only their relations are looked for."""
Work = Callable[[Task], Any]
Setup = Callable[[], Work]
"""What a worker calls once, as it starts. It too must be fit to pickle."""


def attempt(do: Work, task: Task) -> Any:
    """The result, or the fault of this task alone. An error of the whole run is raised."""
    try:
        return do(task)
    except InputError as fault:
        if isinstance(task, LineDocument):
            return InputError(fault.path, fault.cause, task.line)
        return fault
    except KgxError:
        raise
    except Exception as error:
        return unexpected(task, error)


def reader(language: str) -> Callable[[Task], Document | InputError]:
    return partial(_read, language)


def _read(language: str, task: Task) -> Document | InputError:
    if isinstance(task, Sent):
        return next(parse(task.data, Path(task.path), language=language))
    return next(read(task, language=language)) if isinstance(task, Path) else task


def extractor(profile: "Profile", converter: Converter[T]) -> Work:
    from kgx.pipeline import extract
    from kgx.relate import METHODS

    load, convert = reader(profile.settings.language.code), converter(profile)
    only = getattr(convert, "methods", METHODS)

    def do(task: Task) -> T | InputError:
        document = load(task)
        if isinstance(document, InputError):
            return document
        return convert(extract(document, profile, only))

    return do
