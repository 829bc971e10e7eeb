"""Relations from a document's structure: a topic goes with the subject whose section it is in.

This is the method of Turenne and Phan's x.ent, with nested sections: a sentence under a subject's
heading and a topic's heading is about both, even if it names neither.
"""

from collections.abc import Mapping
from typing import Final, final

from kgx.lexicon.shapes import CLOSING, INITIAL, NOT_LETTERS, OPENING, STOP
from kgx.model import Mention, Relation, Section
from kgx.profile import Profile, RelationType
from kgx.profile.settings import ANY_TOPIC
from kgx.relate.context import completed
from kgx.relate.findings import Finding, Findings, Grades, Pair, gather
from kgx.relate.precision import most_precise
from kgx.relate.status import Clause, ClauseReader, Verdict
from kgx.relate.subjects import LONGEST_LIST, SubjectFinder, Subjects
from kgx.relate.tables import counted
from kgx.structure import Outline

_HEADING_REACH: Final = 30
"""How many sentences a topic's heading holds for, after the topic was last named."""
_NAME_REACH: Final = 2
"""The same for a topic with no heading, within its paragraph."""
_NO_MENTIONS: Final[list[Mention]] = []
_UNREAD: Final = Clause(0, 0, Verdict.NONE, None, 0)


@final
class _Findings:
    def __init__(self) -> None:
        self.all: list[Finding] = []
        self.is_settled = False
        """Once a pair has been seen, no other sentence can change its status."""


@final
class _Link:
    """A pair that the sentences being read are about."""

    def __init__(
        self,
        findings: _Findings,
        subject: Mention,
        object: Mention,
        rule: str,
        headed: bool,
        passing: bool,
    ) -> None:
        self.findings, self.subject, self.object, self.rule = findings, subject, object, rule
        self.headed = rule == "heading", headed
        self.passing = passing
        """Whether the topic is named under the heading of another."""


def relate(outline: Outline, types: Mapping[str, RelationType], profile: Profile) -> list[Relation]:
    grades = {name: Grades(name, outline.tokens, profile) for name in profile.settings.attributes}
    graded = {sentence for grade in grades.values() for sentence in grade.sentences}
    reader = _Reader(outline, types, graded, profile)
    findings = reader.read()
    relations = gather(most_precise(findings, profile), outline.tokens, types, grades)
    return completed(relations, types, reader.of_subject, profile)


