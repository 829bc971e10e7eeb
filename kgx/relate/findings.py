"""Gather what the passages say about each pair into one relation. Every method ends here."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import attrgetter

from msgspec import Struct

from kgx.lexicon.automaton import Match
from kgx.lexicon.tokens import BULLET, Tokens
from kgx.model import Evidence, Mention, Relation, Value
from kgx.profile import Profile, RelationType
from kgx.relate.status import STATUS, Clause, Verdict

_LONGEST_QUOTE = 90
"""In tokens. Tables and text without punctuation make endless sentences."""
_SCALE = 16
"""In tokens."""
_FIRST = attrgetter("first")
_VERDICT = attrgetter("clause.verdict")

Pair = tuple[str, str, str]
"""A relation's type, and the labels of its two roles."""


class Finding(Struct, gc=False):
    """One clause's word on one pair."""

    subject: Mention
    object: Mention
    rule: str
    headed: tuple[bool, bool]
    """Whether a heading names the subject, and the object."""
    sentence: int
    clause: Clause
    details: Sequence[Mention]


def gather(
    findings: Mapping[Pair, Sequence[Finding]],
    tokens: Tokens,
    types: Mapping[str, RelationType],
    grades: Mapping[str, "Grades"],
) -> Iterator[Relation]:
    quotes = _Quotes(tokens)
    for (name, subject, other), group in findings.items():
        kind = types[name]
        subject_role, object_role = kind.roles
        roles = {
            subject_role: _labelled({finding.subject for finding in group}, subject),
            object_role: _labelled({finding.object for finding in group}, other),
        }
        group = sorted(group, key=_VERDICT)
        verdict = group[0].clause.verdict
        attributes: dict[str, Value | None] = {"status": STATUS.get(verdict, kind.default_status)}
        support = [f for f in group if f.clause.verdict == verdict or f.details]
        # Where a thing was seen, a clause that denies it is about somewhere else.
        elsewhere = None if verdict is Verdict.DENIED else Verdict.DENIED
        told = [f for f in support if f.details and f.clause.verdict is not elsewhere]
        for role, filler in kind.details.items():
            details = {m for finding in told for m in finding.details if m.type == filler}
            roles[role] = tuple(sorted(details, key=_FIRST))
        for attribute in kind.attributes:
            attributes[attribute], givers = grades[attribute].best(group)
            support += givers
        yield Relation(name, roles, attributes, quotes.evidence(support))


def _labelled(mentions: Iterable[Mention], label: str) -> tuple[Mention, ...]:
    relabelled = {m if m.label == label else m.standing_for(label) for m in mentions}
    return tuple(sorted(relabelled, key=_FIRST))


class Grades:
    """The values that a document gives to one attribute."""

    def __init__(self, name: str, tokens: Tokens, profile: Profile) -> None:
        attribute = profile.settings.attributes[name]
        pattern = profile.lexicon.patterns[attribute.pattern]
        self._values = attribute.values
        self._matches = _without_scales(pattern.scan(tokens, 0, tokens.count, tokens.sentences))
        self._starts = [match.first for match in self._matches]
        self.sentences = set(map(tokens.sentence_of, self._starts))

    def best(self, findings: Iterable[Finding]) -> tuple[str | None, list[Finding]]:
        """The value that wins among some findings, and those that give it."""
        givers: dict[str | None, list[Finding]] = {}
        for finding in findings:
            if finding.sentence in self.sentences:
                clause = finding.clause
                stop = clause.facts_end if clause.verdict is Verdict.BACKGROUND else clause.stop
                low, high = (bisect_left(self._starts, at) for at in (clause.first, stop))
                for match in self._matches[low:high]:
                    givers.setdefault(match.value, []).append(finding)
        return next(
            ((value, givers[value]) for value in self._values if value in givers), (None, [])
        )


def _without_scales(matches: list[Match]) -> list[Match]:
    """Three different values in quick succession are the key to a scale, and assess nothing."""
    keys: set[int] = set()
    for index, (first, middle, last) in enumerate(
        zip(matches, matches[1:], matches[2:], strict=False)
    ):
        if last.first - first.first <= _SCALE and len({first.value, middle.value, last.value}) == 3:
            keys.update(range(index, index + 3))
    return [match for index, match in enumerate(matches) if index not in keys]


class _Quotes:
    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens
        self._made: dict[tuple[int, int, str], Evidence] = {}

    def evidence(self, findings: Iterable[Finding]) -> tuple[Evidence, ...]:
        """One piece a sentence."""
        pieces: dict[int, Evidence] = {}
        for finding in findings:
            if finding.sentence not in pieces:
                key = finding.sentence, finding.clause.first, finding.rule
                if key not in self._made:
                    self._made[key] = self._quote(finding)
                pieces[finding.sentence] = self._made[key]
        return tuple(pieces.values())

    def _quote(self, finding: Finding) -> Evidence:
        tokens, cue = self._tokens, finding.clause.cue
        first, stop = tokens.sentences[finding.sentence], tokens.sentences[finding.sentence + 1]
        if stop - first > _LONGEST_QUOTE:
            centre = cue.first if cue else max(finding.object.first, finding.clause.first)
            first = max(first, min(centre - _LONGEST_QUOTE // 2, stop - _LONGEST_QUOTE))
            stop = first + _LONGEST_QUOTE
        while tokens.shapes[first] == BULLET and first + 1 < stop:
            first += 1
        start, end = tokens.span(first, stop)
        words = tokens.quote(cue.first, cue.stop) if cue else ""
        return Evidence(tokens.readable(start, end), start, end, finding.rule, words)
