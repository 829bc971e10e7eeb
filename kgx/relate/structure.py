"""Relations from a document's structure: a topic goes with the subject whose section it is in.

This is the method of Turenne and Phan's x.ent, with nested sections: a sentence under a subject's
heading and a topic's heading is about both, even if it names neither.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from kgx.model import Mention, Relation, Section
from kgx.profile import Profile, RelationType
from kgx.relate.findings import Finding, gather
from kgx.relate.status import Clause, clauses
from kgx.relate.subjects import SubjectFinder, Subjects
from kgx.structure import Outline

_REACH = 30
"""How many sentences a topic's heading holds for, after the topic was last named."""
_LONGEST_LIST = 40
"""The most names in one clause that are related. More make an index, not a statement."""


def relate(
    outline: Outline, types: Mapping[str, RelationType], profile: Profile
) -> Iterator[Relation]:
    findings = list(_Reader(outline, types, profile).findings())
    return gather(_made_precise(findings, profile), outline.tokens, types, profile)


class _Reader:
    def __init__(
        self, outline: Outline, types: Mapping[str, RelationType], profile: Profile
    ) -> None:
        settings = profile.settings.structure
        self._outline, self._types, self._topic_types = outline, types, settings.topics
        self._members = profile.usual.members
        self._names = profile.dictionaries
        self._cues = profile.lexicon.patterns.get(settings.status_cues or "")
        self._subjects = SubjectFinder(outline, profile)
        self._relations = defaultdict(list)
        for name, kind in types.items():
            self._relations[list(kind.roles.values())[1]].append(name)

    def findings(self) -> Iterator[Finding]:
        outline = self._outline
        for index, section in enumerate(outline.sections):
            named = [s for s in range(section.first, section.stop) if s in outline.mentions]
            named = [s for s in named if s not in outline.avoided]
            subjects = dict(zip(named, self._subjects.along(index, named), strict=True))
            for child in section.children:
                yield from self._read_section(child, subjects)

    def _read_section(self, section: Section, subjects: dict[int, Subjects]) -> Iterator[Finding]:
        outline = self._outline
        heading = [name for name in section.names if name.type in self._topic_types]
        topics, last_named = heading, section.first
        around = None
        for sentence in range(section.first, section.stop):
            mentions = outline.mentions.get(sentence, ())
            if sentence in outline.avoided or self._is_legend(sentence):
                continue
            if outline.starts_paragraph(sentence) or (not heading and sentence - last_named > 2):
                topics = self._kept(topics, heading) if sentence - last_named < _REACH else []
            if not topics and not any(m.type in self._relations for m in mentions):
                continue
            around = subjects.get(sentence, around)
            if around is None:
                continue
            names = [m for m in mentions if m.type in self._names]
            before = None
            for clause in clauses(outline.tokens, sentence, names, self._cues):
                inside = [m for m in mentions if clause.first <= m.first < clause.stop]
                inside = inside[:_LONGEST_LIST]
                own = [m for m in inside if m.type in self._topic_types]
                if own:
                    topics, last_named = self._meant(own, topics, heading), sentence
                    if before and not clause.status:  # The clause goes on with a list.
                        clause = before._replace(first=clause.first, stop=clause.stop)
                others = [m for m in inside if m.type not in self._topic_types]
                said = topics if own or clause.status or others else []
                for mention in [*said, *(m for m in others if m.type in self._relations)]:
                    yield from self._find(mention, sentence, clause, section, around, others)
                before = clause
            if heading and not self._kept(topics, heading, or_else=False):
                topics = heading  # Another topic was named in passing.

    def _is_legend(self, sentence: int) -> bool:
        """A caption shows what a thing looks like, unless it is a heading or a full sentence."""
        outline = self._outline
        if outline.layout.get(sentence) != "caption" or sentence in outline.headings:
            return False
        return outline.tokens.shapes[outline.tokens.sentences[sentence + 1] - 1] != "."

    def _kept(
        self, topics: Sequence[Mention], heading: list[Mention], or_else: bool = True
    ) -> list[Mention]:
        """The topics that fall under the heading."""
        kept = [t for t in topics if any(t.label in self._members[h.label] for h in heading)]
        return heading if or_else else kept

    def _meant(
        self, own: Sequence[Mention], topics: Sequence[Mention], heading: Sequence[Mention]
    ) -> list[Mention]:
        """A general name stands for the precise one that the passage is about."""
        meant = []
        for name in own:
            group = self._members[name.label]
            precise = [t.label for t in heading if t.label in group]
            if not precise or name.label in precise:
                precise = [t.label for t in own if t.label in group and t.label != name.label]
            precise = precise or [t.label for t in topics if t.label in group]
            meant += [name._replace(label=label) for label in precise or [name.label]]
        return list(dict.fromkeys(meant))

    def _find(
        self,
        mention: Mention,
        sentence: int,
        clause: Clause,
        section: Section,
        around: Subjects,
        others: Sequence[Mention],
    ) -> Iterator[Finding]:
        subjects = self._subjects.of(sentence, section, around, mention)
        details = [m for m in others if clause.factual]
        for name in self._relations.get(mention.type, ()):
            status = clause.status or self._types[name].default_status
            for subject in subjects.names:
                yield Finding(
                    name, subject, mention, sentence, clause, status, subjects.rule, details
                )


def _made_precise(findings: Sequence[Finding], profile: Profile) -> Iterator[Finding]:
    """Give a general name the label that it must have for its subject."""
    usual = profile.usual
    topic_types = profile.settings.structure.topics
    labels = defaultdict(set)
    for finding in findings:
        labels[finding.subject.label].add(finding.object.label)
    for finding in findings:
        topic, subject = finding.object, finding.subject.label
        if topic.type not in topic_types:
            yield finding
            continue
        label = usual.narrow(topic.label, subject)
        narrower = (usual.members[label] & labels[subject]) - {label, topic.label}
        if len(narrower) == 1:
            (label,) = narrower
        yield finding._replace(object=topic._replace(label=label))
