"""A relation's learned model, fitted to the types of its roles."""

from collections.abc import Sequence
from pathlib import Path

from kgx.errors import InputError, KgxError, unknown
from kgx.learn import parsing
from kgx.learn.model import Model, verdicts
from kgx.learn.ontology import key
from kgx.learn.rules.committee import Committee
from kgx.learn.rules.text import check_unparsed
from kgx.learn.sentences import Candidate, Sentence, Verdict
from kgx.model import Mention
from kgx.profile.settings import ANY_TOPIC, Settings


class Learned:
    def __init__(self, name: str, settings: Settings, path: Path) -> None:
        relation = settings.relations[name]
        parts = {p.target.name: p for p in Model.load(path).parts if p.target.arity == 2}
        wanted = relation.label or (min(parts) if len(parts) == 1 else name)
        if not (found := [part for own, part in parts.items() if key(own) == key(wanted)]):
            cause = unknown("relation", wanted, parts)
            raise InputError(path, f'{cause}; name one with "label" in relations.{name}')
        self.part, topics = found[0], settings.structure.topics
        self._roles = [topics if kind == ANY_TOPIC else (kind,) for kind in relation.roles.values()]
        codes = [c.partition("-")[0] for c in (self.part.reading.language, settings.language.code)]
        if len(set(codes)) > 1:
            raise InputError(path, f"it reads {codes[0]}; learn one with --language {codes[1]}")
        self.types = self._translated(settings, list(relation.roles), path)
        """The model's name for each type of the profile that it knows."""
        if (parser := self.part.reading.parser) != parsing.NO_PARSER:
            try:
                parsing.check(parser)
            except KgxError as error:
                raise InputError(path, str(error)) from None
        elif getattr(getattr(self.part, "machine", self.part), "has_graph", False):
            raise InputError(path, "it needs parses, and has no parser; learn it with --parser")
        elif isinstance(rules := getattr(self.part, "committee", self.part), Committee):
            check_unparsed([rules], path)

    def _translated(self, settings: Settings, names: list[str], path: Path) -> dict[str, str]:
        """By name. If the model joins only one pair of types, else by a role's name or place."""
        signatures, own = self.part.target.signatures, {t for role in self._roles for t in role}
        known = {key(kind): kind for signature in signatures for kind in signature}
        types = {name: known[key(name)] for name in settings.types if key(name) in known}
        if len(signatures) == 1:
            for name, role, kind in zip(names, self._roles, signatures[0], strict=True):
                types = dict.fromkeys(role, known.get(key(name), kind)) | types
        pairs = [(types.get(a), types.get(b)) for a in self._roles[0] for b in self._roles[1]]
        pairs += [] if self.part.target.directed else [pair[::-1] for pair in pairs]
        is_mixed = len(own) == 1 and len(known) > 1
        if set(signatures).isdisjoint(pairs) or (is_mixed and key(min(own)) not in known):
            joined = "; ".join(" with ".join(signature) for signature in signatures)
            raise InputError(path, f"it joins {joined}; give the roles those types, in that order")
        return types

    def fits(self, first: Mention, second: Mention) -> bool:
        first, second = self.in_roles(first, second)
        return first.type in self._roles[0] and second.type in self._roles[1]

    def in_roles(self, first: Mention, second: Mention) -> tuple[Mention, Mention]:
        """A pair with no direction goes by its types, and then by its labels."""
        if self.part.target.directed:
            return first, second
        one, other = sorted((first, second), key=lambda m: (m.type not in self._roles[0], m.label))
        return one, other

    def promising(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """Parse them, and leave out those that lack the words that rules need."""
        parsing.parse(sentences, self.part.reading.parser)
        return [
            s for s in sentences if not isinstance(self.part, Committee) or self.part.may_hold(s)
        ]

    def verdicts(self, candidates: Sequence[Candidate]) -> list[Verdict]:
        return verdicts(self.part, candidates)
