"""Complete each clause from its neighbours, and keep the events that a text is news of."""

from collections import defaultdict
from typing import Final, final

from kgx.lexicon.world import ADJECTIVE, CONTINENT
from kgx.model import Mention, Status, one_a_label
from kgx.profile import Profile
from kgx.relate.events.statements import UNTOLD, Statement, Verdict

_LEAD: Final = 140
"""The tokens of a title and a first paragraph."""
_MOST_COUNTRIES: Final = 2
"""A later clause that names more only gives the state of the world."""
_CARRIED: Final = 2
"""For so many sentences, a text stays with the past or with another country."""
_STATUS: Final[dict[Verdict, Status]] = {
    Verdict.EVENT: "present",
    Verdict.THREAT: "expected",
    Verdict.ENDED: "absent",
}

Key = tuple[str, str]
"""A topic's label and a country's code, which is empty if the text gives none."""


@final
class Fact:
    """A clause's tuple. What the clause does not name comes from those before it."""

    def __init__(self, statement: Statement, topic: Mention, country: str, is_lead: bool) -> None:
        self.statement, self.topic, self.country, self.is_lead = statement, topic, country, is_lead
        self.status: Status = _STATUS[statement.verdict]
        self.places = [p for p in statement.places if p.value("country") in (country, None)]
        self.nation = next((c for c in statement.countries if c.value("country") == country), None)
        """The country's name, if the clause has it."""
        self.is_shared = False
        """Whether the clause is also about other topics or countries, and so its counts are."""

    @property
    def key(self) -> Key:
        return self.topic.label, self.country


@final
class Story:
    def __init__(self, statements: list[Statement], profile: Profile) -> None:
        self._statements, self._usual = statements, profile.usual
        topics = [topic for statement in statements for topic in statement.topics]
        self._first_topic = topics[0] if topics else None
        self._named = [topic.label for topic in one_a_label(topics)]
        self._lead_end = _lead_end(statements)
        self._main = _main_country(statements, self._lead_end)
        lead = [s for s in statements if s.first < self._lead_end and (s.topics or s.cues)]
        denials = (s for s in statements if "denied" in s.cues and s.verdict is Verdict.DENIED)
        self._denials = {
            t.label: s.first for s in denials for t in s.topics or topics[:1] * ("it" in s.cues)
        }
        """By topic, where it is last ruled out."""
        self._has_victims = any(s.verdict is Verdict.VICTIMS for s in lead)
        self._opening = _opening(lead)

    def facts(self) -> list[Fact]:
        facts = self._completed()
        groups: dict[Key, list[Fact]] = defaultdict(list)
        for fact in facts:
            if fact.status == "present":
                groups[fact.key].append(fact)
        told = [key for key, group in groups.items() if self._is_told(group)]
        kept = {key for key in told if key == told[0] or _is_more_news(groups[key])}
        return [
            f for f in facts if f.key in kept or (f.status != "present" and _is_stated(f, kept))
        ]

    def _completed(self) -> list[Fact]:
        facts: list[Fact] = []
        topic, country, sites = self._first_topic, self._main, list[Mention]()
        met, away = {country}, -9
        """The last sentence about the past, or about what is no event's topic or country."""
        for statement in self._statements:
            topics = [self._precise(named) for named in one_a_label(statement.topics)]
            countries = _countries(statement)
            if not _is_sure(statement):  # A small place may have a namesake abroad.
                countries = [code for code in countries if code in met]
            met.update(countries)
            if statement.verdict in (Verdict.PAST, Verdict.VICTIMS):
                away = statement.sentence
            if statement.verdict not in _STATUS:
                topic = topics[0] if topics and not facts else topic
                continue
            is_own = bool(topics and (countries or statement.places)) or statement.is_recent
            is_own |= any(count.table for count in statement.counts)
            if (
                statement.sentence - away < _CARRIED
                and not is_own
                and "fresh" not in statement.cues
            ):
                continue
            topics = topics or ([self._precise(topic)] if topic else [])
            made = [
                Fact(statement, named, code, statement.first < self._lead_end)
                for named in one_a_label(topics)
                for code in (countries if countries else [country])
            ]
            for fact in made:
                fact.is_shared = len(made) > 1
                if not fact.places and not countries and "there" in statement.cues:
                    fact.places = sites
            facts += made
            if made and statement.verdict is Verdict.EVENT and not statement.is_side:
                topic = made[0].topic
                sites = made[0].places or (sites if made[0].country == country else [])
                country = made[-1].country if len(countries) == 1 else country
                country = made[-1].country if made[0].is_lead and countries else country
        return facts

    def _precise(self, topic: Mention) -> Mention:
        """A general name stands for the first narrower one in the text."""
        members = self._usual.members.get(topic.label, ())
        label = next((n for n in self._named if n != topic.label and n in members), topic.label)
        return topic if label == topic.label else topic.standing_for(label)

    def _is_told(self, group: list[Fact]) -> bool:
        """Whether the text reports it, and does not only refer to it."""
        label = group[0].topic.label
        is_choosy = label in self._usual.members and self._usual.is_choosy(label)
        if not is_choosy and not any(f.statement.has_subjects for f in group):
            return False
        if self._has_victims and not any(_is_full(f) and _has_own_subjects(f) for f in group):
            return False
        if not any(f.statement.topics or "it" in f.statement.cues for f in group):
            return False
        if _is_ruled_out(group, self._denials):
            return False
        if self._opening is not Verdict.EVENT:
            may_lead = self._opening is Verdict.OTHER
            return any(
                _is_full(f) and (_is_new(f) or (may_lead and f.is_lead and f.places)) for f in group
            )
        if any(fact.is_lead and _is_full(fact) for fact in group):
            return True
        if group[0].is_lead and not group[0].statement.is_side:
            return any(_is_full(fact) or fact.statement.counts for fact in group)
        return any(_is_full(fact) and _is_new(fact) for fact in group)


