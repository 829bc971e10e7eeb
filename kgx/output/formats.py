"""The formats in which extractions are written."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Protocol

from kgx.errors import UsageError, unknown
from kgx.files import Output
from kgx.model import Extraction
from kgx.output.conll import Bilou, Bio
from kgx.output.records import Csv, JsonLines, Turtle
from kgx.output.xent import Xent
from kgx.profile import Profile


class Format(Protocol):
    """Workers call it to make a part of each extraction. `join` makes a file of the parts."""

    def __init__(self, profile: Profile, base: str) -> None: ...
    def __call__(self, extraction: Extraction) -> Any: ...
    def join(self, parts: Iterable[Any]) -> Iterable[bytes]: ...


FORMATS: dict[str, type[Format]] = {
    "jsonl": JsonLines,
    "csv": Csv,
    "turtle": Turtle,
    "xent": Xent,
    "conll": Bio,
    "conll-bilou": Bilou,
}
_EXTENSIONS = {".csv": "csv", ".ttl": "turtle", ".conll": "conll"} | dict.fromkeys(
    ("", ".jsonl", ".ndjson", ".json", ".txt"), "jsonl"
)


def choose_format(name: str | None, output: Output) -> type[Format]:
    """The format of that name, or else the one that the output's extension stands for."""
    suffix = Path(output).suffix.lower() if isinstance(output, str | Path) else ""
    if not (name := name or _EXTENSIONS.get(suffix)):
        remedy = "name a .jsonl, .csv or .ttl file, or give --format"
        raise UsageError(f"{output}: extract does not write {suffix} files; {remedy}")
    if name not in FORMATS:
        raise UsageError(unknown("format", name, FORMATS))
    return FORMATS[name]
