"""Load a profile's dictionaries and grammars."""

from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import msgspec

from kgx.errors import InputError, ProfileError, unknown
from kgx.learn.linear import Attributes, Identity, Persons
from kgx.lexicon.columns import Columns
from kgx.lexicon.dictionary import Dictionary
from kgx.lexicon.grammar import Grammar, read_grammar
from kgx.lexicon.language import Language, lower, unaccented
from kgx.lexicon.lexicon import Lexicon
from kgx.lexicon.rows import Row, read_rows
from kgx.lexicon.world import World
from kgx.model import Concept
from kgx.profile.amend import respelled, without
from kgx.profile.avoid import AvoidingOpenings, read_avoided
from kgx.profile.borrow import borrowed_usual
from kgx.profile.codes import Codes
from kgx.profile.manifest import SHIPPED, Manifest
from kgx.profile.mappings import read_mappings, settled
from kgx.profile.settings import ChainSettings, Files
from kgx.profile.usual import UsualSubjects
from kgx.read.text import read_text

if TYPE_CHECKING:
    from kgx.learn.names import Labeller
    from kgx.learn.relevance import Relevance
    from kgx.lexicon.gazetteer import Gazetteer
    from kgx.profile.learned import Learned

T = TypeVar("T")

DATE_PARTS = ("year", "month", "day")
HEADER_VALUES = ("sure", "likely", "ignore")
OPENINGS = (
    *("title", "general", "heading", "subheading", "background", "note"),
    *("skip-sentence", "skip-paragraph", "skip-section", "skip-rest"),
)
SUBJECT_CUES = ("stated", "ignore")
STATUS_CUES = (
    *("seen", "state", "it", "sign", "extent", "absent", "negation", "hypothesis", "warning"),
    *("background", "year", "past", "other", "aside", "pause", "break", "ignore"),
)
NAMING_CUES = ("synonym", "caused-by", "causes", "ignore")
WORLD_CUES = ("area", "district", "town", "part", "speaker", "ignore")
EVENT_CUES = (
    *(
        "named",
        "found",
        "reported",
        "confirmed",
        "suspected",
        "notified",
        "said",
        "fresh",
        "update",
        "it",
        "there",
    ),
    *("negation", "denied", "hypothesis", "background", "past", "total", "other", "victims"),
    *("threatened", "ended", "elsewhere", "break", "comment", "resume", "ignore"),
)
NUMBER_WORD = "number-word"
"""The pattern that gives the value of each word of a number."""


def _gazetteer(kind: str, paths: list[Path], language: Language) -> "Gazetteer":
    from kgx.lexicon.gazetteer import Gazetteer

    return Gazetteer(kind, paths, language)


def _learned(name: str, manifest: Manifest, file: str) -> "Learned":
    from kgx.profile.learned import Learned

    return Learned(name, manifest.settings, manifest.paths(file)[0])


def _labeller(name: str, manifest: Manifest, file: str) -> tuple["Labeller", str]:
    """The model, and which of its types the profile's type is."""
    from kgx.learn.names import Labeller

    labeller = Labeller.load(manifest.paths(file)[0])
    types, label = (
        {t.lower(): t for t in labeller.types},
        manifest.settings.types[name].label or name,
    )
    if label.lower() not in types:
        cause = f'types.{name}: {unknown("label", label, labeller.types)} (set "label")'
        raise manifest.fault(cause)
    return labeller, types[label.lower()]


def _relevance(path: Path) -> "Relevance":
    from kgx.learn.relevance import Relevance

    return Relevance.load(path)


