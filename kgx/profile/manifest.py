"""Find and check `profile.toml`, without loading the files that it names."""

import datetime
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

import msgspec

from kgx.errors import InputError, ProfileError, UsageError, unknown
from kgx.files import exists
from kgx.lexicon.grammar import BUILT_IN
from kgx.lexicon.language import Language, lower, unaccented
from kgx.model import STATUSES, Status
from kgx.read.text import read_text
from kgx.resources import shipped

SHIPPED = "shipped:"
"""Before a name, means the shipped profile even where a folder has that name."""
DEFAULT_PROFILE = f"{SHIPPED}plant-health"
FILE_NAME = "profile.toml"
INI_NAME = "ini.json"
FORMAT = 1
ANY_TOPIC = "topics"
"""As the type of a first role: any of `structure.topics`."""
CONFIDENCE = "confidence"
"""The attribute that a learned model gives."""

_NAME = r"^[a-z][a-z0-9]*(-[a-z0-9]+)*\Z"
_FILE = r"^[^\x00-\x1f]+\Z"
_CODE = r"^[a-z]{2,3}(-[A-Za-z0-9]{2,8})?\Z"
_IRI = r"^https?://[A-Za-z0-9.-]+(:[0-9]+)?(/[A-Za-z0-9_.~:/-]*)?\Z"
_COLUMN = r" *[1-9][0-9]{0,3}(\.\.([1-9][0-9]{0,3}|\*))? *"
COLUMNS = rf"^{_COLUMN}(,{_COLUMN})*\Z"
_COOCCURRENCE = ("within", "left", "right", "markers", "nearest", "titles", "outside")
_IN_WORDS = {
    COLUMNS: 'numbers and ranges of columns, such as "4,6..*"',
    _NAME: "a name in small letters a-z, digits and hyphens",
    _FILE: 'the path of a file, with "/" between folders',
    _CODE: 'a language code, such as "en"',
    _IRI: 'an IRI without "#", such as "https://example.org/terms"',
}

# These names end up in IRIs, SPARQL variables and command options.
Name = Annotated[str, msgspec.Meta(pattern=_NAME)]
File = Annotated[str, msgspec.Meta(pattern=_FILE)]
Files = File | tuple[File, ...]
Words = Annotated[int, msgspec.Meta(ge=0)]
Unit = Literal["sentence", "paragraph", "document"]


class _Table(msgspec.Struct, frozen=True, forbid_unknown_fields=True, rename="kebab"):
    pass


class LanguageSettings(_Table, frozen=True):
    """See `Language`. Each list of words is one string, with spaces between them."""

    code: Annotated[str, msgspec.Meta(pattern=_CODE)] = "en"
    endings: tuple[tuple[str, str], ...] = ()
    invariable: str = ""
    accented: str = ""
    ordinary: str = ""
    linking: str = ""
    abbreviations: str = ""
    conjunctions: str = ""


class ColumnSettings(_Table, frozen=True):
    """See `Columns`."""

    label: Annotated[int, msgspec.Meta(ge=1)]
    names: Annotated[str, msgspec.Meta(pattern=COLUMNS)]
    marked: bool = False


class EntityType(_Table, frozen=True):
    """Found by the names in dictionary files, by a pattern of the grammar, or in a gazetteer."""

    dictionary: Files = ()
    pattern: str | None = None
    gazetteer: Files = ()
    proper: bool = False
    latin: Literal["own", "cause"] = "own"
    """Whether the Latin name of an entry is its own, or that of its cause."""
    values: dict[Name, str] = {}
    """Values that each phrase may carry, with the name of the part of the pattern that gives it."""
    columns: ColumnSettings | None = None
    exclude: Files = ()
    """Files of names to drop from the dictionary."""
    tag: str | None = None
    listed: Annotated[int, msgspec.Meta(ge=1)] | None = None
    """In x.ent's format, the type's name, and the most labels that a document lists."""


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
    avoid: Files = ()
    """Files of the first words of passages to avoid, in place of those of `openings`."""
    subject_cues: str | None = None
    """The pattern that tells a subject stated outright from one named in passing."""
    status_cues: str | None = None
    place_cues: str | None = None
    """The pattern of the words after which a gazetteer's name is surely a place."""


class Attribute(_Table, frozen=True):
    """A value that a pattern gives. Of several, the one listed first wins."""

    pattern: str
    values: Annotated[tuple[Name, ...], msgspec.Meta(min_length=1)]


