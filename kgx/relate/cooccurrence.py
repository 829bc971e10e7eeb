"""Relations from co-occurrence, which needs no headings: in a unit, a window, or around a marker.

These are types 1 to 3 of Turenne and Phan's section 3.6. They differ only in their settings.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import islice

from msgspec.structs import replace

from kgx.model import Relation
from kgx.profile import Profile, RelationType
from kgx.relate.clauses import Clauses
from kgx.relate.fillers import Fillers, Frame
from kgx.relate.findings import Finding, Findings, Grades, gather
from kgx.relate.nearby import Nearby
from kgx.structure import Outline


def relate(
    outline: Outline, types: Mapping[str, RelationType], profile: Profile
) -> Iterator[Relation]:
    tokens, clauses = outline.tokens, Clauses(outline, profile)
    grades = {name: Grades(name, tokens, profile) for name in profile.settings.attributes}
    for name, kind in types.items():
        pair_only = {name: replace(kind, roles=dict(islice(kind.roles.items(), 2)))}
        for frame, findings in _find(outline, name, kind, clauses, profile):
            for relation in gather(findings, tokens, pair_only, grades):
                relation.roles.update(zip(list(kind.roles)[2:], zip(frame), strict=True))
                yield relation


def _find(
    outline: Outline, name: str, kind: RelationType, clauses: Clauses, profile: Profile
) -> Iterator[tuple[Frame, Findings]]:
    """By frame, one finding for each pair and clause. The object's clause gives the status."""
    fillers = Fillers(outline, kind, profile)
    frames: dict[tuple[str, ...], tuple[Frame, Findings]] = {}
    for subject, other in Nearby(outline, kind, fillers, profile).pairs():
        if (frame := fillers.frame(other)) is None:
            continue
        labels = tuple(mention.label for mention in frame)
        _, findings = frames.setdefault(labels, (frame, defaultdict(list)))
        group = findings[name, subject.label, other.label]
        sentence = outline.tokens.sentence_of(other.first)
        clause, details = clauses.around(sentence, other)
        if not group or group[-1].clause is not clause:
            group.append(
                Finding(subject, other, kind.method, (False, False), sentence, clause, details)
            )
    return iter(frames.values())
