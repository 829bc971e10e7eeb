"""Decide which subjects each sentence is about.

A sentence belongs to its heading. But text comes with columns out of order and headings lost, so
the choice is the best path (Viterbi) through the document's subjects, given which subjects the
sentences name and which ones their topics usually go with.
"""

from typing import Final, final

from kgx.model import Mention, Section, one_a_label
from kgx.profile import Profile
from kgx.structure import Outline

# Costs along a path.
_SWITCH: Final = 2.0
_RETURN: Final = 1.0
"""To go back to the heading's subjects."""
_AWAY: Final = 0.1
"""For each sentence away from them."""
_AWAY_IN_COLUMNS: Final = 0.0
_AWAY_FROM_MARKED: Final = 1.0
"""The same where the layout marks the heading: such a text is seldom out of order."""
_UNUSUAL_TOPIC: Final = 3.3
_UNUSUAL_HEADING: Final = 5.0
_POSSIBLE: Final = 0.4
"""The share of that cost for a group that may be on any subject, but has no member known on it."""
_NAMED: Final = -0.8
_MOST_CANDIDATES: Final = 16
LONGEST_LIST: Final = 40
"""The most names in one sentence that are related. More make an index, not a statement."""
_MAIN_SHARE: Final = 0.35
"""The share of the mentions of subjects that makes one the document's own."""
_RECENT: Final = 4
"""In sentences."""
_OUTRIGHT: Final = 16
"""How near, in tokens, a sentence must put a topic and a subject that it does not go with."""


@final
class Subjects:
    def __init__(self, names: tuple[Mention, ...], rule: str) -> None:
        self.names, self.rule = names, rule

    def labels(self) -> frozenset[str]:
        return frozenset([name.label for name in self.names])


_NOBODY: Final = Subjects((), "")
_NO_NAMES: Final[list[Mention]] = []


