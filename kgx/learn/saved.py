"""What the JSON files of all models share: a kind, a format number, and a checked load."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, TypeVar

import msgspec

from kgx.errors import InputError
from kgx.files import replacing
from kgx.learn.options import FORMAT

RELATIONS, RELEVANCE, NAMES = "kgx-model", "kgx-relevance", "kgx-names"
PERSONS, ATTRIBUTES, IDENTITY = "kgx-persons", "kgx-attributes", "kgx-identity"
_SUBJECTS = {
    kind: kind.removeprefix("kgx-") for kind in (RELEVANCE, NAMES, PERSONS, ATTRIBUTES, IDENTITY)
}
_SUBJECTS[RELATIONS] = "relations"
_METHODS = _SUBJECTS | {RELATIONS: "combined, kernel or rules"}

T = TypeVar("T")
Weight = Annotated[float, msgspec.Meta(ge=-1e6, le=1e6)]
"""Bounded, so that no sum of them overflows."""


class _Header(msgspec.Struct):
    kind: str = ""
    format: int = 0


def save(path: str | Path, kind: str, content: msgspec.Struct) -> None:
    fields = {"kind": kind, "format": FORMAT, **msgspec.structs.asdict(content)}
    with replacing(Path(path)) as file:
        file.write(msgspec.json.encode(fields) + b"\n")


def is_json(text: str) -> bool:
    return text.lstrip().startswith("{")


def kind_of(text: str, path: Path) -> str:
    """Only rules, which find relations, are not JSON."""
    if not is_json(text):
        return RELATIONS
    with whole(path):
        header = msgspec.json.decode(text, type=_Header)
    if header.kind not in _SUBJECTS or header.format < 1:
        raise InputError(path, "not a model; make one with kgx learn")
    if header.format > FORMAT:
        raise InputError(path, f"written by a newer kgx (format {header.format}); upgrade kgx")
    return header.kind


def decode(text: str, path: Path, kind: str, form: type[T]) -> T:
    if (found := kind_of(text, path)) != kind:
        cause = f"a model of {_SUBJECTS[found]}, not" if is_json(text) else "not a model"
        remedy = f"make one with kgx learn --method {_METHODS[kind]}"
        raise InputError(path, f"{cause} of {_SUBJECTS[kind]}; {remedy}")
    with whole(path):
        return msgspec.json.decode(text, type=form)


@contextmanager
def whole(path: Path) -> Iterator[None]:
    try:
        yield
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise InputError(path, f"not a whole model ({error}); learn it again") from None
