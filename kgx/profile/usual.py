"""Which subjects each topic usually goes with, from lines of `topic:subject:subject:`."""

from collections.abc import Iterable, Sequence
from typing import Final, final

from kgx.errors import ProfileError, unknown
from kgx.lexicon.dictionary import Dictionary
from kgx.lexicon.language import Language
from kgx.lexicon.rows import Row

ANY: Final = "*"


@final
class UsualSubjects:
    """A topic with no line goes with any subject. A group goes with those of its members."""

    def __init__(
        self,
        subjects: Dictionary,
        topics: Sequence[Dictionary],
        rows: Iterable[Row],
        language: Language,
    ) -> None:
        self._members = subjects.members
        self._children = {c.label: c.children for d in topics for c in d.concepts.values()}
        self.members = {label: group for d in topics for label, group in d.members.items()}
        """For each topic, itself and all that is narrower."""
        self.listed = _resolve(rows, self._children, subjects.concepts, language)
        self._range: dict[str, frozenset[str] | None] = {}
        for topic in self.members:
            own = self.listed.get(topic, [])
            parts = [self._range[child] for child in self._children[topic]]
            if ANY in own or (not own and (not parts or None in parts)):
                self._range[topic] = None
            else:
                parts += [subjects.members[subject] for subject in own]
                self._range[topic] = frozenset().union(*filter(None, parts))
        self._only = {
            topic: own[0]
            for topic, own in self.listed.items()
            if len(own) == 1 and self._range[topic] == self._members.get(own[0], ())
        }
        self._known: dict[tuple[str, str], bool] = {}
        self._narrowed: dict[tuple[str, str], str] = {}

    def is_choosy(self, topic: str) -> bool:
        return self._range.get(topic) is not None

    def fits(self, topic: str, subject: str) -> bool:
        usual = self._range[topic]
        return usual is None or subject in usual or not usual.isdisjoint(self._members[subject])

    def is_known(self, topic: str, subject: str) -> bool:
        """Whether the topic, or one that it groups, is known on the subject."""
        if (known := self._known.get((topic, subject))) is None:
            children = self._children[topic]
            is_open = children and ANY in self.listed.get(topic, ())
            known = self._known[topic, subject] = (
                any(self.is_known(child, subject) for child in children)
                if is_open
                else self.fits(topic, subject)
            )
        return known

    def only_subject(self, topic: str) -> str | None:
        """The subject that a topic's name is enough to tell."""
        return self._only.get(topic)

    def narrow(self, topic: str, subject: str) -> str:
        """The narrowest topic that a general name must mean, given the subject."""
        if not self._children[topic]:
            return topic
        if (narrowed := self._narrowed.get((topic, subject))) is None:
            narrowed = self._narrowed[topic, subject] = self._narrow(topic, subject)
        return narrowed

    def _narrow(self, topic: str, subject: str) -> str:
        fitting = [child for child in self._children[topic] if self.fits(child, subject)]
        if len(fitting) != 1 or not self.is_choosy(fitting[0]):
            return topic
        # A group that is open to any subject has members that the dictionary lacks.
        if not self.is_choosy(topic) and not fitting[0].startswith(topic):
            return topic
        return self._narrow(fitting[0], subject)


def _resolve(
    rows: Iterable[Row], topics: Iterable[str], subjects: Iterable[str], language: Language
) -> dict[str, list[str]]:
    """The rows, with each name turned into its label."""
    topic_labels = {language.key(label): label for label in topics}
    subject_labels = {language.key(label): label for label in (*subjects, ANY)}
    listed: dict[str, list[str]] = {}
    faults = []
    for row in rows:
        labels = []
        for column, name in enumerate(row.cells):
            known = subject_labels if column else topic_labels
            if label := known.get(language.key(name)):
                labels.append(label)
            else:
                faults.append(row.fault(unknown("label", name, known.values())))
        if len(labels) == len(row.cells):
            listed.setdefault(labels[0], []).extend(labels[1:])
    if faults:
        raise ProfileError(faults)
    return listed
