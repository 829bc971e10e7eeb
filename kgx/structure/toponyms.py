"""Find the world's places in a text, and choose among namesakes by the countries around them."""

import re
from collections import defaultdict
from typing import Final, final

from kgx.lexicon import shapes as shape
from kgx.lexicon.automaton import Match
from kgx.lexicon.tokens import Tokens
from kgx.lexicon.world import ADJECTIVE, CONTINENT, COUNTRY, Named, Place, World
from kgx.model import Mention
from kgx.model.mention import BY_POSITION, Values
from kgx.profile import Profile

_CAPITAL: Final = re.compile(f"[{shape.CAPITALS}]")
_NOUNS: Final = shape.CAPITAL + shape.UPPER
_DATELINE: Final = re.compile(f"[{shape.CAPITALS}0.,]{{0,8}}[-(:]").match
_BETWEEN: Final = shape.LINK + shape.COMMA + shape.OPENING
"""What stands between two places of a list."""
_UNITS: Final = ("area", "district", "town")
_NATIONAL: Final = (COUNTRY, ADJECTIVE, CONTINENT)
_FAMOUS: Final = {"area": 5.7, "district": 6.3, "town": 5.6}
"""The weight from which a name needs no cue."""
_LARGE: Final = 4.7
_VOTES: Final = {COUNTRY: 4.0, ADJECTIVE: 2.0, CONTINENT: 0.0}
_ENOUGH_VOTES: Final = 2.0
_LEAST_VOTES: Final = 0.4
_LONGEST_UNLISTED: Final = 3
# What the context adds to a place's weight, which grows by one for ten times the people.
_FOR_COUNTRY, _FOR_AREA, _FOR_UNIT, _FOR_LEVEL = 3.0, 1.5, 1.2, 0.3


@final
class _Name:
    """A listed name, and what stands around it."""

    def __init__(self, first: int, named: Named, unit: str, cued: bool, dateline: bool) -> None:
        self.first, self.stop, self.key, self.places = first, named.stop, named.key, named.places
        self.unit = unit
        """The kind of place that the text says it is."""
        self.cued, self.dateline = cued, dateline
        self.is_inside = False
        """Whether it starts a longer name, such as that of a ministry."""


def with_toponyms(
    tokens: Tokens, mentions: list[Mention], kind: str, profile: Profile
) -> list[Mention]:
    """The mentions, and the places of the type `kind`. A country takes the place of a namesake."""
    pattern = profile.lexicon.patterns.get(profile.settings.structure.place_cues or "")
    cues = pattern.scan_sentences(tokens) if pattern else []
    types = profile.settings.types
    names = [m for m in mentions if types[m.type].dictionary or types[m.type].reads == "date"]
    reader = _Reader(tokens, profile.worlds[kind], cues, names)
    places = reader.mentions(kind, types[kind].countries or kind)
    taken = {place.first for place in places}
    kept = [m for m in mentions if m.first not in taken or not types[m.type].dictionary]
    return sorted(kept + places, key=BY_POSITION)


def values_of(place: Place, world: World) -> Values:
    if place.kind == CONTINENT:
        return (("kind", place.kind),)
    return (
        *(("kind", place.kind), ("code", place.code), ("country", place.country)),
        *([("area", place.area)] if place.area else []),
        *(("latitude", place.latitude), ("longitude", place.longitude)),
        *([("iri", world.iri(place))] if world.iri(place) else []),
    )