class RelationType(_Table, frozen=True):
    roles: dict[Name, Name]
    """The type of each role. A document has one relation for each distinct set of fillers."""
    method: Literal["structure", "unit", "window", "marker", "model"] = "structure"
    details: dict[Name, Name] = {}
    """Further roles, which gather all the mentions of their type in the relation's passages."""
    context: dict[Name, Name] = {}
    """Further roles, filled by what the subject's section says of the subject."""
    attributes: tuple[Name, ...] = ()
    codes: dict[Name, Files] = {}
    """Attributes that are looked up, in files of `subject:phrase:code:`."""
    default_status: Status = "mentioned"
    model: File | None = None
    label: str | None = None
    """For the method "model": the file that kgx learn wrote, and which of its relations this is."""
    # The rest is for the methods of co-occurrence.
    within: Unit | None = None
    left: Words | None = None
    right: Words | None = None
    """How many words the second role may stand before and after the first. None is any number."""
    markers: str | None = None
    """The pattern that must match between the two."""
    nearest: bool = False
    """Whether a mention of the second role goes only with the nearest of the first."""
    titles: tuple[Name, ...] = ()
    """The roles that only a name set as a title fills. Such a name fills no other role."""
    outside: str | None = None
    """The pattern of the phrases whose names fill no role."""

    @property
    def unit(self) -> Unit:
        """The unit of text that holds both of a pair."""
        if self.method == "window" or (self.left, self.right) != (None, None):
            return self.within or "document"
        return self.within or ("sentence" if self.method == "marker" else "paragraph")


class Settings(_Table, frozen=True):
    name: Name
    types: dict[Name, EntityType]
    format: Annotated[int, msgspec.Meta(ge=1)] = FORMAT
    namespace: Annotated[str, msgspec.Meta(pattern=_IRI)] | None = None
    grammars: Files = ()
    ignore: Files = ()
    spellings: Files = ()
    """Files of other ways to write the words of names."""
    mappings: Files = ()
    """SSSOM files, which link concepts to those of other vocabularies."""
    borrows: Name | None = None
    """The shipped profile whose grammars these are, and which lends its usual subjects."""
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
    """`shipped:NAME` or an absolute path: `find` leads from it back to this profile."""
    path: Path
    settings: Settings

    @classmethod
    def find(cls, profile: str | Path) -> "Manifest":
        """Take the name of a shipped profile, or the path of a profile's folder or file."""
        known = _shipped_profiles()
        if isinstance(profile, str) and (name := profile.removeprefix(SHIPPED)) in known:
            local = Path(profile, FILE_NAME)
            if exists(local) and not local.samefile(known[name]):
                raise UsageError(
                    f'"{name}" is both a shipped profile and a folder here; '
                    f"write --profile {SHIPPED}{name} or --profile ./{name}"
                )
            return cls(SHIPPED + name, known[name], _read(known[name]))
        path = Path(profile).resolve()
        if not exists(path):
            problem = unknown("profile", str(profile), known)
            raise UsageError(f"{problem} (--profile also takes a folder that holds {FILE_NAME})")
        if path.is_dir():
            only_ini = exists(path / INI_NAME) and not exists(path / FILE_NAME)
            path /= INI_NAME if only_ini else FILE_NAME
        return cls(str(path), path, _read(path))

    @classmethod
    def recall(cls, reference: str, settings: Settings) -> "Manifest":
        """A manifest as it once was. Its files may have changed since, or be gone."""
        name = reference.removeprefix(SHIPPED)
        path = Path(name) if name == reference else shipped("dictionaries") / name / FILE_NAME
        return cls(reference, path, settings)

    def paths(self, files: Files) -> list[Path]:
        return [self.path.parent / name for name in ([files] if isinstance(files, str) else files)]

    @cached_property
    def language(self) -> Language:
        table = self.settings.language
        # Endings and invariable words are compared once a word has lost its accents.
        endings = tuple((_plain(old), _plain(new)) for old, new in table.endings)
        lists = table.accented, table.ordinary, table.linking, table.abbreviations
        sets = (
            frozenset(lower(s).split())
            for s in (_plain(table.invariable), *lists, table.conjunctions)
        )
        return Language(table.code, endings, *sets)

    def fault(self, cause: str) -> InputError:
        return InputError(self.path, cause)


def _shipped_profiles() -> dict[str, Path]:
    return {path.parent.name: path for path in shipped("dictionaries").glob(f"*/{FILE_NAME}")}


def _plain(text: str) -> str:
    return unaccented(lower(text))


def _table(path: Path) -> dict[str, Any]:
    if path.suffix.lower() == ".json":
        from kgx.profile.xent import translate

        return translate(path)
    try:
        return tomllib.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise ProfileError([InputError(path, f"not valid TOML: {error}")]) from None


def _read(path: Path) -> Settings:
    table = _table(path)
    if isinstance(version := table.get("format"), int) and version > FORMAT:
        causes = [f"this kgx reads profiles of format {FORMAT}, not a newer one; upgrade kgx"]
    elif not (causes := list(_type_faults(table, Settings))):
        settings = msgspec.convert(table, Settings)
        if not (causes := list(_faults(settings))):
            return settings
    raise ProfileError(InputError(path, cause) for cause in causes)


