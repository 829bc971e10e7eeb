"""Extractions in x.ent's format: `document:tag:$:name:name:` and `document:p:b:$$:name:name:1`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from kgx.model import Extraction, Mention, Relation, one_a_label
from kgx.profile import Profile
from kgx.profile.tags import known_tags

_Labels = dict[tuple[str, int], str]
"""The label of each mention, by its type and first token."""


class Xent:
    def __init__(self, profile: Profile, base: str) -> None:
        self._settings = settings = profile.settings
        self._tags = {name: tag for tag, name in known_tags().tags.items()}
        self._tags |= {name: kind.tag for name, kind in settings.types.items() if kind.tag}

    def join(self, parts: Iterable[bytes]) -> Iterable[bytes]:
        return parts

    def __call__(self, extraction: Extraction) -> bytes:
        lines = [*self._entities(extraction)]
        written = {(m.type, m.first): m.label for m in extraction.mentions}
        lines += [line for r in extraction.relations for line in self._relation(r, written)]
        rows = ([extraction.document.id, *line] for line in dict.fromkeys(lines))
        return "".join(":".join(map(_cell, row)) + "\n" for row in rows).encode(errors="replace")

    def _tag(self, name: str) -> str:
        return self._tags.get(name, name)

    def _entities(self, extraction: Extraction) -> Iterator[tuple[str, ...]]:
        """The header's regions stand in for all those that the text names."""
        date, regions, issue = extraction.header
        if date:
            yield self._tag("date"), "$", ".".join(reversed(date.split("-"))), ""
        if issue:
            yield self._tag("issue"), "$", issue, ""
        covered = {region.type for region in regions}
        labels: dict[str, dict[str, None]] = defaultdict(dict)
        for mention in (*regions, *(m for m in extraction.mentions if m.type not in covered)):
            labels[mention.type][mention.label] = None
        for name, found in labels.items():
            yield self._tag(name), "$", *list(found)[: self._settings.types[name].listed], ""

    def _relation(self, relation: Relation, written: _Labels) -> Iterator[tuple[str, ...]]:
        """The relation, then once more with each of its details. It ends in 0 if it is denied."""
        kind = self._settings.relations[relation.type]
        main = [_as_listed(relation.roles[role], written) for role in kind.roles]
        details = [m for role in kind.details for m in one_a_label(relation.roles[role])]
        holds = "0" if relation.attributes.get("status") == "absent" else "1"
        for row in (main, *([*main, detail] for detail in details)):
            yield *(self._tag(m.type) for m in row), "$$", *(m.label for m in row), holds


def _as_listed(fillers: Sequence[Mention], written: _Labels) -> Mention:
    """As in x.ent, a relation uses listed names: a general one stays general if none is precise."""
    labels = [written.get((m.type, m.first), m.label) for m in fillers]
    return fillers[0] if fillers[0].label in labels else fillers[0].standing_for(labels[0])


def _cell(text: str) -> str:
    """The format has no way to quote a colon or a line end."""
    return " ".join(text.replace(":", " ").split())
