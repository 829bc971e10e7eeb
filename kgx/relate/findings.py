"""Gather what the passages say about each pair into one relation. Every method ends here."""

from bisect import bisect_left
from collections.abc import Mapping
from typing import Final, final

from kgx.lexicon.automaton import Match
from kgx.lexicon.shapes import BULLET
from kgx.lexicon.tokens import Tokens
from kgx.model import Attributes, Evidence, Mention, Relation
from kgx.model.mention import BY_POSITION
from kgx.profile import Profile, RelationType
from kgx.relate.status import STATUS, Clause, Verdict

_LONGEST_QUOTE: Final = 90
"""In tokens. Tables and text without punctuation make endless sentences."""
_SCALE: Final = 16
"""In tokens."""

Pair = tuple[str, str, str]
"""A relation's type, and the labels of its two roles."""


@final
class Finding:
    """One clause's word on one pair."""

    def __init__(
        self,
        subject: Mention,
        object: Mention,
        rule: str,
        headed: tuple[bool, bool],
        sentence: int,
        clause: Clause,
        details: list[Mention],
    ) -> None:
        self.subject, self.object, self.rule = subject, object, rule
        self.headed = headed
        """Whether a heading names the subject, and the object."""
        self.sentence, self.clause, self.details = sentence, clause, details


Findings = dict[Pair, list[Finding]]


def best_verdict(group: list[Finding]) -> Verdict:
    best = Verdict.NONE
    for finding in group:
        if finding.clause.verdict < best:
            best = finding.clause.verdict
    return best


def gather(
    findings: Findings,
    tokens: Tokens,
    types: Mapping[str, RelationType],
    grades: dict[str, "Grades"],
) -> list[Relation]:
    quotes, relations = _Quotes(tokens), []
    for (name, subject, other), group in findings.items():
        kind = types[name]
        subject_role, object_role = kind.roles
        roles = {
            subject_role: _in_order([_labelled(finding.subject, subject) for finding in group]),
            object_role: _in_order([_labelled(finding.object, other) for finding in group]),
        }
        if len(group) > 1:
            group = sorted(group, key=_verdict)
        verdict = group[0].clause.verdict
        attributes: Attributes = {"status": STATUS.get(verdict, kind.default_status)}
        support = [f for f in group if f.clause.verdict is verdict or f.details]
        # Where a thing was seen, a clause that denies it is about somewhere else.
        told = [f for f in support if verdict is Verdict.DENIED or not _denies(f)]
        for role, filler in kind.details.items():
            roles[role] = _in_order([m for f in told for m in f.details if m.type == filler])
        for attribute in kind.attributes:
            attributes[attribute], givers = grades[attribute].best(group)
            support += givers
        relations.append(Relation(name, roles, attributes, quotes.evidence(support)))
    return relations


def _verdict(finding: Finding) -> Verdict:
    return finding.clause.verdict


def _denies(finding: Finding) -> bool:
    return finding.clause.verdict is Verdict.DENIED


def _labelled(mention: Mention, label: str) -> Mention:
    return mention if mention.label == label else mention.standing_for(label)


def _in_order(mentions: list[Mention]) -> tuple[Mention, ...]:
    """Each mention once."""
    if len(mentions) > 1:
        mentions = list(set(mentions))
    return tuple(sorted(mentions, key=BY_POSITION) if len(mentions) > 1 else mentions)


@final
class Grades:
    """The values that a document gives to one attribute."""

    def __init__(self, name: str, tokens: Tokens, profile: Profile) -> None:
        attribute = profile.settings.attributes[name]
        matches = profile.lexicon.patterns[attribute.pattern].scan_sentences(tokens)
        matches = _without_scales(matches)
        self._starts = {v: [m.first for m in matches if m.value == v] for v in attribute.values}
        self.sentences = {tokens.sentence_of(match.first) for match in matches}

    def best(self, findings: list[Finding]) -> tuple[str | None, list[Finding]]:
        """The value that wins among some findings, and those that give it."""
        if graded := [finding for finding in findings if finding.sentence in self.sentences]:
            for value, starts in self._starts.items():
                if givers := [finding for finding in graded if _holds(finding.clause, starts)]:
                    return value, givers
        return None, []


def _holds(clause: Clause, starts: list[int]) -> bool:
    """Whether one of the sorted tokens lies in a clause, and not in its background."""
    stop = clause.facts_end if clause.verdict is Verdict.BACKGROUND else clause.stop
    index = bisect_left(starts, clause.first)
    return index < len(starts) and starts[index] < stop


def _without_scales(matches: list[Match]) -> list[Match]:
    """Three different values in quick succession are the key to a scale, and assess nothing."""
    keys: set[int] = set()
    for index in range(len(matches) - 2):
        first, middle, last = matches[index : index + 3]
        if last.first - first.first <= _SCALE and len({first.value, middle.value, last.value}) == 3:
            keys.update(range(index, index + 3))
    return [match for index, match in enumerate(matches) if index not in keys]


@final
class _Quotes:
    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens
        self._made: dict[tuple[int, int, str], Evidence] = {}

    def evidence(self, findings: list[Finding]) -> tuple[Evidence, ...]:
        """One piece a sentence."""
        pieces: dict[int, Evidence] = {}
        for finding in findings:
            if finding.sentence not in pieces:
                key = finding.sentence, finding.clause.first, finding.rule
                if (piece := self._made.get(key)) is None:
                    piece = self._made[key] = self._quote(finding)
                pieces[finding.sentence] = piece
        return tuple(pieces.values())

    def _quote(self, finding: Finding) -> Evidence:
        cue = finding.clause.cue
        centre = cue.first if cue else max(finding.object.first, finding.clause.first)
        return passage(self._tokens, finding.sentence, centre, finding.rule, cue)


def passage(tokens: Tokens, sentence: int, centre: int, rule: str, cue: Match | None) -> Evidence:
    """A sentence, or the part of a long one around a token."""
    first, stop = tokens.sentences[sentence], tokens.sentences[sentence + 1]
    if stop - first > _LONGEST_QUOTE:
        first = max(first, min(centre - _LONGEST_QUOTE // 2, stop - _LONGEST_QUOTE))
        stop = first + _LONGEST_QUOTE
    while tokens.shapes[first] == BULLET and first + 1 < stop:
        first += 1
    start, end = tokens.span(first, stop)
    words = tokens.quote(cue.first, cue.stop) if cue else ""
    return Evidence(tokens.readable(start, end), start, end, rule, words)
