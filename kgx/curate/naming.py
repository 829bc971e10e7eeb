"""Spot the synonyms and causes that a text gives for known names: "X, also known as Y"."""

from bisect import bisect_right
from collections.abc import Collection, Iterator
from typing import NamedTuple

from kgx.curate.sightings import Sighting, example
from kgx.lexicon import shapes as shape
from kgx.lexicon.automaton import Match
from kgx.lexicon.language import lower, unaccented
from kgx.lexicon.names import LATIN
from kgx.lexicon.tokens import Tokens
from kgx.model import Mention
from kgx.profile import Profile

_LONGEST_TERM, _LONGEST_ASIDE = 7, 8
"""In tokens: a name, and what stands in brackets between it and a cue."""
_LONGEST_ABBREVIATION = 8
"""In letters."""
_WORDS = shape.LOWER + shape.CAPITAL + shape.UPPER + shape.INITIAL


class _Side(NamedTuple):
    """The words before or after a cue: a known name, a term, or a class word alone."""

    first: int
    stop: int
    name: Mention | None = None


class Naming:
    """Reads a profile's naming cues. `kinds` are the types whose synonyms are wanted."""

    def __init__(self, profile: Profile, kinds: Collection[str | None]) -> None:
        settings, self._key = profile.settings, profile.manifest.language.key
        pattern = settings.structure.naming_cues
        self._cues = profile.lexicon.patterns[pattern] if pattern else None
        self._kinds = kinds
        caused = {name for name, kind in settings.types.items() if kind.latin == "cause"}
        self._caused = caused or set(settings.structure.topics) or kinds
        concepts = [c for d in profile.dictionaries.values() for c in d.concepts.values()]
        self._latin = {self._key(n) for c in concepts for n, tag in c.translations if tag == LATIN}
        self._listed = self._latin | {
            self._key(name) for c in concepts for name in (c.label, *c.synonyms)
        }

    def __call__(self, tokens: Tokens, mentions: list[Mention]) -> Iterator[Sighting]:
        if not self._cues:
            return
        matches = self._cues.scan_sentences(tokens)
        # An abbreviation that only this text defines is a mention, and still worth listing.
        names = [
            m
            for m in mentions
            if m.type in self._kinds and (not m.text.isalpha() or self._key(m.text) in self._listed)
        ]
        text = _Text(tokens, names, matches, self._caused)
        listing: _Side | None = None  # The last synonym, with the name that it was given for.
        for cue in (match for match in matches if match.value not in (None, "ignore")):
            before, after = text.before(cue.first), text.after(cue.stop)
            if not after:
                continue
            goes_on = listing and listing.stop == cue.first and text.is_plain(cue)
            if goes_on:
                before = listing
            if not before or bool(before.name) == bool(after.name):
                continue
            known, term = (before, after) if before.name else (after, before)
            name, words = known.name, tokens.quote(term.first, term.stop)
            if not name or text.is_class(term) or self._key(words) in self._listed:
                continue
            if cue.value != "synonym":
                is_agent = (term is after) == (cue.value == "caused-by")
                if not self._is_cause(text, name, term, is_agent=is_agent):
                    continue
            elif not text.is_plain(cue):
                listing = after._replace(name=before.name) if before.name else None
            elif not text.is_apposed(before, cue, after, term, listed=bool(goes_on)):
                continue
            reason = "synonym" if cue.value == "synonym" else "cause"
            quoted = example(tokens, before.first, after.stop)
            yield Sighting(words, reason, name.type, name.label, quoted)

    def _is_cause(self, text: "_Text", name: Mention, term: _Side, *, is_agent: bool) -> bool:
        """Much causes and is caused that has no name: "losses", "the bite of a tick"."""
        if name.type not in self._caused:
            return False
        if is_agent:
            return text.is_classed(term) or text.is_capitalised(term) or text.is_lone(term)
        return text.is_classed(term) or self._key(name.text) in self._latin


