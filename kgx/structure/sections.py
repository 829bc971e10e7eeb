"""Nest the headings: sections by subject, and within them sections by topic."""

from typing import Final, final

from kgx.model import Mention, Section
from kgx.structure.header import TOP
from kgx.structure.outline import CAPITALS, Heading, Outline

_SHORTEST_LIST: Final = 4
_NO_HEADING: Final = Heading()

Names = tuple[Mention, ...]


def nest(outline: Outline, members: dict[str, frozenset[str]]) -> list[Section]:
    """`members` gives, for each subject's label, itself and all that is narrower."""
    tree = _Tree()
    main = topic = _NO_HEADING  # The headings in force.
    aside = False  # Whether a part of the main subject has the floor for a moment.
    under_topic = False  # Whether the document goes by topic, with its subjects beneath.
    for sentence in _without_lists(outline.headings):
        heading = outline.headings[sentence]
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
            aside = minor and _within(subjects, main.subjects, members)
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


def _within(names: Names, groups: Names, members: dict[str, frozenset[str]]) -> bool:
    return all(any(name.label in members[group.label] for group in groups) for name in names)


def _is_marked(heading: Heading) -> bool:
    return 0 < heading.level < CAPITALS


def _closes(heading: Heading, topic: Heading) -> bool:
    """Whether a heading that names nothing ends the passage on a topic."""
    if heading.opening:
        return heading.opening in ("heading", "general")
    return 0 < heading.level <= topic.level  # It is on a topic that the dictionaries lack.


def _without_lists(headings: dict[int, Heading]) -> list[int]:
    """Subjects on many lines in a row are a table of contents, or the rows of a table."""
    runs: list[list[int]] = []
    last_subject = -2
    for sentence, heading in headings.items():
        if heading.opening not in ("subheading", "background"):
            is_subject = bool(heading.subjects) and not heading.run_in
            if is_subject and sentence == last_subject + 1:
                runs[-1].append(sentence)
            else:
                runs.append([sentence])
            last_subject = sentence if is_subject else -2
    return [s for run in runs for s in run if len(run) < _SHORTEST_LIST or headings[s].level]


@final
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
