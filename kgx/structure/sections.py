"""Nest the headings: sections by subject, and within them sections by topic."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from kgx.model import Mention, Section
from kgx.structure.header import TOP
from kgx.structure.outline import CAPITALS, Heading, Outline

_SHORTEST_LIST = 4
_NO_HEADING = Heading()

Names = tuple[Mention, ...]


def nest(outline: Outline, members: Mapping[str, frozenset[str]]) -> list[Section]:
    """`members` gives, for each subject's label, itself and all that is narrower."""

    def within(names: Iterable[Mention], groups: Sequence[Mention]) -> bool:
        return all(any(n.label in members[g.label] for g in groups) for n in names)

    tree = _Tree()
    main = topic = _NO_HEADING  # The headings in force.
    aside = False  # Whether a part of the main subject has the floor for a moment.
    under_topic = False  # Whether the document goes by topic, with its subjects beneath.
    for sentence, heading in _without_lists(outline.headings):
        subjects: Names = heading.subjects
        topics: Names = heading.topics
        if subjects and topics and topics[0].first < subjects[0].first:
            topics = subjects + topics  # They hold for this topic only.
            subjects = ()
        if not (subjects or topics or _closes(heading, topic)):
            continue
        if subjects:
            under_topic = (
                not _is_marked(heading)
                and heading.level != CAPITALS
                and (under_topic or (_is_marked(topic) and not tree.subjects))
            )
            minor = heading.run_in or (main.level > 0 and not heading.level)
            aside = minor and within(subjects, main.subjects)
            if not aside:
                main = _NO_HEADING if heading.run_in else heading
            elif not topics and not topic.run_in:
                heading, topics = topic, tree.topics
            if not outline.title and not tree.subjects and subjects[0].first < TOP:
                outline.title += [s for s in subjects if len(members[s.label]) > 1]
            tree.open_subject(sentence, subjects)
        elif heading.opening == "general" or (under_topic and topics and _is_marked(heading)):
            main, aside, under_topic = _NO_HEADING, False, False
            tree.open_subject(sentence, ())
        elif aside and not heading.run_in:
            aside = False
            tree.open_subject(sentence, main.subjects)
        topic = heading if topics else _NO_HEADING
        tree.open_topic(sentence, topics)
    tree.open_subject(len(outline.tokens.sentences) - 1, ())
    return tree.sections


def _is_marked(heading: Heading) -> bool:
    return 0 < heading.level < CAPITALS


def _closes(heading: Heading, topic: Heading) -> bool:
    """Whether a heading that names nothing ends the passage on a topic."""
    if heading.opening:
        return heading.opening in ("heading", "general")
    return 0 < heading.level <= topic.level  # It is on a topic that the dictionaries lack.


def _without_lists(headings: Mapping[int, Heading]) -> Iterator[tuple[int, Heading]]:
    """Subjects on many lines in a row are a table of contents, or the rows of a table."""
    items = [(s, h) for s, h in headings.items() if h.opening not in ("subheading", "background")]
    for _, group in groupby(enumerate(items), lambda item: _run_of(item[0], *item[1])):
        run = [item for _, item in group]
        is_list = len(run) >= _SHORTEST_LIST and run[0][1].subjects and not run[0][1].run_in
        yield from (item for item in run if item[1].level) if is_list else run


def _run_of(index: int, sentence: int, heading: Heading) -> tuple[int, bool]:
    return sentence - index, bool(heading.subjects) and not heading.run_in


class _Tree:
    def __init__(self) -> None:
        self.sections: list[Section] = []
        self.subjects: Names = ()
        self.topics: Names = ()
        self._children: list[Section] = []
        self._subject_start = self._topic_start = 0

    def open_topic(self, sentence: int, topics: Names) -> None:
        if sentence > self._topic_start:
            self._children.append(Section(self.topics, self._topic_start, sentence))
        self.topics, self._topic_start = topics, sentence

    def open_subject(self, sentence: int, subjects: Names) -> None:
        self.open_topic(sentence, ())
        if self._children:
            children = tuple(self._children)
            self.sections.append(Section(self.subjects, self._subject_start, sentence, children))
        self.subjects, self._subject_start, self._children = subjects, sentence, []
