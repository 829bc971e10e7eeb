"""Spot, in one document, the phrases that may be names which the dictionaries lack."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from operator import ne

from kgx.curate.naming import Naming
from kgx.curate.sightings import Sighting, sighted
from kgx.lexicon import shapes as shape
from kgx.lexicon.dictionary import Key
from kgx.lexicon.language import lower, words
from kgx.lexicon.names import LATIN
from kgx.lexicon.tokens import Tokens
from kgx.lexicon.vocabulary import OTHER_WORD
from kgx.model import Concept, Extraction, Mention
from kgx.profile import Profile
from kgx.structure import Outline, segment
from kgx.structure.headings import first_words, is_title

_LATIN_WORD = re.compile(r"[a-z]{2,}(?:a|ae|as|i|is|um|us|ens|ans|ides|ex|ix|ys|or|on|ces|odes)")
_CONTENT = f"[{shape.LOWER}{shape.CAPITAL}{shape.UPPER}]"
_LINK = f"[{shape.LINK}{shape.CAPITAL_LINK}{shape.UPPER_LINK}{shape.INITIAL}]"
_TERM = re.compile(f"{_CONTENT}(?:{_LINK}{{0,2}}{_CONTENT}){{0,2}}")
_COMPLEMENT = re.compile(f"{_LINK}{{0,2}}{_CONTENT}")
_BINOMIAL = re.compile(f"(?={shape.CAPITAL}{shape.LOWER})")
_SHORTEST_MISSPELT, _SHORTEST_NAME = 5, 10
"""The letters of a word within a name, and of a whole name, for one wrong letter to be a slip."""
_PASSAGE = 80
"""The tokens that count as the text under a title."""


class Spotter:
    """Turns an extraction into sightings."""

    methods = ()

    def __init__(self, profile: Profile) -> None:
        self._profile, self._language = profile, profile.manifest.language
        structure, key = profile.settings.structure, self._language.key
        self._kinds = {structure.subjects, *structure.topics} - {None} or {*profile.dictionaries}
        self._naming = Naming(profile, self._kinds)
        self._names: dict[Key, Concept] = {}
        self._genera: dict[str, Concept] = {}
        links: Counter[str] = Counter()
        for concept in (c for d in profile.dictionaries.values() for c in d.concepts.values()):
            latin = [name for name, tag in concept.translations if tag == LATIN]
            self._genera |= {words(name)[0]: concept for name in latin}
            for name in (concept.label, *concept.synonyms, *latin):
                self._names.setdefault(key(name), concept)
                links.update(self._language.linking.intersection(words(lower(name))))
        self._links = {word for word, number in links.items() if 50 * number >= links.total()}
        """The linking words that names commonly hold."""
        self._words = {word for name in self._names for word in name}
        self._alike: dict[str, set[str]] = defaultdict(set)
        for word in self._words:
            for shorter in _shortened(word):
                self._alike[shorter].add(word)

    def __call__(self, extraction: Extraction) -> list[Sighting]:
        tokens = self._profile.lexicon.tokenize(extraction.document)
        mentions = self._profile.lexicon.find(tokens)
        outline = segment(tokens, mentions, self._profile)
        named = [m for m in mentions if m.type in self._profile.dictionaries]
        covering = {at: m for m in named for at in range(m.first, m.stop)}
        titles = dict(_titles(outline))
        return [
            *self._naming(tokens, named),
            *self._headings(outline, titles),
            *self._binomials(tokens, covering),
            *self._complements(tokens, covering, dict(titles.values())),
            *self._misspellings(tokens, covering),
        ]

    def _headings(self, outline: Outline, titles: dict[int, tuple[int, int]]) -> Iterator[Sighting]:
        """A title that names nothing, among titles of its rank that do."""
        tokens = outline.tokens
        ranks: dict[tuple[int, bool], list[tuple[int, Mention | None]]] = defaultdict(list)
        for sentence, (lead, _) in titles.items():
            mark, heading = outline.layout.get(sentence), outline.headings.get(sentence)
            names = (*heading.subjects, *heading.topics) if heading else ()
            rank = mark.level if mark else 0, tokens.shapes[lead] == shape.UPPER
            ranks[rank].append((sentence, min(names, key=lambda m: m.first, default=None)))
        keys = {s: self._language.key(tokens.quote(*span)) for s, span in titles.items()}
        repeats = Counter(keys.values())
        for peers in ranks.values():
            for at, (sentence, name) in enumerate(peers):
                lead, stop = titles[sentence]
                heading = outline.headings.get(sentence)
                if name or (heading and heading.opening) or sentence in outline.avoided:
                    continue
                if any(m.first < stop for m in outline.mentions.get(sentence, ())):
                    continue
                if _TERM.fullmatch(tokens.shapes, lead, stop) and self._joined(tokens, lead, stop):
                    beside = [peer for _, peer in peers[max(at - 1, 0) : at + 2] if peer]
                    kinds = {peer.type for peer in beside}
                    between = len(beside) == 2 and len(kinds) == 1
                    latin = bool(beside) and _opens_latin(tokens, stop)
                    taken_up = bool(beside) and self._comes_again(tokens, lead, stop)
                    telling = (between or latin or taken_up) and repeats[keys[sentence]] <= 2
                    kind = beside[0].type if beside else ""
                    yield sighted(tokens, lead, stop, "heading", kind, "", telling)

    def _comes_again(self, tokens: Tokens, lead: int, stop: int) -> bool:
        """Whether the text under a title takes up its words, as it does those of a topic."""
        key = self._language.key
        below = (
            key(tokens.quote(stop, min(stop + _PASSAGE, tokens.count)))
            if stop < tokens.count
            else ()
        )
        return f" {' '.join(key(tokens.quote(lead, stop)))} " in f" {' '.join(below)} "

    def _binomials(self, tokens: Tokens, covering: dict[int, Mention]) -> Iterator[Sighting]:
        """Two Latin words: in brackets after a name, or of a genus that the dictionaries know."""
        for found in _BINOMIAL.finditer(tokens.shapes):
            if (at := found.start()) + 1 in covering or not _is_latin(tokens, at + 1):
                continue
            if self._is_cue(tokens, at + 1):
                continue
            kin = self._genera.get(tokens.quote(at, at + 1))
            bracketed = _opens_latin(tokens, at - 1)
            if kin or bracketed:
                before = covering.get(at - 2) if bracketed else None
                kind = kin.type if kin else before.type if before else ""
                yield sighted(tokens, at, at + 2, "latin", kind, before.label if before else "")

    def _complements(
        self, tokens: Tokens, covering: dict[int, Mention], titles: dict[int, int]
    ) -> Iterator[Sighting]:
        """A name and the words after it, which tell if they make a title or have a Latin name."""
        for name in (m for at, m in covering.items() if at == m.first and m.type in self._kinds):
            stop = name.stop
            for _ in range(3):
                found = _COMPLEMENT.match(tokens.shapes, stop)
                if not found or not self._joined(tokens, stop - 1, stop := found.end()):
                    break
                if not self._qualifies(tokens, name, *found.span(), covering.get(stop - 1)):
                    break
                telling = titles.get(name.first) == stop or _opens_latin(tokens, stop)
                if self._language.key(tokens.quote(name.first, stop)) not in self._names:
                    kind, label = name.type, name.label
                    yield sighted(tokens, name.first, stop, "complement", kind, label, telling)

    def _qualifies(
        self, tokens: Tokens, name: Mention, first: int, stop: int, other: Mention | None
    ) -> bool:
        """Whether a word goes on with a name, and is not the next of a list or a remark on it."""
        linked, last = stop - first > 1, stop - 1
        if other:
            subjects = self._profile.settings.structure.subjects
            return other.first < last or (linked and other.type == subjects != name.type)
        word = tokens.quote(last, stop)
        if not linked and (tokens.shapes[last] == shape.CAPITAL or word.title() in self._genera):
            return False
        return not self._is_cue(tokens, last)

    def _is_cue(self, tokens: Tokens, at: int) -> bool:
        """Whether a word is one that only the grammars know."""
        word = self._language.stem(tokens.quote(at, at + 1))
        return tokens.symbols[at] != OTHER_WORD and word not in self._words

    def _misspellings(self, tokens: Tokens, covering: dict[int, Mention]) -> Iterator[Sighting]:
        """Words that would be a known name, but for one letter."""
        for at in (found.start() for found in re.finditer(OTHER_WORD, tokens.symbols)):
            if at >= tokens.count or at in covering:
                continue
            word = self._language.stem(tokens.quote(at, at + 1))
            alike = {known for part in _shortened(word) for known in self._alike.get(part, ())}
            for known in sorted(known for known in alike if _is_slip(word, known)):
                if sighting := self._respelled(tokens, at, known):
                    yield sighting
                    break

    def _respelled(self, tokens: Tokens, at: int, known: str) -> Sighting | None:
        key = self._language.key
        for first in range(max(at - 3, 0), at + 1):
            before = key(tokens.quote(first, at)) if first < at else ()
            for stop in range(min(at + 4, tokens.count), at, -1):
                name = *before, known, *(key(tokens.quote(at + 1, stop)) if stop > at + 1 else ())
                concept = self._names.get(name)
                if concept and concept.type in self._kinds and len("".join(name)) >= _SHORTEST_NAME:
                    return sighted(tokens, first, stop, "spelling", concept.type, concept.label)
        return None

    def _joined(self, tokens: Tokens, first: int, stop: int) -> bool:
        """Whether words are on one line, and linked only as the words of names are."""
        if any(gap in shape.NEW_LINE for gap in tokens.gaps[first + 1 : stop]):
            return False
        links = (at for at in range(first + 1, stop) if re.match(_LINK, tokens.shapes[at]))
        return all(lower(tokens.quote(at, at + 1)) in self._links for at in links)


def _titles(outline: Outline) -> Iterator[tuple[int, tuple[int, int]]]:
    """The sentences that are titles, with their tokens up to any bracket or colon."""
    tokens = outline.tokens
    spans = zip(first_words(tokens), pairwise(tokens.sentences), strict=True)
    for sentence, (lead, (first, stop)) in enumerate(spans):
        mark = outline.layout.get(sentence)
        alone = tokens.gaps[first] in shape.NEW_LINE and tokens.gaps[stop] in shape.NEW_LINE
        if (mark.kind == "heading" if mark else alone) and is_title(tokens, lead, stop):
            yield sentence, (lead, lead + len(re.split("[(:]", tokens.shapes[lead:stop])[0]))


def _is_latin(tokens: Tokens, at: int) -> bool:
    return bool(_LATIN_WORD.fullmatch(tokens.quote(at, at + 1).lower()))


def _opens_latin(tokens: Tokens, at: int) -> bool:
    """Whether a binomial in brackets starts here."""
    form = shape.OPENING + shape.CAPITAL + shape.LOWER
    return tokens.shapes.startswith(form, at) and all(_is_latin(tokens, at + n) for n in (1, 2))


def _is_slip(word: str, known: str) -> bool:
    """One letter added, dropped, changed or moved. A new start or ending makes another word."""
    if word == known or word[0] != known[0] or word[-1] != known[-1]:
        return False
    return (
        len(word) != len(known) or sum(map(ne, word, known)) == 1 or sorted(word) == sorted(known)
    )


def _shortened(word: str) -> list[str]:
    """A word, and the word less each letter. Words that differ by a slip share one."""
    if len(word) < _SHORTEST_MISSPELT:
        return []
    return [word[:at] + word[at + 1 :] for at in range(len(word) + 1)]
