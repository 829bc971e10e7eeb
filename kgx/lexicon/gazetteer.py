"""Places, found where the text leaves no doubt that a name is one.

A country has too many places to learn as words, and many are also words or surnames. So the rows
stay as sorted lines, searched only where a cue, an area's code or a compound name points.
"""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Final, NamedTuple, final

from kgx.errors import InputError, ProfileError, unknown
from kgx.lexicon import shapes as shape
from kgx.lexicon.language import Language, lower, unaccented, words
from kgx.lexicon.tokens import Tokens
from kgx.model import Mention
from kgx.read.text import read_text

_NOUNS: Final = shape.CAPITAL + shape.UPPER
_JOINING: Final = shape.LINKS + shape.COMMA + shape.LOWER
_AS_CAPITAL: Final = bytes.maketrans(shape.CAPITALS.encode(), b"A" * len(shape.CAPITALS))
_STROKED: Final = str.maketrans({"ø": "o", "đ": "d", "ð": "d", "ł": "l", "ı": "i", "ß": "ss"})
_LONGEST_NAME: Final = 9
_LONG_COMPOUND: Final = 3
_REMEMBERED: Final = 50_000

_CODE: Final = r"([0-9][0-9A-Z]{1,2})(?![\w%°/]|[.,-][0-9]| %)"
_CODE_AFTER: Final = re.compile(
    rf"\s{{0,3}}(?:(\()|[-–]) ?{_CODE}(?(1) ?[),;-]|(?! [a-z]{{3}}))"
).match
# Each of these starts with a literal, which makes it fast to search.
_COMPOUND: Final = re.compile(
    rf"-(?<=[^\W\d]-)(?:{_CODE}|(?:[a-zà-ÿ]{{1,7}}[-'’]){{0,3}}[A-ZÀ-Þ][A-Za-zÀ-ÿ-]*+)"
)
# Over the shapes of a text, with A for any capital.
_SIGN_AND_NUMBER: Final = re.compile(r"\((?<=A.)0"), re.compile(r"-(?<=A.)0")
_NAME_BACKWARDS: Final = re.compile(r"A(?:[al.]?l?A)*+").match
_HYPHENATED: Final = re.compile(r"[-\u2010\u2011][^\W\d]").match
_JOINED: Final = re.compile(r"[^\W\d][-\u2010\u2011]").match
_POSTCODE: Final = re.compile(r"[0-9]{2} ?[0-9]{3}\W{1,3}\Z").search

_SETTINGS: Final = {
    "@kind": "a kind, then an IRI that holds {code}",
    "@short": "an abbreviation, then the word in full",
    "@ordinary": "a name, then any phrases that may introduce it",
}
_COLUMNS: Final = (
    "expected key, name, code, kind and area, or for an area an empty cell and its region"
)


@lru_cache(_REMEMBERED)
def fold(word: str) -> str:
    return unaccented(lower(word)).translate(_STROKED)


def key(name: str) -> str:
    """The form under which a place's name is listed: its words, without capitals or accents."""
    return " ".join(map(fold, words(name)))


@lru_cache(_REMEMBERED)
def _last_word(name: str) -> str:
    return key(name).rpartition(" ")[2]


class _Place(NamedTuple):
    name: str
    area: str
    """The code of the area that it lies in, or its own if it is one."""
    is_area: bool
    values: tuple[tuple[str, str], ...]


@final
class _Name:
    """A listed name in a text, with its tokens, its characters and the places that bear it."""

    def __init__(
        self, key: str, places: tuple[_Place, ...], tokens: Tokens, first: int, stop: int
    ) -> None:
        self.key, self.places, self.first, self.stop = key, places, first, stop
        self.start, self.end = tokens.span(first, stop)


