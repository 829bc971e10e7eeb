"""The world's countries, areas and towns, by name. docs/places.md gives the file's format."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Final, NamedTuple, final

from kgx.errors import InputError, ProfileError, unknown
from kgx.lexicon import shapes as shape
from kgx.lexicon.dictionary import Dictionary
from kgx.lexicon.gazetteer import fold, key
from kgx.lexicon.tokens import Tokens
from kgx.read.text import read_text

COUNTRY: Final = "country"
ADJECTIVE: Final = "adjective"
CONTINENT: Final = "continent"
_COUNTRY_WEIGHT: Final = 8.5
_LONGEST_NAME: Final = 9
_REMEMBERED: Final = 200_000
_POINT: Final = r"-?[0-9]{1,2}+(?:\.[0-9]++)?+\t-?[0-9]{1,3}+(?:\.[0-9]++)?+"
_PLACE: Final = (
    rf"[^\t\n]++\t[^\t\n]++\t(?:area|district|town)\t[^\t\n]++\t[^\t\n]*+\t{_POINT}"
    r"\t[0-9]++(?:\.[0-9]++)?+ *+"
)
_ROW: Final = re.compile(rf"[^\t\n]*+\t{_PLACE}").fullmatch
_COUNTRY: Final = re.compile(rf"@country(?:\t[^\t]+){{3}}\t{_POINT}(?:\t[^\t]*)*").fullmatch
_EXPECTED: Final = (
    "expected key, name, code, kind (area, district or town), country, area, latitude, longitude "
    "and weight; or @country, @ordinary or @iri with their cells; with tabs between them"
)


class Place(NamedTuple):
    name: str
    code: str
    kind: str
    country: str
    area: str
    """The code of the first-level area that it lies in, within its country."""
    latitude: float
    longitude: float
    weight: float
    """The logarithm of its population."""


class Named(NamedTuple):
    """A listed name in a text."""

    stop: int
    key: str
    places: tuple[Place, ...]


@final
class World:
    """The rows stay as sorted lines, and only those that a text asks for are read."""

    def __init__(self, paths: Sequence[Path], countries: Dictionary) -> None:
        self.countries: dict[str, Place] = {}
        """By code."""
        self.ordinary: set[str] = set()
        """The keys that are also common words."""
        self._iri, self._labels = "", countries.concepts
        self._rows: list[str] = []
        self._own: dict[str, list[Place]] = {}
        self._words: dict[str, str] = {}
        self._known: dict[str, tuple[tuple[Place, ...], bool]] = {}
        if faults := [fault for path in paths for fault in self._load(path)]:
            raise ProfileError(faults[:20])
        by_label = {country.name: country for country in self.countries.values()}
        for label, concept in countries.concepts.items():
            nowhere = Place(label, "", CONTINENT, "", "", 0, 0, _COUNTRY_WEIGHT)
            for name in dict.fromkeys(map(key, (label, *concept.synonyms))):
                self._own.setdefault(name, []).append(by_label.get(label, nowhere))
        self._rows += [f"{name}\t" for name in self._own]
        self._rows.sort()

    def _load(self, path: Path) -> Iterator[InputError]:
        for number, line in enumerate(read_text(path).split("\n"), 1):
            if _ROW(line) and line[0] != "#":
                self._rows.append(key(line.split("\t")[1]) + line if line[0] == "\t" else line)
            elif line.strip() and line[0] != "#" and (cause := self._set(line.rstrip())):
                yield InputError(path, cause, number)

    def _set(self, line: str) -> str:
        """Apply a setting, or say what is wrong with it."""
        setting, *cells = line.split("\t")
        if setting == "@ordinary" and len(cells) == 1:
            self.ordinary.add(key(cells[0]))
        elif setting == "@iri" and len(cells) == 1 and "{code}" in cells[0]:
            self._iri = cells[0]
        elif not _COUNTRY(line):
            return _EXPECTED
        elif cells[1] not in self._labels:
            return unknown(COUNTRY, cells[1], self._labels)
        else:
            country, name, code, north, east, *adjectives = cells
            point = float(north), float(east)
            place = Place(name, code, COUNTRY, country, "", point[0], point[1], _COUNTRY_WEIGHT)
            self.countries[country] = place
            for adjective in filter(None, adjectives):
                self._own.setdefault(key(adjective), []).append(place._replace(kind=ADJECTIVE))
        return ""

    def iri(self, place: Place) -> str:
        return self._iri.replace("{code}", place.code)

    def longest(self, tokens: Tokens, first: int) -> Named | None:
        """The longest name that starts at a token, and ends in a capitalised word or its stop."""
        if len(self._words) + len(self._known) > _REMEMBERED:
            self._words.clear()
            self._known.clear()
        name, found = "", None
        for at in range(first, min(first + _LONGEST_NAME, tokens.count)):
            if at > first and tokens.gaps[at] == shape.PARAGRAPH:
                break
            if (word := self._words.get(piece := tokens.piece(at))) is None:
                word = self._words[piece] = fold(tokens.quote(at, at + 1))
            name = f"{name} {word}" if name else word
            places, goes_on = self._lookup(name)
            if places and tokens.shapes[at] not in shape.SMALL:
                found = Named(at + 1, name, places)
            if not goes_on:
                break
        return found

    def _lookup(self, name: str) -> tuple[tuple[Place, ...], bool]:
        """The places with a key, and whether a longer key starts with it."""
        if (known := self._known.get(name)) is None:
            rows = self._rows
            low = high = bisect_left(rows, start := f"{name}\t")
            while high < len(rows) and rows[high].startswith(start):
                high += 1
            listed = [_place(row) for row in rows[low:high] if not row.endswith("\t")]
            places = [place for place in listed if place.country in self.countries]
            goes_on = high < len(rows) and rows[high].startswith(f"{name} ")
            known = self._known[name] = (*self._own.get(name, ()), *places), goes_on
        return known


def _place(row: str) -> Place:
    _, name, code, kind, country, area, north, east, weight = row.split("\t")
    return Place(name, code, kind, country, area, float(north), float(east), float(weight))
