"""Relations from a document's structure: a topic goes with the subject whose section it is in.

This is the method of Turenne and Phan's x.ent, with nested sections: a sentence under a subject's
heading and a topic's heading is about both, even if it names neither.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from kgx.lexicon.tokens import STOP
from kgx.model import Mention, Relation, Section
from kgx.profile import Profile, RelationType
from kgx.relate.findings import Finding, Grades, Pair, gather
from kgx.relate.status import Clause, clauses
from kgx.relate.subjects import SubjectFinder, Subjects
from kgx.structure import Outline

_HEADING_REACH = 30
"""How many sentences a topic's heading holds for, after the topic was last named."""
_NAME_REACH = 2
"""The same for a topic with no heading, within its paragraph."""
_LONGEST_LIST = 40
"""The most names in one sentence that are related. More make an index, not a statement."""


class _Findings(list[Finding]):
    is_settled = False
    """Once a pair is stated to be present, no other sentence can change its status."""


_Link = tuple[_Findings, Mention, Mention, str]


def relate(
    outline: Outline, types: Mapping[str, RelationType], profile: Profile
) -> Iterator[Relation]:
    grades = {name: Grades(name, outline.tokens, profile) for name in profile.settings.attributes}
    graded = {sentence for grade in grades.values() for sentence in grade.sentences}
    findings = _Reader(outline, types, graded, profile).read()
    return gather(_made_precise(findings, profile), outline.tokens, types, grades)


class _Reader:
    def __init__(
        self,
        outline: Outline,
        types: Mapping[str, RelationType],
        graded: set[int],
        profile: Profile,
    ) -> None:
        self._graded = graded
        settings = profile.settings.structure
        self._outline, self._topic_types = outline, settings.topics
        self._members = profile.usual.members
        self._listed = profile.dictionaries
        self._cues = profile.lexicon.patterns.get(settings.status_cues or "")
        self._subjects = SubjectFinder(outline, profile)
        captions = (sentence for sentence, kind in outline.layout.items() if kind == "caption")
        self._unread = outline.avoided.union(filter(self._is_legend, captions))
        self._findings: dict[Pair, _Findings] = defaultdict(_Findings)
        self._relations: dict[str, list[str]] = {}
        """The names of the relations, by the type of their second role."""
        for name, kind in types.items():
            self._relations.setdefault(list(kind.roles.values())[1], []).append(name)

    def read(self) -> Mapping[Pair, list[Finding]]:
        for index, section in enumerate(self._outline.sections):
            subjects = self._subjects.along(index)
            for child in section.children:
                self._read_section(child, subjects)
        return self._findings

    def _read_section(self, section: Section, subjects: dict[int, Subjects]) -> None:
        outline = self._outline
        heading = [name for name in section.names if name.type in self._topic_types]
        reach = _HEADING_REACH if heading else _NAME_REACH
        topics, last_named = heading, section.first
        around: Subjects | None = None
        links: list[_Link] | None = None
        for sentence in range(section.first, section.stop):
            if sentence in self._unread:
                continue
            if topics is not heading and outline.starts_paragraph(sentence):
                topics, links = heading, None
            elif sentence - last_named > reach:
                topics, links = [], []
            around = subjects.get(sentence, around)
            if around is None:
                continue
            if mentions := outline.mentions.get(sentence):
                own = self._read_sentence(sentence, mentions, topics, heading, section, around)
                links = None
                if own:
                    last_named = sentence
                    # Under a heading, a topic that is not one of its own is named in passing.
                    topics = (self._under(own, heading) or heading) if heading else own
            elif topics:
                if links is None:
                    links = self._links(topics, sentence, section, around)
                if sentence not in self._graded and all(link[0].is_settled for link in links):
                    continue
                for clause in clauses(outline.tokens, sentence, (), self._cues):
                    if clause.status:
                        _note(links, sentence, clause, ())

    def _read_sentence(
        self,
        sentence: int,
        mentions: list[Mention],
        topics: list[Mention],
        heading: list[Mention],
        section: Section,
        around: Subjects,
    ) -> list[Mention]:
        """Note what each clause says. Return the last topics that the sentence names."""
        named: list[Mention] = []
        mentions = mentions[:_LONGEST_LIST]
        if not topics and not any(m.type in self._relations for m in mentions):
            return named
        names = [m for m in mentions if m.type in self._listed]
        before = None
        for clause in clauses(self._outline.tokens, sentence, names, self._cues):
            own, objects, details = [], [], []
            for mention in mentions:
                if not clause.first <= mention.first < clause.stop:
                    continue
                if mention.type in self._topic_types:
                    own.append(mention)
                elif mention.type in self._relations:
                    objects.append(mention)
                elif clause.factual:
                    details.append(mention)
            if own:
                topics = named = self._meant(own, topics, heading)
                if before and not clause.status:  # The clause goes on with a list.
                    clause = replace(before, first=clause.first, stop=clause.stop)
            if own or clause.status or details:
                objects += topics
            _note(self._links(objects, sentence, section, around), sentence, clause, details)
            before = clause
        return named

    def _links(
        self, objects: Sequence[Mention], sentence: int, section: Section, around: Subjects
    ) -> list[_Link]:
        links = []
        for mention in objects:
            subjects, rule = self._subjects.of(sentence, section, around, mention)
            for name in self._relations.get(mention.type, ()):
                for subject in subjects:
                    findings = self._findings[name, subject.label, mention.label]
                    links.append((findings, subject, mention, rule))
        return links

    def _is_legend(self, sentence: int) -> bool:
        """A caption shows what a thing looks like, unless it is a heading or a full sentence."""
        outline = self._outline
        if sentence in outline.headings:
            return False
        return outline.tokens.shapes[outline.tokens.sentences[sentence + 1] - 1] != STOP

    def _under(self, topics: Sequence[Mention], heading: Sequence[Mention]) -> list[Mention]:
        return [t for t in topics if any(t.label in self._members[h.label] for h in heading)]

    def _meant(
        self, own: Sequence[Mention], topics: Sequence[Mention], heading: Sequence[Mention]
    ) -> list[Mention]:
        """A general name stands for the precise ones that the passage is about."""
        meant = []
        for name in own:
            group = self._members[name.label]
            for others in (heading, own, topics) if len(group) > 1 else ():
                precise = [t.label for t in others if t.label in group and t.label != name.label]
                if precise:
                    meant += [name.standing_for(label) for label in dict.fromkeys(precise)]
                    break
            else:
                meant.append(name)
        return meant


def _note(
    links: Sequence[_Link], sentence: int, clause: Clause, details: Sequence[Mention]
) -> None:
    for findings, subject, mention, rule in links:
        findings.append(Finding(subject, mention, rule, sentence, clause, details))
        if clause.status == "present" and clause.cue and clause.cue.value == "seen":
            findings.is_settled = True


def _made_precise(
    findings: Mapping[Pair, list[Finding]], profile: Profile
) -> dict[Pair, list[Finding]]:
    """Give a general name the label that it must have for its subject."""
    usual = profile.usual
    labels = defaultdict(set)
    for (_, subject, label), group in findings.items():
        if group:
            labels[subject].add(label)
    merged: dict[Pair, list[Finding]] = {}
    for (name, subject, label), group in findings.items():
        if not group:
            continue
        if group[0].object.type in profile.settings.structure.topics:
            narrower = (usual.members[label] & labels[subject]) - {label}
            label = usual.narrow(min(narrower) if len(narrower) == 1 else label, subject)
        merged.setdefault((name, subject, label), []).extend(group)
    return merged
