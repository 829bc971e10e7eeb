"""A learned model, and its file: rules as Prolog-style text, or machines as JSON."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Protocol

import msgspec

from kgx.errors import UsageError
from kgx.files import replacing
from kgx.learn import saved
from kgx.learn.needs import check_installed
from kgx.learn.options import Reading
from kgx.learn.rules import text
from kgx.learn.rules.committee import Committee
from kgx.learn.sentences import Candidate, Verdict
from kgx.learn.tasks import Target
from kgx.read.text import read_text


class _Content(msgspec.Struct):
    rules: str
    machines: Annotated[list[object], msgspec.Meta(min_length=1)]


class Part(Protocol):
    """What finds one target."""

    @property
    def target(self) -> Target: ...
    @property
    def reading(self) -> Reading: ...
    def predict(self, candidates: Sequence[Candidate]) -> list[Verdict]: ...


def verdicts(part: Part, candidates: Sequence[Candidate]) -> list[Verdict]:
    """A pair of types that the target does not join is refused unseen."""
    found = iter(part.predict(list(filter(part.target.allows, candidates))))
    return [next(found) if part.target.allows(c) else Verdict(0, False) for c in candidates]


@dataclass(frozen=True, repr=False)
class Model:
    parts: Sequence[Part]

    def __repr__(self) -> str:
        return f"<Model of {', '.join(part.target.name for part in self.parts)}>"

    @property
    def reading(self) -> Reading:
        return self.parts[0].reading

    @property
    def committees(self) -> list[Committee]:
        found = (getattr(part, "committee", part) for part in self.parts)
        return [part for part in found if isinstance(part, Committee)]

    def save(self, path: str | Path) -> None:
        rules = text.write(self.committees) if self.committees else ""
        machines = [getattr(p, "machine", p) for p in self.parts if not isinstance(p, Committee)]
        if machines:
            saved.save(path, saved.RELATIONS, _Content(rules, machines))
        else:
            with replacing(Path(path)) as file:
                file.write(rules.encode())

    def export_swrl(self, path: str | Path) -> None:
        from kgx.learn.rules import swrl

        if not self.committees:
            raise UsageError("only rules can be written as SWRL; learn with --method rules")
        swrl.export(self.committees, Path(path))

    @classmethod
    def load(cls, path: Path) -> "Model":
        return cls._of(read_text(path), path)

    @classmethod
    @lru_cache(1)
    def _of(cls, content: str, path: Path) -> "Model":
        """The relations of a profile that share a file share one model."""
        if not saved.is_json(content):
            return cls(text.read(content, path))
        check_installed()
        from kgx.learn.blend import Blend
        from kgx.learn.kernel.machine import Machine

        fields = saved.decode(content, path, saved.RELATIONS, _Content)
        with saved.whole(path):
            machines = msgspec.convert(fields.machines, list[Machine])
            if not fields.rules:
                return cls(machines)
            pairs = zip(machines, text.read(fields.rules, path), strict=True)
            return cls([Blend(*pair) for pair in pairs])
