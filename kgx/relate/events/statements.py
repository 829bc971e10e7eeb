"""Cut a text into clauses, and tell by its cues whether each reports an event."""

from bisect import bisect_left
from datetime import date
from enum import Enum, auto
from typing import Final, final

from kgx.lexicon import shapes as shape
from kgx.lexicon.automaton import Match
from kgx.model import Mention
from kgx.profile import Profile
from kgx.profile.settings import VALUE, EventSettings
from kgx.relate.events.counts import Count, Counter
from kgx.structure import Outline
from kgx.structure.values import days_of

VERBS: Final = ("found", "reported", "confirmed", "suspected")
_NOTICE: Final = ("reported", "fresh", "it")
"""What the field of an official notice is worth."""
_DATING: Final = {"found": 0, "suspected": 1, "confirmed": 1, "reported": 2, "said": 2}
"""By the cue before it, how well a date tells when the event began."""
UNTOLD: Final = 3
"""The rank of a date that no cue ties to the event."""
_RECENT, _PAST = 60, 300
"""In days before the document."""
_LONGEST: Final = 150
"""In tokens. A longer sentence, which is a list or has lost its stops, is read in pieces."""
_NEAR: Final = 4
"""The most tokens from a cue for `elsewhere` to its place."""
_BEFORE_DATE: Final = shape.SMALL + shape.CAPITAL_LINK + shape.COLON + shape.SIGN + shape.OPENING


class Verdict(Enum):
    EVENT = auto()
    THREAT = auto()
    ENDED = auto()
    PAST = auto()
    VICTIMS = auto()
    """It befell others than the profile's subjects."""
    OTHER = auto()
    """It is about trade, research or the like."""
    DENIED = auto()
    NONE = auto()


@final
class Day:
    def __init__(self, iso: str, rank: int, age: int) -> None:
        self.iso, self.rank = iso, rank
        self.is_recent = age <= _RECENT


@final
class Statement:
    """One clause, with what it names before any negation or hypothesis."""

    def __init__(self, sentence: int, first: int, stop: int) -> None:
        self.sentence, self.first, self.stop = sentence, first, stop
        self.verdict = Verdict.NONE
        self.cues: dict[str, Match] = {}
        self.topics: list[Mention] = []
        self.subjects: list[Mention] = []
        self.places: list[Mention] = []
        self.countries: list[Mention] = []
        self.datelines: list[Mention] = []
        self.days: list[Day] = []
        self.counts: list[Count] = []
        self.is_side = False
        """Whether it only gives the reason for an earlier clause that is no event."""

    @property
    def verb(self) -> Match | None:
        verbs = [self.cues[name] for name in VERBS if name in self.cues]
        return min(verbs, key=lambda cue: cue.first) if verbs else None

    @property
    def has_subjects(self) -> bool:
        """Whether it names the subjects, or their site."""
        return bool(self.subjects) or "there" in self.cues

    @property
    def is_recent(self) -> bool:
        return any(day.is_recent for day in self.days)


def read_statements(
    outline: Outline, topic: str, events: EventSettings, profile: Profile
) -> list[Statement]:
    tokens, reader = outline.tokens, _Reader(outline, topic, events, profile)
    cues: dict[int, list[Match]] = {}
    for cue in profile.lexicon.patterns[events.cues].scan_sentences(tokens):
        cues.setdefault(tokens.sentence_of(cue.first), []).append(cue)
    statements: list[Statement] = []
    in_comment = False
    for sentence in sorted({*cues, *outline.mentions}):
        own = cues.get(sentence, [])
        if own and own[0].value in ("comment", "resume"):
            in_comment = own[0].value == "comment"
        if not in_comment and sentence not in outline.avoided:
            statements += reader.read(sentence, own)
    return statements


