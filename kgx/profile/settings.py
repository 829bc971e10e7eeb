"""The settings of `profile.toml`. docs/profiles.md describes each."""

import datetime
from typing import Annotated, Literal

import msgspec

from kgx.model import STATUSES, Status

FORMAT = 1
ANY_TOPIC = "topics"
"""As the type of a first role: any of `structure.topics`."""
CONFIDENCE = "confidence"
"""The attribute that a learned model gives."""
VALUE = "value"
"""Of a phrase that is worked out, or of a chain's attribute."""
CONFIRMATIONS = CONFIRMED, SUSPECTED = "confirmed", "suspected"
ROUNDED = 0.1
"""How far a round count may be from the exact one."""
EVENT_FIELDS = (
    "confirmation",
    "state",
    "country",
    "date",
    "counts",
    "news",
    "day",
    "code",
    "latitude",
    "longitude",
    "reports",
)
"""What an event has besides its roles, in a record or in a graph."""

_NAME = r"^[a-z][a-z0-9]*(-[a-z0-9]+)*\Z"
_FILE = r"^[^\x00-\x1f]+\Z"
_CODE = r"^[a-z]{2,3}(-[A-Za-z0-9]{2,8})?\Z"
_IRI = r"^https?://[A-Za-z0-9.-]+(:[0-9]+)?(/[A-Za-z0-9_.~:/-]*)?\Z"
_TERM = r"^schema:[A-Za-z]+\Z"
_COLUMN = r" *[1-9][0-9]{0,3}(\.\.([1-9][0-9]{0,3}|\*))? *"
COLUMNS = rf"^{_COLUMN}(,{_COLUMN})*\Z"
IN_WORDS = {
    COLUMNS: 'numbers and ranges of columns, such as "4,6..*"',
    _NAME: "a name in small letters a-z, digits and hyphens",
    _FILE: 'the path of a file, with "/" between folders',
    _TERM: 'a term of schema.org, such as "schema:name"',
    _CODE: 'a language code, such as "en"',
    _IRI: 'an IRI without "#", such as "https://example.org/terms"',
}

# These names end up in IRIs, SPARQL variables and command options.
Name = Annotated[str, msgspec.Meta(pattern=_NAME)]
File = Annotated[str, msgspec.Meta(pattern=_FILE)]
Files = File | tuple[File, ...]
Term = Annotated[str, msgspec.Meta(pattern=_TERM)]
Words = Annotated[int, msgspec.Meta(ge=0)]
Unit = Literal["sentence", "paragraph", "document"]


class Table(msgspec.Struct, frozen=True, forbid_unknown_fields=True, rename="kebab"):
    pass


class LanguageSettings(Table, frozen=True):
    """See `Language`. Each list of words is one string, with spaces between them."""

    code: Annotated[str, msgspec.Meta(pattern=_CODE)] = "en"
    endings: tuple[tuple[str, str], ...] = ()
    invariable: str = ""
    accented: str = ""
    ordinary: str = ""
    linking: str = ""
    abbreviations: str = ""
    conjunctions: str = ""
    repairs: tuple[tuple[Annotated[str, msgspec.Meta(min_length=1)], str], ...] = ()
    run_on: bool = False
    garbled: Annotated[str, msgspec.Meta(pattern=r"^\w?\Z")] = ""


class ColumnSettings(Table, frozen=True):
    """See `Columns`."""

    label: Annotated[int, msgspec.Meta(ge=1)]
    names: Annotated[str, msgspec.Meta(pattern=COLUMNS)]
    marked: bool = False


class EntityType(Table, frozen=True):
    """Found by the names in dictionary files, by a pattern, in a gazetteer or by a labeller."""

    dictionary: Files = ()
    pattern: str | None = None
    gazetteer: Files = ()
    countries: Name | None = None
    """The dictionary of countries, for a gazetteer of the world. Only the gazetteer finds them."""
    labeller: File | None = None
    label: str | None = None
    """The file that kgx learn wrote, and which of its types this is."""
    found: Literal["persons", "names"] | None = None
    """What `[chains]` finds of it: the mentions of persons, or the other capitalised names."""
    reads: Literal["date", "number"] | None = None
    """What the phrases of a pattern are worked out as."""
    proper: bool = False
    acronyms: bool = False
    """Whether a name listed in capitals needs its first, and a text may define more of them."""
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


class HeaderSettings(Table, frozen=True):
    """The patterns that find the header's fields."""

    date: str | None = None
    issue: str | None = None
    regions: str | None = None
    regions_merged: datetime.date | None = None
    """The day on which the groups of the regions' dictionary replaced their members."""


class StructureSettings(Table, frozen=True):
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
    naming_cues: str | None = None
    """The pattern of the words that give a name its synonym or its cause, for suggestions."""


class Attribute(Table, frozen=True):
    """A value that a pattern gives. Of several, the one listed first wins."""

    pattern: str
    values: Annotated[tuple[Name, ...], msgspec.Meta(min_length=1)]


class RelationType(Table, frozen=True):
    roles: dict[Name, Name]
    """The type of each role. A document has one relation for each distinct set of fillers."""
    method: Literal[
        "structure", "unit", "window", "marker", "model", "event", "chain", "attribute"
    ] = "structure"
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
    linked: Name | None = None
    """For the methods "event" and "chain": the class of what several documents speak of."""
    values: Name | None = None
    """For the method "attribute": the type of its values. With none, it is the chain's gender."""
    exclusive: bool = False
    """Whether two chains with different values are two persons."""
    term: Term | None = None
    """The property that says it of the person."""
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


class EventSettings(Table, frozen=True):
    """What the method "event" reads."""

    cues: str
    place: Name
    time: Name
    count: Name
    """The types of an event's places, dates and numbers."""
    states: dict[Status, Name]
    """What to call a place where the event is, may come, and is over."""
    counts: tuple[Name, ...]
    size: Name
    """Which of the `counts` is the size of the population, and so stays the same."""
    before_count: str
    after_count: str
    """The patterns that tell which of the `counts` a number is."""
    days_apart: Words = 14
    """The most between two reports of one event."""


class ChainSettings(Table, frozen=True):
    """How persons are found, and what a graph calls them."""

    type: Name
    cues: str
    barriers: str | None = None
    """The pattern of the words after which a value is not the person's."""
    given_names: Files = ()
    common_words: Files = ()
    stop_words: str = ""
    titles: Name | None = None
    """The type of the names that may stand before a person's."""
    persons: File | None = None
    attributes: File | None = None
    identity: File | None = None
    """The files that kgx learn wrote."""
    class_: Term = msgspec.field(default="schema:Person", name="class")
    name: Term = "schema:name"


class Settings(Table, frozen=True):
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
    relevance: File | None = None
    """A classifier that kgx learn wrote. A document that it rejects has no relation."""
    language: LanguageSettings = LanguageSettings()
    header: HeaderSettings = HeaderSettings()
    structure: StructureSettings = StructureSettings()
    attributes: dict[Name, Attribute] = {}
    events: EventSettings | None = None
    chains: ChainSettings | None = None
    relations: dict[Name, RelationType] = {}

    @property
    def scales(self) -> dict[str, tuple[str, ...]]:
        """The values of each attribute."""
        scales = {"status": STATUSES} | {name: a.values for name, a in self.attributes.items()}
        if self.events:
            scales |= {"confirmation": CONFIRMATIONS, "state": tuple(self.events.states.values())}
        return scales

    @property
    def countries(self) -> str | None:
        """The type of the countries that events are in."""
        return self.types[self.events.place].countries if self.events else None