@final
class _Reader:
    def __init__(
        self, tokens: Tokens, world: World, cues: list[Match], names: list[Mention]
    ) -> None:
        self._tokens, self._world = tokens, world
        self._before = {cue.stop: cue for cue in cues}
        self._after = {cue.first: cue for cue in cues}
        self._taken = {at: m.stop for m in names for at in range(m.first, m.stop)}
        self._starts = set(tokens.sentences)
        self._titles: dict[int, bool] = {}
        self._names = self._listed()
        self._ballots = {name.key: self._ballot(name) for name in self._names}
        self._votes: dict[str, float] = defaultdict(float)
        self._areas: dict[tuple[str, str], set[str]] = defaultdict(set)
        self._parts: dict[tuple[str, str], set[str]] = defaultdict(set)
        """By area, its own names in the text, and those of the places that it surely holds."""
        for name in self._names:
            self._ballots[name.key] = max(
                self._ballots[name.key], self._ballot(name), key=lambda b: sum(b.values())
            )
            for place in name.places:
                self._areas[place.country, place.area].update([name.key] * (place.kind == "area"))
                if name.unit == place.kind != "area":
                    self._parts[place.country, place.area].add(name.key)
        self._divided = {country for (country, _), names in self._areas.items() if names}
        for ballot in self._ballots.values():
            for country, votes in ballot.items():
                self._votes[country] += votes

    def mentions(self, kind: str, country_kind: str) -> list[Mention]:
        tokens, found, last = self._tokens, [], -9
        chosen: dict[str, Place] = {}
        for name in self._names:
            place = self._likeliest(name)
            is_listed = name.first - last == 1 and tokens.shapes[last] in _BETWEEN
            is_listed |= place.kind == "district" and self._follows_town(name.first)
            if self._is_sure(name, place, is_listed):
                chosen.setdefault(name.key, place)
                name.cued |= is_listed
                last = name.stop
        for name in self._names:
            if name.key in chosen and self._may_repeat(name, chosen[name.key]):
                place = self._likeliest(name) if name.unit else chosen[name.key]
                values = values_of(place, self._world) + (("dateline", True),) * name.dateline
                own = country_kind if place.kind in _NATIONAL else kind
                found.append(tokens.mention(own, place.name, name.first, name.stop, values))
        self._taken |= {at: m.stop for m in found for at in range(m.first, m.stop)}
        return found + self._unlisted(kind)

    def _listed(self) -> list[_Name]:
        tokens, names, free = self._tokens, list[_Name](), 0
        for capital in _CAPITAL.finditer(tokens.shapes):
            first = capital.start()
            if first < free or not (named := self._world.longest(tokens, first)):
                continue
            is_country = named.places[0].kind == COUNTRY
            if self._taken.get(first, 0) >= named.stop + is_country or self._is_word(first, named):
                continue
            before, after = self._before.get(first), self._after.get(named.stop)
            around = self._after.get(first)
            if any(cue and cue.value == "ignore" for cue in (before, after, around)):
                continue
            units = [self._unit_before(before), self._unit_after(after)]
            is_apart = first == free and not (names and names[-1].is_inside)
            if not (before or is_apart or is_country) and self._goes_on(first - 1):
                continue  # A surname.
            dateline = first in self._starts and bool(_DATELINE(tokens.shapes, named.stop))
            dateline |= tokens.shapes[first] == shape.UPPER and not self._is_title(first)
            cued = before is not None and before.value not in ("part", "speaker")
            name = _Name(first, named, max(units), cued, dateline and not is_country)
            name.is_inside = not name.unit and self._goes_on(named.stop - 1) and not dateline
            names.append(name)
            free = named.stop
        return names

    def _is_word(self, first: int, named: Named) -> bool:
        """Whether it is a linking word, or "Us" for "US"."""
        form = self._tokens.shapes[first]
        if named.stop - first > 1:
            return False
        return form not in _NOUNS or (len(named.key) < 3 and form != shape.UPPER)

    def _unit_before(self, cue: Match | None) -> str:
        """As in "the village of"."""
        is_linked = cue and self._tokens.shapes[cue.stop - 1] in shape.LINKS + shape.COLON
        return cue.value or "" if cue and is_linked and cue.value in _UNITS else ""

    def _unit_after(self, cue: Match | None) -> str:
        is_near = cue and self._tokens.gaps[cue.first] == shape.SPACE
        return cue.value or "" if cue and is_near and cue.value in _UNITS else ""

    def _goes_on(self, at: int) -> bool:
        """Whether a token and the next are capitalised words of one name."""
        shapes, gaps = self._tokens.shapes, self._tokens.gaps
        if shapes[at] not in _NOUNS or shapes[at + 1] not in _NOUNS or gaps[at + 1] != shape.SPACE:
            return False
        return at + 1 not in self._starts and not self._is_title(at)

    def _is_title(self, at: int) -> bool:
        """Whether most words of a token's sentence have capitals, which then tell nothing."""
        tokens = self._tokens
        sentence = tokens.sentence_of(at)
        if (known := self._titles.get(sentence)) is None:
            shapes = tokens.shapes[tokens.sentences[sentence] : tokens.sentences[sentence + 1]]
            capitals = shapes.count(shape.CAPITAL) + shapes.count(shape.UPPER)
            known = self._titles[sentence] = capitals > 3 + 4 * shapes.count(shape.LOWER)
        return known

    def _is_famous(self, name: _Name, place: Place) -> bool:
        return place.weight >= _FAMOUS.get(place.kind, 0) and name.key not in self._world.ordinary

    def _ballot(self, name: _Name) -> dict[str, float]:
        """A name's vote for the countries of the text, shared among its bearers by population."""
        largest = max(name.places, key=lambda place: place.weight)
        if largest.kind in _NATIONAL:
            return {largest.country: _VOTES[largest.kind]}
        if self._is_famous(name, largest):
            votes = 1.0 if name.dateline or name.is_inside else 2.0
        elif name.unit or (name.key not in self._world.ordinary and (name.cued or name.dateline)):
            votes = 1.0 if name.unit or not name.is_inside else 0.0
        else:
            return {}
        total = sum([10 ** (place.weight / 2) for place in name.places])
        ballot: dict[str, float] = defaultdict(float)
        for place in name.places:
            ballot[place.country] += votes * 10 ** (place.weight / 2) / total
        return ballot

    def _support(self, name: _Name, place: Place) -> float:
        """The votes of the other names for a place's country."""
        return self._votes.get(place.country, 0) - self._ballots[name.key].get(place.country, 0)

    def _likeliest(self, name: _Name) -> Place:
        def score(place: Place) -> float:
            support = self._support(name, place)
            kin = self._parts if place.kind == "area" else self._areas
            return (
                place.weight
                + _FOR_COUNTRY * min(support / _ENOUGH_VOTES, 1) * (place.kind not in _NATIONAL)
                + _FOR_COUNTRY / 10 * min(support / _ENOUGH_VOTES, 5)
                + _FOR_AREA * bool(kin[place.country, place.area] - {name.key})
                + _FOR_UNIT * (name.unit == place.kind)
                + _FOR_LEVEL * (place.kind == "area")
            )

        return max(name.places, key=score) if name.places[1:] else name.places[0]

    def _is_sure(self, name: _Name, place: Place, is_listed: bool) -> bool:
        if place.kind in _NATIONAL:
            return True
        if name.is_inside:
            return place.kind == "area" and self._is_famous(name, place)
        is_supported = self._support(name, place) >= _LEAST_VOTES
        own = sum(self._ballots[name.key].values())
        is_alone = sum(self._votes.values()) - own < 2 * _LEAST_VOTES
        if self._is_astray(name, place):
            return False
        if name.unit:
            return is_supported or is_alone or self._is_famous(name, place)
        if name.key in self._world.ordinary:
            is_cued = (name.cued or is_listed) and not self._is_title(name.first)
            return is_supported and is_cued and (place.kind == "area" or " " in name.key)
        if self._is_famous(name, place):
            return True
        if is_supported:
            is_speaker = name.stop in self._after and self._after[name.stop].value == "speaker"
            is_large = place.kind == "area" or (place.kind == "district" and place.weight >= _LARGE)
            return name.cued or is_listed or name.dateline or (is_large and not is_speaker)
        return is_alone and (name.cued or name.dateline) and place.weight >= _LARGE

    def _follows_town(self, first: int) -> bool:
        """As the second name of an address does."""
        shapes = self._tokens.shapes
        return (
            first > 1 and shapes[first - 2] == shape.CAPITAL and shapes[first - 1] in _BETWEEN[1:]
        )

    def _is_astray(self, name: _Name, place: Place) -> bool:
        """Whether a common name fits none of the areas that the text names in its country."""
        alike = [other for other in name.places if other.country == place.country]
        if place.kind == "area" or len({other.area for other in alike}) < 2:
            return False
        is_outside = place.country in self._divided and not self._areas[place.country, place.area]
        return is_outside and not self._is_famous(name, place)

    def _may_repeat(self, name: _Name, place: Place) -> bool:
        """Whether a name that is a place somewhere in the text is one here too."""
        if place.kind == ADJECTIVE:
            return not name.is_inside
        if name.key in self._world.ordinary and place.kind not in _NATIONAL:
            return bool(name.cued or name.unit or " " in name.key)
        return not name.is_inside or place.kind in ("area", COUNTRY)

    def _unlisted(self, kind: str) -> list[Mention]:
        """The capitalised words beside a word such as "village", though no file lists them."""
        tokens, found = self._tokens, []

        def run(start: int, step: int) -> range:
            at = start
            while 0 <= at < tokens.count and tokens.shapes[at] == shape.CAPITAL:
                if at in self._taken or at in self._starts or at in self._after:
                    return (
                        range(0) if at in self._starts or at in self._taken else bounds(start, at)
                    )
                at += step
            return bounds(start, at)

        def bounds(start: int, end: int) -> range:
            return range(start, end) if end >= start else range(end + 1, start + 1)

        for cue in self._after.values():
            if cue.value not in _UNITS or self._is_title(cue.first):
                continue
            words = range(0)
            if self._unit_after(cue) and not self._goes_on(cue.stop - 1):
                words = run(cue.first - 1, -1)
            if not words and self._unit_before(cue):
                words = run(cue.stop, 1)
            if 0 < len(words) <= _LONGEST_UNLISTED:
                label, values = tokens.quote(words.start, words.stop), (("kind", cue.value or ""),)
                found.append(tokens.mention(kind, label, words.start, words.stop, values))
                self._taken |= dict.fromkeys(words, words.stop)
        return found