@final
class SubjectFinder:
    def __init__(self, outline: Outline, profile: Profile) -> None:
        settings = profile.settings.structure
        self._outline, self._usual = outline, profile.usual
        self._type, self._topic_types = settings.subjects or "", settings.topics
        self._members = profile.dictionaries[self._type].members
        self._cues = profile.lexicon.patterns.get(settings.subject_cues or "")
        self._named: dict[int, list[Mention]] = {}
        self._stated: set[Mention] = set()
        self._topics: dict[int, list[Mention]] = {}
        for sentence, mentions in outline.mentions.items():
            if sentence in outline.avoided:
                continue
            for mention in mentions[:LONGEST_LIST]:
                if mention.type == self._type:
                    self._named.setdefault(sentence, []).append(mention)
                elif mention.type in self._topic_types:
                    self._topics.setdefault(sentence, []).append(mention)
            if sentence in self._named:
                self._named[sentence] = self._read_cues(sentence, self._named[sentence])
        named: dict[str, list[Mention]] = {}
        for names in self._named.values():
            for name in names:
                named.setdefault(name.label, []).append(name)
        frequent = sorted(named.values(), key=len, reverse=True)[:_MOST_CANDIDATES]
        total = sum(len(names) for names in named.values())
        self._frequent = [Subjects((names[0],), "context") for names in frequent]
        self._main = {names[0].label for names in frequent if len(names) >= _MAIN_SHARE * total}
        self.is_open = False
        """Whether neither a heading nor the title gives the subject of the section being read."""
        self._title = Subjects(one_a_label(outline.title), "title")
        self._heading: tuple[Mention, ...] = ()
        """The names in the heading of the passage being read."""
        self._own: Subjects | None = None
        """The subjects that this heading gives to its passage alone."""

    def _read_cues(self, sentence: int, names: list[Mention]) -> list[Mention]:
        tokens = self._outline.tokens
        first, stop = tokens.sentences[sentence], tokens.sentences[sentence + 1]
        for cue in self._cues.scan(tokens, first, stop) if self._cues else []:
            inside = [name for name in names if cue.first <= name.first < cue.stop]
            if cue.value == "ignore":
                names = [name for name in names if name not in inside]
            else:
                self._stated.update(inside)
        return names

    def along(self, index: int) -> dict[int, Subjects]:
        """The subjects around each sentence with mentions, in the section at `index`."""
        outline, sections = self._outline, self._outline.sections
        section = sections[index]
        sentences = [s for s in range(section.first, section.stop) if s in outline.mentions]
        home = Subjects(section.names, "heading") if section.names else self._title
        self.is_open = not home.names
        topics = {topic.label for s in sentences for topic in self._topics.get(s, _NO_NAMES)}
        # Two headings with nothing between them stood side by side, above two columns.
        is_column = index > 0 and self._is_bare(sections[index - 1]) and not self._is_bare(section)
        strange = [topic for topic in topics if not self._is_known(topic, home)]
        if home.names and not strange:
            return dict.fromkeys(sentences, home)
        nearby = [*sections[max(0, index - 4) : index][::-1], *sections[index + 1 : index + 4]]
        states: dict[frozenset[str], Subjects] = {}
        for state in [home, *[Subjects(s.names, "context") for s in nearby], *self._frequent]:
            if state is home or self.is_open or self._is_rival(state, home, strange):
                states.setdefault(state.labels(), state)
        states.pop(frozenset(), None)
        if len(states) <= 1:
            return dict.fromkeys(sentences, next(iter(states.values()), _NOBODY))
        is_marked = section.first in outline.layout if section.names else bool(outline.layout)
        away = _AWAY_FROM_MARKED if home.names and is_marked else _AWAY
        away = _AWAY_IN_COLUMNS if is_column and away == _AWAY else away
        path = self._best_path(sentences, list(states.values()), away, headed=bool(home.names))
        return dict(zip(reversed(sentences), path, strict=True))

    def _is_rival(self, state: Subjects, home: Subjects, strange: list[str]) -> bool:
        """Whether other subjects explain a topic that is strange to those of the heading."""
        if not any(self._is_known(topic, state) for topic in strange):
            return False
        return not any(self._covers(name, home.names) for name in state.names)

    def _is_bare(self, section: Section) -> bool:
        return bool(section.names) and section.stop == section.first + 1

    def _best_path(
        self, sentences: list[int], states: list[Subjects], away: float, headed: bool
    ) -> list[Subjects]:
        """The states of the cheapest path, last first. Earlier states win ties."""
        totals = [0.0] + [_SWITCH / 2 if headed else 0.0] * (len(states) - 1)
        origins = []
        for sentence in sentences:
            cheapest = min(totals)
            best, origin = totals.index(cheapest), []
            is_telling = sentence in self._topics or sentence in self._named
            for index, subjects in enumerate(states):
                total = totals[index]
                moved = cheapest + (_RETURN if headed and not index else _SWITCH)
                origin.append(index if total <= moved else best)
                total = min(total, moved) + (away + index / 1000 if index else 0.0)
                totals[index] = total + self._cost(sentence, subjects) if is_telling else total
            origins.append(origin)
        state, path = totals.index(min(totals)), []
        for origin in reversed(origins):
            path.append(states[state])
            state = origin[state]
        return path

    def _cost(self, sentence: int, subjects: Subjects) -> float:
        cost = 0.0
        for topic in self._topics.get(sentence, _NO_NAMES):
            if self._is_known(topic.label, subjects):
                continue
            heading = self._outline.headings.get(sentence)
            unusual = _UNUSUAL_HEADING if heading and heading.topics else _UNUSUAL_TOPIC
            cost = max(cost, unusual * (_POSSIBLE if self._fitting(topic, subjects.names) else 1.0))
        for name in self._named.get(sentence, _NO_NAMES):
            for subject in subjects.names:
                if self._related(name, subject):
                    return cost + _NAMED
        return cost

    def enter(self, passage: Section) -> None:
        """Tell which part of the section is read next."""
        self._heading = names = passage.names
        self._own = None
        if names and names[0].type == self._type:
            self._own = Subjects(one_a_label([n for n in names if n.type == self._type]), "heading")

    def of(self, sentence: int, around: Subjects, topic: Mention) -> Subjects:
        """The subjects that one mention goes with: its sentence's, or those `around` it."""
        named, around = self._named.get(sentence, _NO_NAMES), self._own or around
        fitting = self._fitting(topic, around.names)
        if self.is_open and around.rule == "context" and self._is_guess(sentence, around, topic):
            fitting = ()
        if len(fitting) == 1 and (only := self._only_subject(topic, within=fitting[0])):
            return only
        if not named and fitting and len(fitting) == len(around.names):
            return around
        chosen: list[Mention] = []
        for name in named:
            narrower = [s for s in around.names if s.label in self._members[name.label]]
            within = any(name.label in self._members[s.label] for s in around.names)
            stated = name in self._stated
            if narrower:
                chosen += self._fitting(topic, tuple(narrower)) or narrower * stated
            elif stated and abs(name.first - topic.first) <= _OUTRIGHT:
                chosen.append(name)
            elif self._fitting(topic, (name,)):
                is_loose = self.is_open or (stated and around.rule != "heading")
                chosen += [name] * (within or is_loose or not fitting)
        if chosen:
            same = set(chosen) == set(around.names)
            return Subjects(one_a_label(chosen), around.rule if same else "sentence")
        if fitting:
            return around if len(fitting) == len(around.names) else Subjects(fitting, around.rule)
        only = self._only_subject(topic)
        is_headed = topic in self._heading and around.rule in ("heading", "title")
        if is_headed and not (only and only.names[0].label in topic.text.lower()):
            return around  # A new host, unless the topic's very name gives another.
        return only or _NOBODY

    def _is_guess(self, sentence: int, around: Subjects, topic: Mention) -> bool:
        """Whether nothing ties a topic to a subject that no heading gives."""
        if self._usual.is_choosy(topic.label) or any(s.label in self._main for s in around.names):
            return False
        return not any(
            self._related(name, subject)
            for recent in range(sentence - _RECENT, sentence + 1)
            for name in self._named.get(recent, _NO_NAMES)
            for subject in around.names
        )

    def _only_subject(self, topic: Mention, within: Mention | None = None) -> Subjects | None:
        """The one subject that a topic goes with, if it is narrower than `within`."""
        label = self._usual.only_subject(topic.label)
        if not label or (
            within and (label == within.label or label not in self._members[within.label])
        ):
            return None
        return Subjects((topic.standing_for(label, self._type),), "usual subject")

    def _is_known(self, topic: str, subjects: Subjects) -> bool:
        for subject in subjects.names:  # noqa: SIM110
            if self._usual.is_known(topic, subject.label):
                return True
        return False

    def _fitting(self, topic: Mention, subjects: tuple[Mention, ...]) -> tuple[Mention, ...]:
        if topic.type not in self._topic_types:
            return subjects
        if len(subjects) == 1:
            return subjects if self._usual.fits(topic.label, subjects[0].label) else ()
        return tuple(s for s in subjects if self._usual.fits(topic.label, s.label))

    def _covers(self, group: Mention, names: tuple[Mention, ...]) -> bool:
        """A wider group fits more topics, but that is no reason to prefer it."""
        return any(n.label != group.label and n.label in self._members[group.label] for n in names)

    def _related(self, one: Mention, other: Mention) -> bool:
        return one.label in self._members[other.label] or other.label in self._members[one.label]