@final
class _Reader:
    def __init__(
        self, outline: Outline, topic: str, events: EventSettings, profile: Profile
    ) -> None:
        self._outline, self._topic, self._events = outline, topic, events
        self._subjects, self._countries = (
            profile.settings.structure.subjects,
            profile.settings.countries,
        )
        self._today = date.fromisoformat(outline.header.date) if outline.header.date else None
        self._counter = Counter(outline, events, profile)

    def read(self, sentence: int, cues: list[Match]) -> list[Statement]:
        first, stop = self._outline.tokens.sentences[sentence : sentence + 2]
        mentions = self._outline.mentions.get(sentence, [])
        breaks = {cue.first for cue in cues if cue.value == "break"}
        starts = sorted(breaks.union(range(first, stop, _LONGEST)))
        mention_starts, cue_starts = [m.first for m in mentions], [cue.first for cue in cues]
        statements: list[Statement] = []
        for low, high in zip(starts, [*starts[1:], stop], strict=True):
            statement = Statement(sentence, low, high)
            self._fill(
                statement,
                cues[bisect_left(cue_starts, low) : bisect_left(cue_starts, high)],
                mentions[bisect_left(mention_starts, low) : bisect_left(mention_starts, high)],
            )
            if statements:
                _inherit(statement, statements[-1])
            statements.append(statement)
        return statements

    def _fill(self, statement: Statement, cues: list[Match], mentions: list[Mention]) -> None:
        end = statement.stop
        for cue in cues:
            if cue.value and (cue.first < end or cue.value in ("past", "denied", "threatened")):
                statement.cues.setdefault(cue.value, cue)
                end = min(end, cue.first) if cue.value in ("negation", "hypothesis") else end
        if notice := statement.cues.get("notified"):
            statement.cues = dict.fromkeys(_NOTICE, notice) | statement.cues
        elsewhere = [cue for cue in cues if cue.value == "elsewhere"]
        is_past, aside_until = "past" in statement.cues, -9
        for mention in mentions:
            if mention.type == self._topic:
                statement.topics.append(mention)
            elif mention.type == self._events.time:
                is_past |= self._is_past(statement, mention, cues)
            elif mention.first >= end and "threatened" not in statement.cues:
                continue
            elif mention.type == self._subjects:
                statement.subjects.append(mention)
            elif mention.type not in (self._events.place, self._countries):
                continue
            elif mention.value("dateline"):
                statement.datelines.append(mention)
            elif mention.first - aside_until <= _NEAR + 1 or _is_elsewhere(mention, elsewhere):
                aside_until = mention.stop
            else:
                is_place = mention.type == self._events.place
                (statement.places if is_place else statement.countries).append(mention)
        if "total" not in statement.cues or statement.places:
            statement.counts = self._counter.read(statement.first, end, mentions)
        statement.verdict = _verdict(statement, is_past and not statement.is_recent)

    def _is_past(self, statement: Statement, time: Mention, cues: list[Match]) -> bool:
        """Keep the date if it may be the event's."""
        tokens, iso = self._outline.tokens, time.value(VALUE)
        before = [cue for cue in cues if cue.stop <= time.first]
        if not isinstance(iso, str):
            return False
        if len(iso) == 4 and before and before[-1].value == "total":
            return False  # "The first since 1992."
        first, last = days_of(iso)
        age = (self._today - last).days if self._today else _RECENT + 1
        if len(iso) == 4 or age > _PAST:
            return (age > 0 and self._today is not None) or tokens.shapes[
                time.first
            ] == shape.NUMBER
        is_bare = any(sign in time.text for sign in "0123456789") and (
            time.first == statement.first
            or tokens.shapes[time.first - 1] not in _BEFORE_DATE
            or (
                tokens.gaps[time.first] == shape.GLUED
                and tokens.shapes[time.first - 1] != shape.SIGN
            )
            or (
                tokens.gaps[time.first] in shape.NEW_LINE
                and tokens.gaps[time.stop] in shape.NEW_LINE
            )
        )
        if not is_bare and (not self._today or first <= self._today):
            statement.days.append(Day(iso, _rank(time, cues), age))
        return False


def _rank(time: Mention, cues: list[Match]) -> int:
    """By the last verb before a date, or else the first after it."""
    verbs = [cue for cue in cues if cue.value in _DATING]
    for verb in [cue for cue in verbs if cue.first < time.first][-1:] or verbs[:1]:
        return _DATING[verb.value or ""]
    return _DATING["said"] if any(cue.value == "named" for cue in cues) else UNTOLD


def _is_elsewhere(place: Mention, cues: list[Match]) -> bool:
    return any(0 <= place.first - c.stop < _NEAR or c.first == place.first for c in cues)


def _verdict(statement: Statement, is_past: bool) -> Verdict:
    cues, verb = statement.cues, statement.verb

    def leads(name: str) -> bool:
        return name in cues and (verb is None or cues[name].first < verb.first)

    if is_past:
        return Verdict.PAST
    if "ended" in cues and not leads("other") and not (verb and statement.counts):
        return Verdict.ENDED
    if "denied" in cues:
        return Verdict.DENIED
    if leads("other"):
        return Verdict.OTHER
    if "victims" in cues and not statement.has_subjects:
        return Verdict.VICTIMS
    if leads("background"):
        return Verdict.NONE
    if leads("threatened") and not statement.counts:
        return Verdict.THREAT
    if leads("negation"):
        return Verdict.DENIED
    if verb or statement.counts or ("named" in cues and not leads("hypothesis")):
        return Verdict.EVENT
    return Verdict.NONE


def _inherit(statement: Statement, earlier: Statement) -> None:
    """A clause goes on in the time and the vein of the one before it."""
    if statement.verdict is not Verdict.EVENT:
        return
    if (
        earlier.verdict is Verdict.PAST
        and not statement.is_recent
        and "fresh" not in statement.cues
    ):
        statement.verdict = Verdict.PAST
    elif earlier.verdict is Verdict.VICTIMS and not statement.has_subjects:
        statement.verdict = Verdict.VICTIMS
    elif (
        "hypothesis" in earlier.cues and earlier.verdict is not Verdict.EVENT and not statement.verb
    ):
        statement.verdict = Verdict.NONE
    statement.is_side = earlier.is_side or earlier.verdict in (Verdict.OTHER, Verdict.ENDED)