class _Text:
    """Finds where the names and terms beside a cue start and end."""

    def __init__(
        self, tokens: Tokens, names: list[Mention], matches: list[Match], caused: Collection[object]
    ) -> None:
        self._tokens, self._shapes = tokens, tokens.shapes
        self._covering = {at: name for name in names for at in range(name.first, name.stop)}
        self._topics = [name for name in names if name.type in caused]
        self._classes = {at for m in matches if not m.value for at in range(m.first, m.stop)}
        self._barred = {at for m in matches if m.value for at in range(m.first, m.stop)}
        self._starts = set(tokens.sentences)

    def before(self, stop: int) -> _Side | None:
        if stop in self._starts:
            return None
        if self._shapes[stop - 1] == shape.CLOSING:
            stop = self._shapes.rfind(shape.OPENING, max(stop - _LONGEST_ASIDE, 0), stop)
        for end in (stop, stop - 1) if stop - 1 in self._classes else (stop,):
            if (name := self._covering.get(end - 1)) and self._is_whole(name, stop):
                return _Side(name.first, stop, name)
        first = stop
        while first > 0 and self._is_word(first - 1):
            first -= 1
            if stop - first > _LONGEST_TERM:
                return None
            if first in self._starts or self._opens_name(first):
                break
        side = _Side(first, stop)
        if stop - first == 1 and self.is_class(side):
            return side._replace(name=self._meant(first))
        return self._term(side)

    def after(self, first: int) -> _Side | None:
        stop = first
        while stop not in self._starts and self._is_word(stop):
            stop += 1
            if stop - first > _LONGEST_TERM:
                return None
            if stop - 1 in self._classes and stop not in self._classes:
                break
        name = self._covering.get(first)
        if name and first not in self._starts and self._is_whole(name, stop):
            return _Side(first, max(stop, name.stop), name)
        return self._term(_Side(first, stop))

    def is_plain(self, cue: Match) -> bool:
        """Whether a cue has only signs and linking words, which have many other uses."""
        return not any(form in _WORDS for form in self._shapes[cue.first : cue.stop])

    def is_apposed(
        self, before: _Side, cue: Match, after: _Side, term: _Side, *, listed: bool
    ) -> bool:
        """Whether the two sides of a plain cue name one thing, and are no list or remark."""
        signs, closing = self._shapes[cue.first : cue.stop], self._shapes[after.stop]
        if shape.OPENING in signs and closing != shape.CLOSING:
            return False
        one, other = (self._tokens.quote(side.first, side.stop) for side in (before, after))
        if _abbreviates(other, one) or _abbreviates(one, other):
            return True
        if shape.OPENING in signs:
            return self.is_classed(term)
        in_list = before.first > 0 and self._shapes[before.first - 1] == shape.COMMA
        set_off = shape.COMMA in signs and closing in shape.COMMA + shape.STOP
        return listed or (set_off and not in_list)

    def is_class(self, side: _Side) -> bool:
        return all(at in self._classes for at in range(side.first, side.stop))

    def is_classed(self, side: _Side) -> bool:
        return side.stop - 1 in self._classes

    def is_capitalised(self, side: _Side) -> bool:
        return self._shapes[side.first] in shape.CAPITALS and (
            side.first not in self._starts or side.stop - side.first > 1
        )

    def is_lone(self, side: _Side) -> bool:
        """Whether it is one word that ends its clause."""
        return side.stop - side.first == 1 and self._shapes[side.stop] in shape.STOP + shape.COMMA

    def _opens_name(self, at: int) -> bool:
        """Whether a capitalised word follows one in small letters."""
        return self._shapes[at - 1 : at + 1] == shape.LOWER + shape.CAPITAL

    def _is_whole(self, name: Mention, stop: int) -> bool:
        """A class word leaves a topic what it is, but makes another thing of a subject."""
        return name.stop >= stop or (
            name.stop == stop - 1 and name.stop in self._classes and self._meant(stop) is name
        )

    def _meant(self, at: int) -> Mention | None:
        """The last topic before a token, in its sentence or the one before."""
        count = bisect_right(self._topics, at, key=lambda name: name.stop)
        start = self._tokens.sentences[max(self._tokens.sentence_of(at) - 1, 0)]
        return self._topics[count - 1] if count and self._topics[count - 1].first >= start else None

    def _term(self, side: _Side) -> _Side | None:
        """Words that hold a topic's name are found already."""
        if side.first >= side.stop or self._shapes[side.first] not in _WORDS:
            return None
        last = self._meant(side.stop)
        return None if last and last.stop > side.first else side

    def _is_word(self, at: int) -> bool:
        """Whether a token can be in a name. A link or a number must be tied to a word before it."""
        if self._shapes[at] in _WORDS:
            return at not in self._barred or self._is_tied(at)
        return self._shapes[at] in shape.LINKS + shape.NUMBER and self._is_tied(at)

    def _is_tied(self, at: int) -> bool:
        return (
            at > 0
            and self._shapes[at - 1] in shape.LETTERS + shape.NUMBER
            and " " not in self._tokens.quote(at - 1, at + 1)
        )


def _abbreviates(short: str, long: str) -> bool:
    """Whether a word in capitals starts as a name does, and takes its letters from it in order."""
    if " " in short or sum(map(str.isupper, short)) < 2 or len(short) > _LONGEST_ABBREVIATION:
        return False
    letters, full = (unaccented(lower(text)) for text in (short, long))
    rest = iter(full)
    return letters[0] == full[0] and all(c in rest for c in letters if c.isalpha())
