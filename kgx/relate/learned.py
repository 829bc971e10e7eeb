"""Relations that a learned model finds within a sentence."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from kgx.learn.sentences import Candidate, Entity, Sentence
from kgx.model import Mention, Relation
from kgx.profile import Profile, RelationType
from kgx.profile.settings import CONFIDENCE
from kgx.relate.clauses import Clauses
from kgx.relate.findings import Finding, Findings, Grades, gather
from kgx.structure import Outline

if TYPE_CHECKING:
    from kgx.profile.learned import Learned

_LONGEST = 120
"""In tokens. A longer sentence, which is mostly a table or a list, is read in pieces."""


def relate(
    outline: Outline, types: Mapping[str, RelationType], profile: Profile
) -> Iterator[Relation]:
    tokens, clauses = outline.tokens, Clauses(outline, profile)
    grades = {name: Grades(name, tokens, profile) for name in profile.settings.attributes}
    for name in types:
        learned, findings = profile.models[name], Findings()
        mentions = dict(_sentences(outline, learned))
        paired = [s for s, own in mentions.items() if any(_candidates(s, own, learned))]
        candidates = [
            c for s in learned.promising(paired) for c in _candidates(s, mentions[s], learned)
        ]
        scores: dict[Finding, float] = {}
        pairs = zip(candidates, learned.verdicts(candidates), strict=True)
        for (sentence, *ends), verdict in sorted(pairs, key=lambda pair: -pair[1].score):
            subject, other = (mentions[sentence][end] for end in ends if end)
            if verdict.holds and (subject.type, subject.label) != (other.type, other.label):
                subject, other = learned.in_roles(subject, other)
                number = tokens.sentence_of(other.first)
                clause, details = clauses.around(number, other)
                found = Finding(
                    subject, other, verdict.rule, (False, False), number, clause, details
                )
                findings.setdefault((name, subject.label, other.label), []).append(found)
                scores[found] = verdict.score
        for group, relation in zip(
            findings.values(), gather(findings, tokens, types, grades), strict=True
        ):
            deciding = min(group, key=lambda finding: finding.clause.verdict)
            relation.attributes[CONFIDENCE] = round(scores[deciding], 3)
            yield relation


def _sentences(
    outline: Outline, learned: "Learned"
) -> Iterator[tuple[Sentence, dict[Entity, Mention]]]:
    """Those that name two different things, each with what its entities stand for."""
    tokens = outline.tokens
    for number, named in outline.mentions.items():
        first, stop = tokens.sentences[number : number + 2]
        pieces = defaultdict(list)
        for mention in named * (number not in outline.avoided):
            if mention.type in learned.types:
                pieces[(mention.first - first) // _LONGEST].append(mention)
        for piece, own in pieces.items():
            if len({(mention.type, mention.label) for mention in own}) < 2:
                continue
            low = first + piece * _LONGEST
            start, end = tokens.span(low, max(min(low + _LONGEST, stop), *(m.stop for m in own)))
            entities = {
                Entity(m.start - start, m.end - start, learned.types[m.type], str(at)): m
                for at, m in enumerate(own)
            }
            yield Sentence("", "", tokens.repaired[start:end], list(entities)), entities


def _candidates(
    sentence: Sentence, mentions: Mapping[Entity, Mention], learned: "Learned"
) -> Iterator[Candidate]:
    target = learned.part.target
    for candidate in filter(target.allows, target.candidates(sentence)):
        if learned.fits(*(mentions[end] for end in candidate[1:] if isinstance(end, Entity))):
            yield candidate
