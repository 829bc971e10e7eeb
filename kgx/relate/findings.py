"""Gather what the passages say about each pair into one relation. Every method ends here."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from kgx.lexicon.tokens import Tokens
from kgx.model import STATUSES, Evidence, Mention, Relation, Status
from kgx.profile import Profile, RelationType
from kgx.relate.status import Clause

_LONGEST_QUOTE = 90
"""In tokens. Tables and text without punctuation make endless sentences."""


class Finding(NamedTuple):
    """One clause's word on one pair."""

    type: str
    subject: Mention
    object: Mention
    sentence: int
    clause: Clause
    status: Status
    rule: str
    details: Sequence[Mention] = ()


def gather(
    findings: Iterable[Finding], tokens: Tokens, types: Mapping[str, RelationType], profile: Profile
) -> Iterator[Relation]:
    pairs = defaultdict(list)
    for finding in findings:
        pairs[finding.type, finding.subject.label, finding.object.label].append(finding)
    for (name, *_), group in pairs.items():
        kind = types[name]
        subject_role, object_role = kind.roles
        roles = {
            subject_role: _in_order(finding.subject for finding in group),
            object_role: _in_order(finding.object for finding in group),
        }
        for role, filler in kind.details.items():
            roles[role] = _in_order(m for f in group for m in f.details if m.type == filler)
        group.sort(key=_weight)
        attributes: dict[str, str | None] = {"status": group[0].status}
        for attribute in kind.attributes:
            attributes[attribute] = _grade(attribute, group, tokens, profile)
        evidence: dict[int, Evidence] = {}
        for finding in group:
            if finding.sentence not in evidence:
                evidence[finding.sentence] = _evidence(finding, tokens)
        yield Relation(name, roles, attributes, tuple(evidence.values()))


def _in_order(mentions: Iterable[Mention]) -> tuple[Mention, ...]:
    return tuple(sorted(set(mentions), key=lambda mention: (mention.first, mention.stop)))


def _weight(finding: Finding) -> tuple[int, bool]:
    """The passage that decides comes first: by status, then a sighting before a mere sign."""
    cue = finding.clause.cue
    return STATUSES.index(finding.status), not cue or cue.value == "sign"


def _grade(name: str, group: Iterable[Finding], tokens: Tokens, profile: Profile) -> str | None:
    attribute = profile.settings.attributes[name]
    scan = profile.lexicon.patterns[attribute.pattern].scan
    found: set[str | None] = set()
    for finding in group:
        clause = finding.clause
        stop = clause.stop if clause.factual or not clause.cue else clause.cue.first
        found.update(match.value for match in scan(tokens.symbols, clause.first, stop))
    return next((value for value in attribute.values if value in found), None)


def _evidence(finding: Finding, tokens: Tokens) -> Evidence:
    first, stop = tokens.sentences[finding.sentence : finding.sentence + 2]
    cue = finding.clause.cue
    if stop - first > _LONGEST_QUOTE:
        centre = cue.first if cue else max(finding.object.first, finding.clause.first)
        first = max(first, min(centre - _LONGEST_QUOTE // 2, stop - _LONGEST_QUOTE))
        stop = first + _LONGEST_QUOTE
    words = tokens.quote(cue.first, cue.stop) if cue else ""
    return Evidence(tokens.quote(first, stop), *tokens.span(first, stop), finding.rule, words)
