"""One document's extraction, with the steps that led to it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from kgx.batch.reading import documents
from kgx.errors import InputError, UsageError, unknown
from kgx.model import Document, Mention, Relation, Section, one_a_label
from kgx.pipeline import conclude, outline_of
from kgx.profile import DEFAULT_PROFILE, AnyProfile, Profile, as_profile
from kgx.review.drops import Drop, find_drops
from kgx.structure import Outline


class Branch(NamedTuple):
    """A section of the tree. `start` is a character offset."""

    depth: int
    title: str
    start: int


@dataclass(frozen=True)
class Explanation:
    profile: Profile
    outline: Outline
    relations: tuple[Relation, ...]
    drops: tuple[Drop, ...]

    @property
    def document(self) -> Document:
        return self.outline.tokens.document

    def header(self) -> dict[str, str]:
        """The header's fields in words. One that was not found is empty."""
        header = self.outline.header
        return {
            "date": header.date or "",
            "regions": _labels(header.regions),
            "issue": header.issue or "",
            "title names": _labels(self.outline.title),
        }

    def tree(self) -> Iterator[Branch]:
        """The sections in reading order."""
        return self._branches(self.outline.sections, 0)

    def _branches(self, sections: Iterable[Section], depth: int) -> Iterator[Branch]:
        tokens = self.outline.tokens
        for section in sections:
            if section.names or not depth:
                first = tokens.sentences[section.first]
                start, _ = tokens.span(first, first + 1)
                yield Branch(depth, _labels(section.names) or "(no heading)", start)
            yield from self._branches(section.children, depth + 1)

    def title(self, relation: Relation) -> str:
        """The concepts that a relation ties together."""
        roles = self.profile.settings.relations[relation.type].roles
        return " / ".join(_labels(relation.roles[role]) for role in roles)

    def particulars(self, relation: Relation) -> dict[str, str]:
        """A relation's attributes and further roles, in words."""
        main = self.profile.settings.relations[relation.type].roles
        values = {name: str(value) for name, value in relation.flat.items() if value is not None}
        return values | {
            role: "; ".join(map(describe, one_a_label(mentions)))
            for role, mentions in relation.roles.items()
            if mentions and role not in main
        }


def explain(
    source: str | Path | Document,
    *,
    profile: AnyProfile = DEFAULT_PROFILE,
    id: str | None = None,
) -> Explanation:
    """Extract a document and keep the reasons. `id` picks one from a file that holds several."""
    profile = as_profile(profile)
    document = source if isinstance(source, Document) else _chosen(Path(source), id, profile)
    outline = outline_of(document, profile)
    relations = conclude(outline, profile).relations
    drops = tuple(find_drops(outline, relations, profile))
    return Explanation(profile, outline, relations, drops)


def describe(mention: Mention) -> str:
    """A mention's label, with the values that tell a reader something."""
    shown = ((name, value) for name, value in mention.values if "://" not in str(value))
    values = ", ".join(name if value is True else f"{name} {value}" for name, value in shown)
    return f"{mention.label} ({values})" if values else mention.label


def _labels(mentions: Iterable[Mention]) -> str:
    return ", ".join(mention.label for mention in one_a_label(mentions))


def _chosen(path: Path, name: str | None, profile: Profile) -> Document:
    names: list[str] = []
    found = list(documents([path], profile))
    for document in found:
        if isinstance(document, Document):
            if document.id == name or (name is None and len(found) == 1):
                return document
            names.append(document.id)
    if fault := next((fault for fault in found if isinstance(fault, InputError)), None):
        raise fault
    if name is None:
        raise UsageError(f'{path} holds {len(names)} documents; choose one, as --id "{names[0]}"')
    raise UsageError(f"{path}: {unknown('id', name, names)}")
