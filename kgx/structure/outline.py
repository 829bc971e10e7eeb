"""Cut a document into sections by subject, and those into sections by topic."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from kgx.lexicon.automaton import Match
from kgx.lexicon.tokens import COLON, LINE, OPENING, PARAGRAPH, Tokens
from kgx.model import Header, Mention, Section
from kgx.profile import Profile
from kgx.structure.header import TOP, read_header
from kgx.structure.headings import Heading, first_words, read_heading

_LONGEST_SKIPPED_PARAGRAPH = 8


@dataclass
class Outline:
    """A document's architecture. Sentences are numbered as in `tokens.sentences`."""

    tokens: Tokens
    header: Header
    mentions: dict[int, list[Mention]]
    """By sentence."""
    layout: dict[int, str]
    """The kind of mark that a sentence lies in."""
    title: list[Mention] = field(default_factory=list)
    """The subjects that the masthead names."""
    sections: list[Section] = field(default_factory=list)
    headings: dict[int, Heading] = field(default_factory=dict)
    avoided: set[int] = field(default_factory=set)

    def starts_paragraph(self, sentence: int) -> bool:
        return self.tokens.gaps[self.tokens.sentences[sentence]] == PARAGRAPH


def segment(tokens: Tokens, mentions: Sequence[Mention], profile: Profile) -> Outline:
    by_sentence = defaultdict(list)
    for mention in mentions:
        by_sentence[tokens.sentence_of(mention.first)].append(mention)
    layout = {
        sentence: str(mark.kind)
        for mark, first, stop in tokens.marks
        for sentence in range(tokens.sentence_of(first), tokens.sentence_of(stop - 1) + 1)
    }
    outline = Outline(tokens, read_header(tokens, mentions, profile), dict(by_sentence), layout)
    _read_sentences(outline, profile)
    if profile.settings.structure.subjects:
        members = profile.dictionaries[profile.settings.structure.subjects].members
        outline.sections = _Nesting(members).run(outline)
    return outline


def _read_sentences(outline: Outline, profile: Profile) -> None:
    """Find the title, the headings and the avoided sentences."""
    tokens, settings = outline.tokens, profile.settings.structure
    leads = first_words(tokens)
    openings: dict[int, Match] = {}
    if pattern := profile.lexicon.patterns.get(settings.openings or ""):
        found = pattern.matches_at(
            tokens.symbols, filter(tokens.count.__gt__, leads), tokens.sentences
        )
        openings = {tokens.sentence_of(match.origin): match for match in found}
    skipping, since = "", 0
    for sentence, first in enumerate(tokens.sentences[:-1]):
        match, layout = openings.get(sentence), outline.layout.get(sentence)
        mentions = outline.mentions.get(sentence, ())
        if not (match or mentions or skipping or layout == "margin"):
            continue
        stop = tokens.sentences[sentence + 1]
        subjects = [m for m in mentions if m.type == settings.subjects]
        topics = [m for m in mentions if m.type in settings.topics]
        opening = (match and match.value) or ""
        if layout == "margin" or opening == "title":
            outline.avoided.add(sentence)
            outline.title += subjects if first < TOP or layout == "margin" else ()
            continue
        heading = None
        if (subjects or topics) and not opening.startswith("skip"):
            heading = read_heading(tokens, sentence, leads[sentence], subjects, topics, layout)
        if match and opening == "heading" and not heading:
            is_title = layout == "heading" or _is_whole_title(tokens, first, match.stop, stop)
            heading = Heading((), (), match.stop + 1 < stop) if is_title else None
        if skipping == "skip-paragraph":
            too_long = sentence - since > _LONGEST_SKIPPED_PARAGRAPH
            if heading or too_long or outline.starts_paragraph(sentence):
                skipping = ""
        elif skipping == "skip-section" and heading and _ends_avoided_section(heading):
            skipping = ""
        if not skipping and opening in ("skip-paragraph", "skip-section", "skip-rest"):
            skipping, since = opening, sentence
        if skipping or opening == "skip-sentence":
            outline.avoided.add(sentence)
        elif heading:
            outline.headings[sentence] = heading


def _is_whole_title(tokens: Tokens, first: int, end: int, stop: int) -> bool:
    """Whether the words up to `end` start a line and fill it, or run up to a colon."""
    ends = end == stop or tokens.shapes[end] in COLON + OPENING
    return ends and tokens.gaps[first] in LINE + PARAGRAPH


def _ends_avoided_section(heading: Heading) -> bool:
    return not heading.run_in and (not heading.topics or not heading.subjects)


class _Nesting:
    """Builds the section tree from the headings, in order."""

    def __init__(self, members: dict[str, frozenset[str]]) -> None:
        self._members = members
        self._sections: list[Section] = []
        self._children: list[Section] = []
        self._subjects: tuple[Mention, ...] = ()
        self._topics: tuple[Mention, ...] = ()
        self._subject_start = self._topic_start = 0

    def run(self, outline: Outline) -> list[Section]:
        main: tuple[Mention, ...] = ()  # The last heading on a line of its own.
        aside = lasting_topic = False
        for sentence, heading in outline.headings.items():
            subjects, topics = heading.subjects, heading.topics
            if subjects and topics and topics[0].first < subjects[0].first:
                subjects, topics = (), subjects + topics  # They hold for this topic only.
            if subjects:
                # A run-in heading for a part of the main subject leaves the main section open.
                aside = heading.run_in and self._within(subjects, main)
                if aside and lasting_topic and not topics:
                    topics = self._topics
                elif not aside:
                    main = () if heading.run_in else subjects
                self._open_subject(sentence, subjects)
            elif aside and not heading.run_in:
                aside = False
                self._open_subject(sentence, main)
            if heading.topics or not topics:
                lasting_topic = bool(topics) and not heading.run_in
            self._open_topic(sentence, topics)
        self._open_subject(len(outline.tokens.sentences) - 1, ())
        return self._sections

    def _within(self, names: Iterable[Mention], groups: Sequence[Mention]) -> bool:
        return all(any(n.label in self._members[g.label] for g in groups) for n in names)

    def _open_topic(self, sentence: int, topics: tuple[Mention, ...]) -> None:
        if sentence > self._topic_start:
            self._children.append(Section(self._topics, self._topic_start, sentence))
        self._topics, self._topic_start = topics, sentence

    def _open_subject(self, sentence: int, subjects: tuple[Mention, ...]) -> None:
        self._open_topic(sentence, ())
        if self._children:
            section = Section(self._subjects, self._subject_start, sentence, tuple(self._children))
            self._sections.append(section)
        self._subjects, self._subject_start, self._children = subjects, sentence, []