@final
class Gazetteer:
    """Finds the places listed in tab-separated files. docs/places.md gives format and rules."""

    def __init__(self, kind: str, paths: Sequence[Path], language: Language) -> None:
        self.kind = kind
        self._conjunctions = {*map(fold, language.conjunctions), ","}
        self._iris: dict[str, str] = {}
        self._short: dict[str, str] = {}
        self._ordinary: dict[str, list[str]] = {}
        self._regions: dict[str, str] = {}
        self._area_endings: set[str] = set()
        self._code_starts: set[str] = set()
        self._rows: list[str] = []
        self._known: dict[str, tuple[tuple[_Place, ...], bool]] = {}
        faults = [fault for path in paths for fault in self._load(path)]
        if faults:
            raise ProfileError(faults)
        self._rows.sort()

    def _load(self, path: Path) -> Iterator[InputError]:
        try:
            lines = read_text(path).split("\n")
        except InputError as fault:
            yield fault
            return
        # Rows share their last cells, so checking each distinct ending checks them all.
        endings: set[str] = set()
        inner: set[str] = set()
        rows = self._rows
        for number, line in enumerate(lines, 1):
            cells = line.split("\t", 3)
            if (keyless := line[:1] in "#@\t ") and line.lstrip()[:1] in "#@":
                if line.lstrip()[:1] == "@" and (cause := self._set(line.strip().split("\t"))):
                    yield InputError(path, cause, number)
                continue
            if len(cells) < 4 or not cells[1] or not cells[2]:
                yield InputError(path, f"{_COLUMNS}, with tabs between them", number)
                continue
            rows.append("\t".join([key(cells[1]), *cells[1:]]) if keyless else line)
            if cells[3] in inner:
                continue
            endings.add(cells[3])
            if len(tail := cells[3].split("\t")) < 3 or tail[1]:
                inner.add(cells[3])
            else:
                self._regions[cells[2]] = tail[2]
                self._area_endings.add(_last_word(cells[1]))
                self._code_starts.add(key(cells[2]).partition(" ")[0])
        causes = {ending: cause for ending in endings if (cause := self._fault(ending))}
        for number, line in enumerate(lines if causes else (), 1):
            if line[:1] not in "#@" and (cause := causes.pop(line.split("\t", 3)[-1], "")):
                yield InputError(path, cause, number)

    def _set(self, cells: list[str]) -> str:
        """Apply a setting, or say what is wrong with it."""
        setting = cells.pop(0)
        if setting == "@kind" and len(cells) == 2 and "{code}" in cells[1]:
            self._iris[cells[0]] = cells[1]
        elif setting == "@short" and len(cells) == 2:
            self._short[key(cells[0])] = key(cells[1])
        elif setting == "@ordinary" and cells:
            self._ordinary[key(cells[0])] = [key(phrase) for phrase in cells[1:]]
        elif setting in _SETTINGS:
            return f"{setting} takes {_SETTINGS[setting]}, with tabs between them"
        else:
            return unknown("setting", setting, _SETTINGS)
        return ""

    def _fault(self, ending: str) -> str:
        kind, *cells = ending.rstrip("\t").split("\t")
        if kind not in self._iris:
            return f'unknown kind "{kind}"; declare it on a line "@kind", with its IRI'
        if len(cells) != 1 and (len(cells) != 2 or cells[0]):
            return _COLUMNS
        if cells[0] and cells[0] not in self._regions:
            return f'unknown area "{cells[0]}"; give it a row, here or in an earlier file'
        return ""

    def find(self, tokens: Tokens, cued: set[int], regions: Collection[str]) -> list[Mention]:
        """The places, in order.

        `cued` holds the tokens that follow a cue, and `regions` the labels of the document's
        regions with their members.
        """
        mentions: list[Mention] = []
        done = 0
        for first in self._starts(tokens, cued):
            listed = False
            while first >= done and (name := self._longest(tokens, first)):
                done = name.stop
                place, after = self._settle(tokens, name, cued, listed, regions)
                if place is None:
                    break
                mentions.append(
                    tokens.mention(self.kind, place.name, name.first, name.stop, place.values)
                )
                first, listed = self._next_in_list(tokens, after), True
        return mentions

    def _starts(self, tokens: Tokens, cued: set[int]) -> list[int]:
        """The capitals that follow a cue, or may start a compound or a name with a code."""
        text, shapes = tokens.repaired, tokens.shapes.encode().translate(_AS_CAPITAL).decode()
        starts = {at for at in cued if shapes[at] == "A"}
        before_code = [
            found.start()
            for pattern in _SIGN_AND_NUMBER
            for found in pattern.finditer(shapes)
            if self._word(tokens, found.start() + 1) in self._code_starts
        ]
        for found in _COMPOUND.finditer(text):
            if found[1]:
                if found[1] in self._regions:
                    before_code.append(tokens.index(found.start()))
            elif found[0].count("-") > 1 or _last_word(found[0]) in self._area_endings:
                at = tokens.index(found.start() - 1)
                if shapes[at] == "A":
                    starts.add(at)
                if shapes[at - 1] == "A":
                    starts.add(at - 1)
        for stop in before_code:
            if name := _NAME_BACKWARDS(shapes[max(stop - _LONGEST_NAME, 0) : stop][::-1]):
                starts.update([at for at in range(stop - name.end(), stop) if shapes[at] == "A"])
        return sorted(starts)

    def _settle(
        self,
        tokens: Tokens,
        name: _Name,
        cued: set[int],
        listed: bool,
        regions: Collection[str],
    ) -> tuple[_Place | None, int]:
        """The one place that a name must mean, if any, and the token after it and its code."""
        text, after = tokens.repaired, name.stop
        if name.start > 1 and _JOINED(text, name.start - 2):
            return None, after
        code = _CODE_AFTER(text, name.end)
        if code and (places := [place for place in name.places if place.area == code[2]]):
            after = tokens.index(code.end())
        elif not (code and code[1] and code[2] in self._regions) and self._stands_alone(
            tokens, name, listed
        ):
            places = [p for p in name.places if not regions or self._regions[p.area] in regions]
            if places and not (listed or _is_compound(text, name) or name.first in cued):
                return None, after
        else:
            return None, after
        if len(places) > 1:
            places = [place for place in places if place.is_area]
        return (places[0] if len(places) == 1 else None), after

    def _word(self, tokens: Tokens, at: int) -> str:
        start, end = tokens.span(at, at + 1)
        return fold(tokens.repaired[start:end])

    def _longest(self, tokens: Tokens, first: int) -> _Name | None:
        """The longest listed name at a token."""
        best = None
        spelling, at = "", first
        while True:
            word = self._word(tokens, at)
            at += 1
            spelling += self._short.get(word, word)
            places, goes_on = self._known.get(spelling) or self._look_up(spelling)
            if places:
                best = _Name(spelling, places, tokens, first, at)
            if word in self._short and tokens.shapes[at] == shape.STOP:
                at += 1
            if not goes_on or tokens.gaps[at] == shape.PARAGRAPH:
                return best
            spelling += " "

    def _look_up(self, spelling: str) -> tuple[tuple[_Place, ...], bool]:
        """The places with a key, and whether a longer key starts with it."""
        rows = self._rows
        low, high = bisect_left(rows, f"{spelling}\t"), bisect_left(rows, f"{spelling} ")
        places = []
        for row in rows[low:high]:
            _, name, code, kind, area, *_ = row.split("\t")
            iri, region = self._iris[kind].replace("{code}", code), self._regions[area or code]
            values = ("code", code), ("iri", iri), ("region", region)
            places.append(_Place(name, area or code, not area, values))
        goes_on = high < len(rows) and rows[high].startswith(f"{spelling} ")
        if len(self._known) > _REMEMBERED:
            self._known.clear()
        found = self._known[spelling] = tuple(dict.fromkeys(places)), goes_on
        return found

    def _stands_alone(self, tokens: Tokens, name: _Name, listed: bool) -> bool:
        """Whether a name is neither the start of a longer one nor an ordinary word."""
        first, stop = name.first, name.stop
        following = tokens.shapes[stop] if tokens.gaps[stop] == shape.SPACE else shape.SIGN
        if following in _NOUNS or _HYPHENATED(tokens.repaired, name.end):
            return False
        if len(name.key) > 1 and name.key not in self._ordinary:
            return True
        if following in shape.LINKS and self._word(tokens, stop) not in self._conjunctions:
            return False
        phrases = self._ordinary.get(name.key, ())
        before = "".join(f" {self._word(tokens, at)}" for at in range(max(first - 4, 0), first))
        return any(listed or before.endswith(f" {phrase}") for phrase in phrases)

    def _next_in_list(self, tokens: Tokens, at: int) -> int:
        """The capital that follows a conjunction and any articles, or -1."""
        shapes = tokens.shapes
        if shapes[at] not in _JOINING or self._word(tokens, at) not in self._conjunctions:
            return -1
        after = at + 1
        while shapes[after] == shape.LINK and after <= at + 3:
            after += 1
        joined = (
            shapes[after] in shape.CAPITALS and shape.PARAGRAPH not in tokens.gaps[at : after + 1]
        )
        return after if joined else -1


def _is_compound(text: str, name: _Name) -> bool:
    """Whether a name is long enough to need no cue, and is not part of a postal address."""
    shortest = 2 if any(place.is_area for place in name.places) else _LONG_COMPOUND
    return (
        name.stop - name.first >= shortest
        and "-" in text[name.start : name.end]
        and not _POSTCODE(text, max(name.start - 10, 0), name.start)
    )
