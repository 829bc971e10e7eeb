"""A dictionary on its way from one format to another, with every name as it was written."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count

from kgx.lexicon.dictionary import Name
from kgx.lexicon.language import Language


@dataclass
class Entry:
    label: str
    names: list[Name] = field(default_factory=list)
    """Its other names. In another language, the first is the preferred one."""
    children: list[str] = field(default_factory=list)
    """Keys of `Entries`."""

    def ranked(self, own: str) -> Iterator[tuple[Name, bool]]:
        """The label and the other names, each with whether its language prefers it."""
        tags = set()
        for name in dict.fromkeys([Name(self.label, own), *self.names]):
            yield name, name.tag not in tags
            tags.add(name.tag)


Entries = dict[str, Entry]
"""By what the source calls them: an IRI or a label."""


def labelled(
    iri: str, preferred: Iterable[Name], others: Iterable[Name], own: str, notes: list[str]
) -> Entry:
    """An entry from RDF's unordered names. One with no tag is taken to be in the `own` language."""

    def ordered(names: Iterable[Name]) -> list[Name]:
        return sorted(Name(text, tag.lower() or own) for text, tag in names if text.strip())

    def distance(name: Name) -> tuple[bool, ...]:
        return name.tag != own, name.tag.split("-")[0] != own.split("-")[0], name.tag != "en"

    names = list(dict.fromkeys([*ordered(preferred), *ordered(others)]))
    last_part = iri.rstrip("/#").replace("#", "/").rpartition("/")[2].replace("_", " ")
    label = min(names, key=distance, default=Name(last_part.strip() or iri, ""))
    if label.tag != own:
        notes.append(f'{iri} has no name in "{own}"; its label is "{label.text}"')
    return Entry(label.text, [name for name in names if name != (label.text, own)])


def tell_apart(entries: Entries, language: Language, notes: list[str]) -> None:
    """Number the labels that kgx would take for one entry."""
    written = {language.key(entry.label) for entry in entries.values()}
    seen = set()
    for source, entry in entries.items():
        if language.key(entry.label) in seen:
            numbered = (f"{entry.label} ({number})" for number in count(2))
            label = next(name for name in numbered if language.key(name) not in written)
            notes.append(f'"{entry.label}" labels several entries; {source} is now "{label}"')
            entry.label = label
            written.add(language.key(label))
        seen.add(language.key(entry.label))