def _type_faults(value: object, kind: Any, *keys: str) -> Iterator[str]:
    """Check setting by setting: msgspec stops at the first fault, and hides the keys of tables."""
    place = f"{'.'.join(keys)}: " if keys else ""
    if isinstance(value, dict) and get_origin(kind) is dict:
        for key, item in value.items():
            yield from _type_faults(key, Name, *keys, key)
            yield from _type_faults(item, get_args(kind)[1], *keys, key)
    elif isinstance(value, dict) and kind in _Table.__subclasses__():
        fields = {field.encode_name: field for field in msgspec.structs.fields(kind)}
        yield from (place + unknown("setting", key, fields) for key in value if key not in fields)
        for key, field in fields.items():
            if key in value:
                yield from _type_faults(value[key], field.type, *keys, key)
            elif field.required:
                yield f'{place}"{key}" is missing; docs/profiles.md describes it'
    elif value is not None and (choices := _choices(kind)):
        if value not in choices:
            yield place + unknown("value", str(value), choices)
    else:
        try:
            msgspec.convert(value, kind)
        except msgspec.ValidationError as error:
            cause = str(error).replace("`object`", "`table`").replace(" | null", "")
            cause = next((f"Expected {w}" for p, w in _IN_WORDS.items() if repr(p) in cause), cause)
            yield place + cause[0].lower() + cause[1:]


def _choices(kind: Any) -> tuple[str, ...]:
    """The values of a literal type, optional or not."""
    literals = (k for k in (kind, *get_args(kind)) if get_origin(k) is Literal)
    return get_args(next(literals, None))


def _faults(settings: Settings) -> Iterator[str]:
    types, structure = settings.types, settings.structure
    for name, kind in types.items():
        if sum(map(bool, (kind.dictionary, kind.pattern, kind.gazetteer))) != 1:
            yield f'types.{name}: give either "dictionary" or "pattern", or "gazetteer"'
        elif kind.proper and kind.pattern:
            yield f'types.{name}: "proper" applies to a dictionary only; remove it'
        if name in (*settings.scales, *settings.relations, *BUILT_IN):
            yield f"types.{name}: an attribute, relation or built-in has this name; rename the type"
    if structure.avoid and not structure.openings:
        yield 'structure: "avoid" amends the pattern "openings"; set that too'
    if settings.borrows and settings.borrows not in (known := _shipped_profiles()):
        yield f"borrows: {unknown('shipped profile', settings.borrows, known)}"
    if "status" in settings.attributes:
        yield "attributes.status: every relation already has a status; rename the attribute"
    if structure.subjects in structure.topics:
        yield f'structure: "{structure.subjects}" is both subjects and a topic; keep one'
    listed = [name for name, kind in types.items() if kind.dictionary]
    for name in filter(None, (structure.subjects, *structure.topics)):
        if name not in listed:
            yield f"structure: {unknown('dictionary type', name, listed)}"
    for name, relation in settings.relations.items():
        fillers = list(relation.roles.values())
        for filler in (*fillers, *relation.details.values(), *relation.context.values()):
            if filler not in types and not filler == fillers[0] == ANY_TOPIC:
                yield f"relations.{name}: {unknown('type', filler, types)}"
        for attribute in relation.attributes:
            if attribute not in settings.attributes:
                yield f"relations.{name}: {unknown('attribute', attribute, settings.attributes)}"
        yield from (f"relations.{name}: {f}" for f in _method_faults(relation, structure))
        names = [*relation.roles, *relation.details, *relation.context, *relation.attributes]
        names += [*relation.codes, "status", *[CONFIDENCE] * bool(relation.model)]
        for twice in sorted({role for role in names if names.count(role) > 1}):
            yield f'relations.{name}: "{twice}" names two of its roles and attributes; rename one'


def _method_faults(relation: RelationType, structure: StructureSettings) -> Iterator[str]:
    method, unset = relation.method, RelationType({})
    owners = {"structure": ("context", "codes"), "model": ("model", "label")}
    own = owners.get(method, _COOCCURRENCE)
    foreign = [
        name for names in (_COOCCURRENCE, *owners.values()) if names != own for name in names
    ]
    for setting in foreign:
        if getattr(relation, setting) != getattr(unset, setting):
            yield f'"{setting}" does not apply to the method "{method}"; remove it, or set "method"'
    if method == "structure":
        yield from _pair_faults(list(relation.roles.values()), structure)
        return
    if method == "model" and not (relation.model and len(relation.roles) == 2):
        yield 'the method "model" needs two roles, and "model", the file that kgx learn wrote'
    if len(relation.roles) < 2:
        yield "expected two roles or more"
    if method == "window" and relation.left is relation.right is None:
        yield 'a window needs "left" or "right", in words'
    if method == "marker" and not relation.markers:
        yield 'the method "marker" needs "markers", the name of a pattern'
    yield from (
        unknown("role", r, relation.roles) for r in relation.titles if r not in relation.roles
    )


def _pair_faults(fillers: list[str], structure: StructureSettings) -> Iterator[str]:
    if len(fillers) != 2 or fillers[0] not in (structure.subjects, ANY_TOPIC):
        yield 'expected two roles, the first of the type structure.subjects or "topics"'
    elif fillers[0] == fillers[1]:
        yield "both roles have one type; give the second another"