@final
class _Reader:
    def __init__(
        self,
        outline: Outline,
        types: Mapping[str, RelationType],
        graded: set[int],
        profile: Profile,
    ) -> None:
        self._outline, self._graded = outline, graded
        self._topic_types = profile.settings.structure.topics
        self._subject_type = profile.settings.structure.subjects or ""
        self._members, self._listed = profile.usual.members, profile.dictionaries
        self._clauses = ClauseReader(outline, profile)
        self._subjects = SubjectFinder(outline, profile)
        captions = [s for s, mark in outline.layout.items() if mark.kind == "caption"]
        self._unread = outline.avoided | {s for s in captions if _is_legend(outline, s)}
        self._findings: dict[Pair, _Findings] = {}
        self._relations: dict[str, list[tuple[str, RelationType]]] = {}
        """By the type of their second role."""
        for name, kind in types.items():
            self._relations.setdefault(list(kind.roles.values())[1], []).append((name, kind))
        self._details = {filler for kind in types.values() for filler in kind.details.values()}
        further = self._details | self._relations.keys() - set(self._topic_types)
        self._plain = profile.settings.types.keys() - further
        """The types that are neither a detail nor related in their own right, but as topics."""
        self.of_subject: set[Mention] = set()
        self._heading: list[Mention] = []
        self._under: set[str] = set()
        """The labels of the heading's topics, and of all that is narrower."""

    def read(self) -> Findings:
        for index, section in enumerate(self._outline.sections):
            subjects = self._subjects.along(index)
            for child in section.children:
                if not self._is_entry(child):
                    self._read_section(child, subjects)
        return {pair: findings.all for pair, findings in self._findings.items()}

    def _read_section(self, section: Section, subjects: dict[int, Subjects]) -> None:
        outline = self._outline
        names = [m for m in section.names if m.type in self._topic_types]
        self._heading = heading = names and self._meant(names, _NO_MENTIONS, _NO_MENTIONS)
        self._under = set()
        for topic in heading:
            self._under.update(self._members[topic.label])
        self._subjects.enter(section)
        reach = _HEADING_REACH if heading else _NAME_REACH
        topics, last_named = heading, section.first
        around: Subjects | None = None
        links: list[_Link] | None = None
        for sentence in range(section.first, section.stop):
            mentions = outline.mentions.get(sentence)
            if not (topics or mentions) or sentence in self._unread:
                continue
            if topics is not heading and outline.starts_paragraph(sentence):
                topics, links = heading, None
            elif sentence - last_named > reach:
                topics, links = [], []
            if mentions:
                around, links = subjects[sentence], None
                if own := self._read_sentence(sentence, mentions, topics, around):
                    last_named = sentence
                    if sentence in outline.layout:
                        self._read_columns(sentence, own, around)
                    # Under a heading, a topic that is not one of its own is named in passing.
                    topics = [t for t in own if t.label in self._under] or heading or own
            elif around and topics:
                if links is None:
                    links = self._links(topics, sentence, around)
                if sentence in self._graded or not _are_settled(links):
                    for clause in self._clauses.read(sentence, _NO_MENTIONS):
                        if clause.cue or sentence in self._graded:
                            _note(links, sentence, clause, _NO_MENTIONS)

    def _read_sentence(
        self, sentence: int, mentions: list[Mention], topics: list[Mention], around: Subjects
    ) -> list[Mention]:
        """Note what each clause says. Return the last topics that the sentence names."""
        named: list[Mention] = []
        linked: list[Mention] = []
        whole: list[Mention] = []
        links: list[_Link] = []
        mentions = mentions[:LONGEST_LIST]
        if not topics and not any(m.type in self._relations for m in mentions):
            return named
        names = [m for m in mentions if m.type in self._listed]
        if all(m.type in self._plain for m in mentions) and sentence not in self._graded:
            # With no detail or grade to place, clauses matter only to a pair that is not settled.
            whole = [m for m in names if m.type in self._topic_types]
            named = self._meant(whole, topics, self._heading)
            linked = named or topics
            links = self._links(linked, sentence, around)
            if _are_settled(links):
                _note(links if whole else [], sentence, _UNREAD, _NO_MENTIONS)
                return named
        # With no heading to give the subject, naming one under a topic relates the two.
        lists_subjects = self._subjects.is_open and any(m.type == self._subject_type for m in names)
        before: Clause | None = None
        for clause in self._clauses.read(sentence, names):
            own, details = [], []
            for mention in mentions:
                if not clause.first <= mention.first < clause.stop:
                    continue
                if mention.type in self._topic_types:
                    if mention.first < clause.aside:
                        own.append(mention)
                    continue
                if mention.type in self._relations:
                    self._note_object(mention, sentence, clause, topics, around)
                if mention.type in self._details:
                    is_fact = mention.first < clause.facts_end
                    details.append(mention if is_fact else mention.supposed())
            if own:
                topics = named = named if own == whole else self._meant(own, topics, self._heading)
                if before and not clause.cue:  # The clause goes on with a list.
                    clause = clause.saying(before.verdict, before.cue)
            objects = topics if own or clause.cue or details or lists_subjects else []
            if objects != linked:
                links, linked = self._links(objects, sentence, around), objects
            _note(links, sentence, clause, details)
            before = clause
        return named

    def _read_columns(self, sentence: int, topics: list[Mention], around: Subjects) -> None:
        for topic in topics if self._outline.layout[sentence].kind == "row" else []:
            if row := counted(self._outline, sentence, topic):
                _note(self._links([topic], sentence, around), row[0], row[1], _NO_MENTIONS)

    def _note_object(
        self,
        mention: Mention,
        sentence: int,
        clause: Clause,
        topics: list[Mention],
        around: Subjects,
    ) -> None:
        """Relate a mention that is no topic to its subjects, or to the topics of its passage."""
        tokens = self._outline.tokens
        first, stop = tokens.sentences[sentence], tokens.sentences[sentence + 1]
        rest = tokens.shapes[first : mention.first] + tokens.shapes[mention.stop : stop]
        if mention.type not in self._listed and not rest.strip(NOT_LETTERS + INITIAL):
            return  # A phrase on its own labels a chart or a picture.
        if mention.type in self._listed:
            # To the topic's clause it is something else, but here it is what the words are about.
            retold = self._clauses.read(sentence, [mention], about=mention)
            clause = next(told for told in retold if mention.first < told.stop)
        if not topics:
            self.of_subject.add(mention)
        for name, kind in self._relations[mention.type]:
            if kind.default_status == "present":  # To name it is to state it, unless supposed.
                if mention.first < clause.facts_end:
                    clause = clause.saying(Verdict.SEEN, None)
                elif clause.verdict is Verdict.BACKGROUND or topics:  # Then it times some advice.
                    continue
                else:
                    clause = clause.saying(Verdict.FORESEEN, clause.cue)
            if ANY_TOPIC in kind.roles.values():
                own = [m for m in self._outline.mentions[sentence] if m.type in self._topic_types]
                owners = self._meant(own[:LONGEST_LIST], topics, self._heading) or topics
                rule = "sentence" if own else "heading" if self._heading else "context"
                said = clause.saying(Verdict.NONE, None)
            else:
                subjects = self._subjects.of(sentence, around, mention)
                owners, rule, said = list(subjects.names), subjects.rule, clause
            for owner in owners:
                finding = Finding(
                    owner, mention, rule, (False, False), sentence, said, _NO_MENTIONS
                )
                self._findings_on(name, owner, mention).all.append(finding)

    def _links(self, objects: list[Mention], sentence: int, around: Subjects) -> list[_Link]:
        links = []
        for mention in objects:
            subjects = self._subjects.of(sentence, around, mention)
            headed = mention in self._heading
            passing = bool(self._under) and mention.label not in self._under
            for name, _ in self._relations.get(mention.type, []):
                for subject in subjects.names:
                    findings = self._findings_on(name, subject, mention)
                    links.append(_Link(findings, subject, mention, subjects.rule, headed, passing))
        return links

    def _findings_on(self, name: str, subject: Mention, other: Mention) -> _Findings:
        pair = name, subject.label, other.label
        if (findings := self._findings.get(pair)) is None:
            findings = self._findings[pair] = _Findings()
        return findings

    def _is_entry(self, section: Section) -> bool:
        """A topic's name with nothing beside or under it is an entry in a list, or a label."""
        heading = self._outline.headings.get(section.first)
        if not heading or heading.run_in or section.stop > section.first + 1:
            return False
        names = [
            m
            for m in self._outline.mentions.get(section.first, [])[:LONGEST_LIST]
            if m.type in self._listed
        ]
        return not any(clause.cue for clause in self._clauses.read(section.first, names))

    def _without_examples(self, names: list[Mention]) -> list[Mention]:
        """Several of its members in brackets after a general name only illustrate it."""
        shapes = self._outline.tokens.shapes
        for name in names[:-2]:
            if shapes[name.stop] == OPENING:
                end = shapes.find(CLOSING, name.stop, names[-1].stop) % (names[-1].stop + 1)
                inside = [other for other in names if name.stop < other.first < end]
                if len({m.label for m in inside} & self._members[name.label] - {name.label}) > 1:
                    names = [other for other in names if other not in inside]
        return names

    def _meant(
        self, own: list[Mention], topics: list[Mention], heading: list[Mention]
    ) -> list[Mention]:
        """A general name stands for the precise ones that the passage is about."""
        if len(own) > 2:
            own = self._without_examples(own)
        meant: list[Mention] = []
        for name in own:
            group, precise = self._members[name.label], _NO_MENTIONS
            if len(group) > 1:
                precise = _narrower(name, group, heading) or _narrower(name, group, own)
                precise = precise or _narrower(name, group, topics)
            meant += precise or [name]
        return meant


def _narrower(name: Mention, group: frozenset[str], others: list[Mention]) -> list[Mention]:
    """A name, standing for each of the others in its group."""
    inside = {m.label: m for m in others if m.label in group and m.label != name.label}
    return [name.standing_for(label) for label in inside]


def _is_legend(outline: Outline, sentence: int) -> bool:
    """A caption shows what a thing looks like, unless it is a heading or a full sentence."""
    if sentence in outline.headings:
        return False
    return outline.tokens.shapes[outline.tokens.sentences[sentence + 1] - 1] != STOP


def _are_settled(links: list[_Link]) -> bool:
    return all(link.findings.is_settled for link in links)


def _note(links: list[_Link], sentence: int, clause: Clause, details: list[Mention]) -> None:
    for link in links:
        if link.passing and clause.verdict > Verdict.FORESEEN:
            continue
        finding = Finding(
            link.subject, link.object, link.rule, link.headed, sentence, clause, details
        )
        link.findings.all.append(finding)
        if clause.verdict is Verdict.SEEN:
            link.findings.is_settled = True