class Profile:
    """A profile ready for use. Loading it reports all its faults at once."""

    def __init__(self, manifest: Manifest) -> None:
        self.manifest, self.settings = manifest, manifest.settings
        self._faults: list[InputError] = []
        types, structure = self.settings.types, self.settings.structure
        spellings = self._rows(self.settings.spellings)
        self.dictionaries = {
            name: respelled(self._dictionary(name), spellings, manifest.language)
            for name, kind in types.items()
            if kind.dictionary
        }
        grammars = manifest.paths(self.settings.grammars)
        lender = Manifest.find(SHIPPED + name) if (name := self.settings.borrows) else None
        listed = [n for n, kind in (lender or manifest).settings.types.items() if kind.dictionary]
        grammar = self._checked(read_grammar, grammars, listed)
        avoided = read_avoided(self._rows(structure.avoid), self._faults)
        if grammar is not None:
            self._faults += self._pattern_faults(grammar)
        usual, ignored = self._rows(structure.usual), self._rows(self.settings.ignore)
        subjects = self.dictionaries.get(structure.subjects or "", Dictionary("", ()))
        self.codes = {
            (relation, name): Codes(subjects, self._rows(files), manifest.language, self._faults)
            for relation, kind in self.settings.relations.items()
            for name, files in kind.codes.items()
        }
        gazetteers = (
            self._checked(_gazetteer, name, paths, manifest.language)
            for name, kind in types.items()
            if (paths := manifest.paths(kind.gazetteer)) and not kind.countries
        )
        self.gazetteers = list(filter(None, gazetteers))
        worlds = {
            name: self._checked(World, manifest.paths(kind.gazetteer), self.dictionaries[countries])
            for name, kind in types.items()
            if (countries := kind.countries)
        }
        self.worlds = {name: world for name, world in worlds.items() if world}
        models = {
            name: self._checked(_learned, name, manifest, kind.model)
            for name, kind in self.settings.relations.items()
            if kind.model
        }
        self.models = {name: model for name, model in models.items() if model}
        self.labellers = {
            name: labeller
            for name, kind in types.items()
            if kind.labeller
            and (labeller := self._checked(_labeller, name, manifest, kind.labeller))
        }
        files = manifest.paths(self.settings.relevance or ())
        self.relevance = self._checked(_relevance, files[0]) if files else None
        self._load_chains()
        sets = (read_mappings(p, self._faults) for p in manifest.paths(self.settings.mappings))
        self.mappings = list(settled([m for s in sets for m in s.mappings], self.dictionaries))
        if self._faults:
            raise ProfileError(self._faults)
        if lender:
            usual += borrowed_usual(lender, manifest, self.dictionaries)
        self.usual = UsualSubjects(
            subjects,
            [self.dictionaries[name] for name in structure.topics],
            usual,
            manifest.language,
        )
        self.fingerprint = self._fingerprint(usual)
        """Changes when any of the profile's files does."""
        self.grammar: Grammar = grammar or {}
        located = {kind.countries for kind in types.values()}
        self.lexicon = Lexicon(
            manifest.language,
            {name: d for name, d in self.dictionaries.items() if name not in located},
            self.grammar,
            patterns=[pattern for pattern, _ in self._patterns()],
            phrases={name: kind.pattern for name, kind in types.items() if kind.pattern},
            values={name: kind.values for name, kind in types.items()},
            proper=[name for name, kind in types.items() if kind.proper],
            acronyms=[name for name, kind in types.items() if kind.acronyms],
            ignored=[phrase for row in ignored for phrase in row.cells],
        )
        if avoided and (name := structure.openings):
            patterns = self.lexicon.patterns
            patterns[name] = AvoidingOpenings(patterns[name].network, avoided)

    @classmethod
    def load(cls, profile: str | Path) -> "Profile":
        """Take the name of a shipped profile, or the path of a profile's folder or file."""
        return cls(Manifest.find(profile))

    @cached_property
    def by_slug(self) -> dict[tuple[str, str], Concept]:
        """Every concept, by its type and slug."""
        concepts = (c for d in self.dictionaries.values() for c in d.concepts.values())
        return {(concept.type, concept.slug): concept for concept in concepts}

    def __reduce__(self) -> tuple[Callable[[str], "Profile"], tuple[str]]:
        """Another process loads the profile for itself."""
        return Profile.load, (self.manifest.reference,)

    def _load_chains(self) -> None:
        chains = self.settings.chains or ChainSettings("", "")
        self.given_names = self._words(chains.given_names)
        self.common_words = self._words(chains.common_words)
        self.persons = self._model(Persons.load, chains.persons)
        self.attributes = self._model(Attributes.load, chains.attributes)
        self.identity = self._model(Identity.load, chains.identity)

    def _model(self, load: Callable[[Path], T], file: str | None) -> T | None:
        return next((self._checked(load, path) for path in self.manifest.paths(file or ())), None)

    def _words(self, files: Files) -> frozenset[str]:
        texts = (self._checked(read_text, path) or "" for path in self.manifest.paths(files))
        lines = (line for text in texts for line in unaccented(lower(text)).split("\n"))
        return frozenset(line.strip() for line in lines if not line.startswith("#"))

    def _rows(self, files: Files) -> list[Row]:
        return [row for path in self.manifest.paths(files) for row in read_rows(path, self._faults)]

    def _dictionary(self, name: str) -> Dictionary:
        kind, language = self.settings.types[name], self.manifest.language
        read = Columns(*msgspec.structs.astuple(kind.columns)).read if kind.columns else read_rows
        paths = self.manifest.paths(kind.dictionary)
        found = self._checked(Dictionary.from_files, name, paths, language, read)
        return without(found or Dictionary(name, ()), self._rows(kind.exclude), language)

    def _fingerprint(self, usual: list[Row]) -> str:
        settings = self.settings
        lists = [kind.dictionary or kind.gazetteer for kind in settings.types.values()]
        lists += [files for kind in settings.relations.values() for files in kind.codes.values()]
        lists += [settings.grammars, settings.ignore, settings.spellings, settings.structure.avoid]
        lists += [*(kind.exclude for kind in settings.types.values()), settings.mappings]
        lists += [kind.model for kind in settings.relations.values() if kind.model]
        lists += [kind.labeller or () for kind in settings.types.values()]
        lists += [settings.relevance or ()]
        if chains := settings.chains:
            lists += [chains.given_names, chains.common_words]
            lists += filter(None, (chains.persons, chains.attributes, chains.identity))
        paths = [self.manifest.path, *(p for files in lists for p in self.manifest.paths(files))]
        derived = repr((settings.language, [row.cells for row in usual]))
        return sha256("\0".join([*map(read_text, paths), derived]).encode()).hexdigest()[:16]

    def _checked(self, load: Callable[..., T], *arguments: object) -> T | None:
        try:
            return load(*arguments)
        except ProfileError as error:
            self._faults += error.faults
        except InputError as fault:
            self._faults.append(fault)
        return None

    def _patterns(self) -> list[tuple[str, Collection[str] | None]]:
        """The patterns that the settings name, each with the values that it may give."""
        settings = self.settings
        header, structure, kinds = settings.header, settings.structure, settings.types.values()
        patterns = [
            *((kind.pattern, None) for kind in settings.types.values()),
            *((name, HEADER_VALUES) for name in (header.date, header.issue, header.regions)),
            (structure.openings, OPENINGS),
            (structure.subject_cues, SUBJECT_CUES),
            (structure.status_cues, STATUS_CUES),
            (structure.place_cues, WORLD_CUES if any(k.countries for k in kinds) else None),
            (structure.naming_cues, NAMING_CUES),
            *((NUMBER_WORD, None) for kind in kinds if kind.reads == "number"),
            *((a.pattern, (*a.values, "ignore")) for a in settings.attributes.values()),
            *((p, None) for r in settings.relations.values() for p in (r.markers, r.outside)),
        ]
        if chains := settings.chains:
            patterns += [(chains.cues, None), (chains.barriers, None)]
        if events := settings.events:
            counts = (*events.counts, "ignore")
            patterns += [(events.before_count, counts), (events.after_count, counts)]
            patterns.append((events.cues, EVENT_CUES))
        return [(name, values) for name, values in patterns if name]

    def _pattern_faults(self, grammar: Grammar) -> Iterator[InputError]:
        for name, values in self._patterns():
            if name not in grammar:
                yield self.manifest.fault(unknown("pattern", name, grammar))
            for rule in grammar.get(name, ()):
                if values and rule.value and rule.value not in values:
                    yield InputError(rule.path, unknown("value", rule.value, values), rule.line)
        if (dates := self.settings.header.date) in grammar:
            names = {name.partition("-")[0] for name in grammar}
            if missing := [part for part in DATE_PARTS if part not in names]:
                cause = f"header.date: <{dates}> needs patterns named {', '.join(missing)}"
                yield self.manifest.fault(cause)


AnyProfile = str | Path | Profile
"""A shipped profile's name, the path of a profile, or a loaded one."""


def as_profile(profile: AnyProfile) -> Profile:
    return profile if isinstance(profile, Profile) else Profile.load(profile)
