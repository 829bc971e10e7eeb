"""Find and check `profile.toml`, without loading the files that it names."""

import datetime
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from kgx.errors import InputError, ProfileError, UsageError, unknown
from kgx.lexicon.language import Language, lower
from kgx.model import STATUSES, Status
from kgx.read.text import read_text
from kgx.resources import shipped

DEFAULT_PROFILE = "plant-health"
FILE_NAME = "profile.toml"
FORMAT = 1

# These names end up in IRIs, SPARQL variables and command options.
Name = Annotated[str, msgspec.Meta(pattern=r"^[a-z][a-z0-9]*(-[a-z0-9]+)*\Z")]
Files = str | tuple[str, ...]


class _Table(msgspec.Struct, frozen=True, forbid_unknown_fields=True, rename="kebab"):
    pass


class LanguageSettings(_Table, frozen=True):
    """See `Language`. Each list of words is one string, with spaces between them."""

    code: Annotated[str, msgspec.Meta(pattern=r"^[a-z]{2,3}(-[A-Za-z0-9]{2,8})?\Z")] = "en"
    endings: tuple[tuple[str, str], ...] = ()
    invariable: str = ""
    accented: str = ""
    ordinary: str = ""
    linking: str = ""
    abbreviations: str = ""


class EntityType(_Table, frozen=True):
    """Found by the names in dictionary files, or by a pattern of the grammar."""

    dictionary: Files = ()
    pattern: str | None = None
    proper: bool = False


class HeaderSettings(_Table, frozen=True):
    """The patterns that find the header's fields."""

    date: str | None = None
    issue: str | None = None
    regions: str | None = None
    regions_merged: datetime.date | None = None
    """The day on which the groups of the regions' dictionary replaced their members."""


class StructureSettings(_Table, frozen=True):
    subjects: Name | None = None
    """The type that main headings name."""
    topics: tuple[Name, ...] = ()
    """The types that sub-headings name."""
    usual: Files = ()
    """Files that list the usual subjects of each topic."""
    openings: str | None = None
    """The pattern for the first words of titles, of passages to avoid and of other headings."""
    subject_cues: str | None = None
    """The pattern that tells a subject stated outright from one named in passing."""
    status_cues: str | None = None


class Attribute(_Table, frozen=True):
    """A value that a pattern gives. Of several, the one listed first wins."""

    pattern: str
    values: tuple[Name, ...]


class RelationType(_Table, frozen=True):
    roles: dict[Name, Name]
    """The type of each role. A document has one relation for each distinct set of fillers."""
    method: Literal["structure"] = "structure"
    details: dict[Name, Name] = {}
    """Further roles, which gather all the mentions of their type in the relation's passages."""
    attributes: tuple[Name, ...] = ()
    default_status: Status = "mentioned"


class Settings(_Table, frozen=True):
    name: Name
    types: dict[Name, EntityType]
    format: int = FORMAT
    namespace: Annotated[str, msgspec.Meta(pattern=r"^https?://[\w.~:/-]+\Z")] | None = None
    grammars: Files = ()
    ignore: Files = ()
    language: LanguageSettings = LanguageSettings()
    header: HeaderSettings = HeaderSettings()
    structure: StructureSettings = StructureSettings()
    attributes: dict[Name, Attribute] = {}
    relations: dict[Name, RelationType] = {}

    @property
    def scales(self) -> dict[str, tuple[str, ...]]:
        """The values of each attribute."""
        return {"status": STATUSES} | {name: a.values for name, a in self.attributes.items()}


@dataclass(frozen=True)
class Manifest:
    """A profile's settings, and where they are."""

    reference: str
    """A shipped profile's name or an absolute path: `find` leads from it back to this profile."""
    path: Path
    settings: Settings

    @classmethod
    def find(cls, profile: str | Path) -> "Manifest":
        """Take the name of a shipped profile, or the path of a profile's folder or file."""
        known = {p.parent.name: p for p in shipped("dictionaries").glob(f"*/{FILE_NAME}")}
        if isinstance(profile, str) and profile in known:
            return cls(profile, known[profile], _read(known[profile]))
        path = Path(profile).resolve()
        if not path.exists():
            problem = unknown("profile", str(profile), known)
            raise UsageError(f"{problem} (--profile also takes a folder that holds {FILE_NAME})")
        path = path / FILE_NAME if path.is_dir() else path
        return cls(str(path), path, _read(path))

    def paths(self, files: Files) -> list[Path]:
        return [self.path.parent / name for name in ([files] if isinstance(files, str) else files)]

    @cached_property
    def language(self) -> Language:
        table = self.settings.language
        lists = table.invariable, table.accented, table.ordinary, table.linking, table.abbreviations
        return Language(table.code, table.endings, *(frozenset(lower(s).split()) for s in lists))

    def fault(self, cause: str) -> InputError:
        return InputError(self.path, cause)


def _read(path: Path) -> Settings:
    try:
        table = tomllib.loads(read_text(path))
        if table.get("format", FORMAT) != FORMAT:
            raise InputError(path, f"only format {FORMAT} is known; upgrade kgx")
        settings = msgspec.convert(table, Settings)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        cause = f"{str(error).replace('`$.', '`')}; docs/profiles.md lists the settings"
        raise ProfileError([InputError(path, cause)]) from None
    if faults := [InputError(path, cause) for cause in _faults(settings)]:
        raise ProfileError(faults)
    return settings


def _faults(settings: Settings) -> Iterator[str]:
    types, structure = settings.types, settings.structure
    for name, kind in types.items():
        if bool(kind.dictionary) == bool(kind.pattern):
            yield f'types.{name}: give either "dictionary" or "pattern"'
    for name in settings.scales.keys() & types:
        yield f"types.{name}: an attribute has this name; rename the type"
    listed = [name for name, kind in types.items() if kind.dictionary]
    for name in filter(None, (structure.subjects, *structure.topics)):
        if name not in listed:
            yield f"structure: {unknown('dictionary type', name, listed)}"
    for name, relation in settings.relations.items():
        fillers = list(relation.roles.values())
        for filler in (*fillers, *relation.details.values()):
            if filler not in types:
                yield f"relations.{name}: {unknown('type', filler, types)}"
        for attribute in relation.attributes:
            if attribute not in settings.attributes:
                yield f"relations.{name}: {unknown('attribute', attribute, settings.attributes)}"
        if len(fillers) != 2 or fillers[0] != structure.subjects:
            yield f"relations.{name}: expected two roles, the first of the type structure.subjects"