def _lead_end(statements: list[Statement]) -> int:
    """The token after the third sentence that says something, or after the first few lines."""
    is_titled = bool(statements and statements[0].topics)
    about = (s for s in statements if s.topics or (is_titled and s.verb))
    telling = sorted({s.sentence for s in about if s.cues})[:3]
    limit = _LEAD * (3 if is_titled else 1)  # A masthead may follow the title.
    ends = [s.stop for s in statements if s.sentence in telling and s.first < limit]
    return max(ends, default=0)


def _opening(lead: list[Statement]) -> Verdict:
    """Whether the text opens with an event, or with trade, a denial or the like."""
    told = (Verdict.OTHER, Verdict.ENDED, Verdict.EVENT, Verdict.DENIED, Verdict.PAST)
    first = next((s for s in lead if s.verdict in told and (s.topics or s is lead[0])), None)
    return first.verdict if first else Verdict.EVENT


def _countries(statement: Statement) -> list[str]:
    """Those of its places and names, or failing those, of its adjectives."""
    named = [m for m in (*statement.places, *statement.countries) if m.value("kind") != ADJECTIVE]
    if statement.places:
        inside = {m.value("country") for m in statement.places}
        named = statement.places if inside - {None} and len(named) < 4 else named
    codes = [m.value("country") for m in sorted(named, key=lambda m: m.first)]
    codes = list(filter(None, codes)) or [m.value("country") for m in statement.countries[:1]]
    return [str(code) for code in dict.fromkeys(codes) if code]


def _is_sure(statement: Statement) -> bool:
    return bool(statement.countries) or any(p.value("kind") == "area" for p in statement.places)


def _main_country(statements: list[Statement], lead_end: int) -> str:
    votes: dict[str, float] = defaultdict(float)
    for statement in statements:
        weight = 3 if statement.first < max(lead_end, _LEAD // 3) else 1
        weight *= 2 if statement.verdict is Verdict.EVENT else 1
        for mention in (*statement.places, *statement.countries):
            votes[str(mention.value("country") or "")] += weight
        for mention in statement.datelines:
            votes[str(mention.value("country") or "")] += 1.5
    votes.pop("", None)
    return max(votes, key=lambda code: votes[code], default="")


def _is_ruled_out(group: list[Fact], denials: dict[str, int]) -> bool:
    """Whether it was only suspected, and later denied."""
    cues = {name for fact in group for name in fact.statement.cues}
    is_denied = denials.get(group[0].topic.label, -1) > group[0].statement.first
    return is_denied and "suspected" in cues and "confirmed" not in cues


def _has_own_subjects(fact: Fact) -> bool:
    """Whether the event befell them, and they are not only how others came by it."""
    statement = fact.statement
    return statement.has_subjects and (fact.is_lead or "victims" not in statement.cues)


def _is_full(fact: Fact) -> bool:
    """Whether the clause says of the topic that it was found."""
    statement = fact.statement
    is_about = bool(statement.topics) or "it" in statement.cues or "named" in statement.cues
    return is_about and (statement.verb is not None or bool(statement.counts))


def _is_new(fact: Fact) -> bool:
    statement = fact.statement
    if statement.days and not statement.is_recent:
        return False
    if "notified" in statement.cues:
        return True
    is_exact = bool(statement.counts or fact.places)
    is_dated = any(day.is_recent and day.rank < UNTOLD for day in statement.days)
    return "total" not in statement.cues and is_exact + is_dated + ("fresh" in statement.cues) > 1


def _is_more_news(group: list[Fact]) -> bool:
    """Whether a further event is reported in its own right, and is not the first's background."""
    for fact in group:
        statement = fact.statement
        is_wide = len(statement.countries) > _MOST_COUNTRIES or any(
            m.value("kind") == CONTINENT for m in statement.countries
        )
        if (
            fact.is_lead
            and statement.verb
            and not statement.is_side
            and "total" not in statement.cues
        ):
            if not is_wide or len(group) > 1:
                return True
        elif _is_full(fact) and _is_new(fact) and not is_wide:
            return True
    return False


def _is_stated(fact: Fact, kept: set[Key]) -> bool:
    """Whether a threat or an end is said of a place, and of a topic that the text is about."""
    is_about = fact.statement.topics or fact.is_lead or fact.topic.label in [k for k, _ in kept]
    return bool(is_about and (fact.places or fact.nation))
