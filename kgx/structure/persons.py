"""Cut the runs of capitalised words into the names of persons, and other names."""

import re
from collections.abc import Iterable
from typing import Final, final

from kgx.lexicon import shapes as shape
from kgx.lexicon.automaton import Match
from kgx.lexicon.gazetteer import fold
from kgx.lexicon.pieces import HYPHENS
from kgx.lexicon.tokens import Tokens
from kgx.model import Mention

_CAPITAL: Final = re.compile(f"[{shape.CAPITALS}]")
_LONGEST: Final = 5
"""In words, of a person's name."""
_LONGEST_OPENING: Final = 12
_NOT_IN_NAMES: Final = ("word", "joining", "being", "where", "before", "after")
_NICKNAMED: Final = shape.SMALL + shape.STOP + shape.SIGN
_QUOTES: Final = '"“”'


@final
class Name:
    """`words` are folded, without particles and suffix. `gender` comes from a title."""

    def __init__(self, first: int, stop: int, words: list[str]) -> None:
        self.first, self.stop, self.words = first, stop, words
        self.suffix = self.gender = ""
        self.is_person = False
        """If not, a short form may still make it one."""
        self.is_thing = self.is_sure = False


@final
class NameReader:
    def __init__(
        self,
        tokens: Tokens,
        cues: list[Match],
        mentions: list[Mention],
        titles: str | None,
        given: frozenset[str],
        common: frozenset[str],
    ) -> None:
        """The mentions of the type `titles` may stand before a name, as "Bishop" does."""
        self.tokens, self.cues, self.given, self.common = tokens, cues, given, common
        self.kinds = {at: c.value or "" for c in cues for at in range(c.first, c.stop)}
        self._starts = {cue.first: cue for cue in cues}
        self.listed = {at: m for m in mentions for at in range(m.first, m.stop)}
        self._titles, self._sentences = titles, set(tokens.sentences)
        self.is_caseless = (
            20 * len(_CAPITAL.findall(tokens.shapes)) < min(tokens.count, 60)
            and tokens.shapes[0] not in shape.CAPITALS
        )

    def names(self) -> list[Name]:
        if self.is_caseless:
            return self._caseless()
        names = self._opening()
        free = names[0].stop if names else 0
        for capital in _CAPITAL.finditer(self.tokens.shapes):
            if capital.start() >= free and self._opens(capital.start()):
                free = self._end_of_run(capital.start())
                names += self._cut(capital.start(), free)
        return names

    def _opening(self) -> list[Name]:
        """The words before the dates of a life that open a text: "Ivo II of Ham (1433-86)"."""
        shapes = self.tokens.shapes[: _LONGEST_OPENING + 1]
        end = shapes.find(shape.OPENING)
        end = min([end, *[at for at in range(end) if shapes[at] == shape.COMMA]])
        words = [at for at in range(end) if self._is_part(at, is_sure=True)]
        while words[1:] and self._is_title(words[0]):
            del words[0]
        is_plain = all(self.kinds.get(at) not in ("being", "after") for at in range(end))
        if not (words and is_plain and self._is_subject(0, shapes.find(shape.OPENING))):
            return []
        if any(self.kinds.get(at) == "thing" for at in words) or not self._opens(words[0]):
            return []
        name = self._name([at for at in words if self.kinds.get(at) != "suffix"] or words)
        name.is_person = name.is_sure = True
        name.gender = self._gender(range(words[0]))
        return [name]

    def _gender(self, titles: Iterable[int]) -> str:
        kinds = (self.kinds.get(at, "") for at in titles)
        return next(
            (kind.removeprefix("title-") for kind in kinds if kind.startswith("title-")), ""
        )

    def word(self, at: int) -> str:
        return fold(self.tokens.quote(at, at + 1))

    def _opens(self, at: int) -> bool:
        kind, listed = self.kinds.get(at, ""), self.listed.get(at)
        if self.tokens.shapes[at : at + 2] == shape.INITIAL + shape.STOP:
            return listed is None
        if kind == "where" and self.tokens.shapes[at + 1] == shape.STOP:  # "St. Louis"
            return self._is_capital(at + 2)
        if kind in _NOT_IN_NAMES or kind.startswith("pronoun") or kind == "suffix":
            return self._is_capital(at + 1) and self._is_prefix(at)
        return not (listed and listed.value("value"))

    def _is_prefix(self, at: int) -> bool:
        """As "San" is, or "April" before a surname."""
        is_where = self.kinds.get(at) == "where" and self.tokens.shapes[at] not in shape.LINKS
        return is_where or (at not in self.listed and self.word(at) in self.given)

    def _is_capital(self, at: int) -> bool:
        return self.tokens.shapes[at] in shape.CAPITALS and self.tokens.gaps[at] != shape.PARAGRAPH

    def _is_part(self, at: int, is_sure: bool = False) -> bool:
        """Of a name: a capitalised word, or the end of one such as "Mi-sun"."""
        shapes = self.tokens.shapes
        if shapes[at] != shape.LOWER or not at:
            return shapes[at] in shape.CAPITALS
        return self.tokens.piece(at)[0] in HYPHENS and (is_sure or self.word(at) not in self.common)

    def _end_of_run(self, first: int) -> int:
        tokens, stop = self.tokens, first + 1
        while stop - first < 4 * _LONGEST:
            at, shapes = stop, tokens.shapes
            if shapes[at] == shape.LOWER and self._is_part(at):
                stop += 1
                continue
            if shapes[at] == shape.STOP and shapes[at - 1] in shape.INITIAL + shape.CAPITAL_LINK:
                at += 1
            while self._is_inner(at) and at - stop < 3:
                at += 1
            is_bound = shapes[at] == shape.INITIAL or self.kinds.get(at - 1) == "particle"
            if not self._is_capital(at) or not (is_bound or self._opens(at)):
                break
            # Lines may be wrapped, but only a given name or an initial surely goes on.
            is_open = shapes[stop - 1] == shape.INITIAL or self.word(stop - 1) in self.given
            if tokens.gaps[at] == shape.LINE and not is_open:
                break
            stop = at + 1
        return stop

    def _is_inner(self, at: int) -> bool:
        """A particle, or a nickname's quotation mark."""
        tokens = self.tokens
        if tokens.shapes[at] == shape.SIGN and at < tokens.count:
            return self.word(at) in _QUOTES
        return tokens.shapes[at] in shape.SMALL and self.kinds.get(at) == "particle"

    def _is_title(self, at: int) -> bool:
        listed = self.listed.get(at)
        is_listed = listed is not None and listed.type == self._titles
        return is_listed or self.kinds.get(at, "").startswith("title")

    def _cut(self, first: int, stop: int) -> list[Name]:
        """A person's name starts after the last title, or else at the first given name."""
        words = [at for at in range(first, stop) if self._is_part(at)]
        is_given = {at: self.word(at) in self.given for at in words}
        titles = [at for at in words[:-1] if self._is_title(at) and not is_given.get(at - 1, False)]
        own = [at for at in words if not titles or at > titles[-1]]
        starts = [at for at in own[:-1] if is_given[at] and at not in self.listed]
        is_thing = any(self.kinds.get(at) == "thing" for at in own)
        if starts and not titles and not is_thing and not self._is_subject(first, stop):
            is_place = self.kinds.get(first) == "where" or self._has_initial(own[0])
            own = own if is_place else [at for at in own if at >= starts[0]]
        if is_given[own[0]] and not is_thing and not (first < 2 and self._is_subject(first, stop)):
            own = self._trimmed(own, is_given)
            if own[-1] + 1 < stop and self.kinds.get(own[-1] + 1) != "suffix":
                return [
                    *self._named(own, words, titles, is_given),
                    *self._cut_rest(own, words, stop),
                ]
        return self._named(own, words, titles, is_given)

    def _cut_rest(self, own: list[int], words: list[int], stop: int) -> list[Name]:
        rest = [at for at in words if at > own[-1]]
        return self._cut(rest[0], stop) if rest else []

    def _trimmed(self, own: list[int], is_given: dict[int, bool]) -> list[int]:
        """After a surname, a common word or a given name is no longer part of the name."""
        has_surname = False
        for number, at in enumerate(own[1:], 1):
            is_common = self.word(at) in self.common and not self._has_initial(at)
            gap, shapes = self.tokens.piece(at)[:2], self.tokens.shapes
            is_apart = (gap[1:] == " " and not gap.isspace()) or (
                shapes[at] == shape.UPPER != shapes[own[0]]
            )
            if number > 1 and is_apart and not self._has_initial(own[number - 1]):
                return own[:number]
            if has_surname and gap[0] not in HYPHENS and (is_given[at] or is_common):
                is_last = number == len(own) - 1 and self.word(own[number - 1]) not in self.common
                if not (is_last and is_given[at]):
                    return own[:number]
            is_fore = is_given[at] and not (number > 1 and self._has_initial(own[number - 1]))
            has_surname |= not (
                is_fore or self._has_initial(at) or self.kinds.get(at) == "particle"
            )
        return own

    def _named(
        self, own: list[int], words: list[int], titles: list[int], is_given: dict[int, bool]
    ) -> list[Name]:
        first, has_title = words[0], bool(titles) or self._is_title(words[0] - 1)
        is_thing = any(self.kinds.get(at) == "thing" for at in own)
        name = self._name(own)
        name.is_thing = is_thing or self.kinds.get(own[0]) == "where"
        name.is_person = (
            not name.is_thing
            and len(own) <= _LONGEST
            and not all(at in self.listed for at in own)
            and self._is_person(name, has_title, is_given[own[0]])
        )
        if not name.is_person and own[0] != first:
            name = self._name([at for at in words if at <= own[-1]])
        name.gender = self._gender([first - 1, *titles])
        name.is_sure = name.is_person and bool(name.gender)
        return [name] if name.words else []

    def _has_initial(self, at: int) -> bool:
        return self.tokens.shapes[at] == shape.INITIAL

    def _name(self, words: list[int]) -> Name:
        kept = [at for at in words if self.kinds.get(at) != "particle"] or words
        name = Name(words[0], words[-1] + 1, [self.word(at) for at in kept])
        if (cue := self._starts.get(name.stop)) and cue.value == "suffix":
            last = cue.stop - 1 - (self.tokens.shapes[cue.stop - 1] == shape.STOP)
            name.stop, name.suffix = last + 1, self.word(last)
        return name

    def _is_subject(self, first: int, stop: int) -> bool:
        """Whether the dates of a life follow it, in brackets."""
        shapes, after = self.tokens.shapes, range(stop, min(stop + 24, self.tokens.count))
        if shapes[stop] != shape.OPENING:
            return False
        dates = {m.first for at in after if (m := self.listed.get(at)) and m.value("value")}
        is_born = any(self.kinds.get(at) in ("after", "word") for at in after[:3])
        return len(dates) > 1 or (bool(dates) and (is_born or first < _LONGEST_OPENING))

    def _is_person(self, name: Name, has_title: bool, is_given: bool) -> bool:
        before, after = self.kinds.get(name.first - 1), self._starts.get(name.stop)
        is_told = after is not None and after.value == "after" and self._is_said_of_persons(after)
        if len(name.words[-1]) < 2 and not has_title:
            return False
        if has_title or name.suffix:
            return True
        if before == "where":
            return False
        if len(name.words) == 1:
            is_capitals = shape.UPPER in self.tokens.shapes[name.first : name.stop]
            is_rare = name.words[0] not in self.common and not is_capitals
            is_sure = is_told and (is_given or is_rare or name.first not in self._sentences)
            return is_sure or (before == "before" and (is_given or is_rare))
        if is_given or is_told or self._has_initial(name.first):
            return True
        is_surname = name.words[-1] not in self.common
        return self._is_subject(name.first, name.stop) or (before == "before" and is_surname)

    def _is_said_of_persons(self, cue: Match) -> bool:
        """A cue that ends in an article, as "is a" does, needs a title soon after it."""
        if self.tokens.shapes[cue.stop - 1] != shape.LINK:
            return True
        return any(self._is_title(at) for at in range(cue.stop, cue.stop + 7))

    def _caseless(self) -> list[Name]:
        """With no capitals: the words that open the text, and those after a link or a comma."""
        shapes, names = self.tokens.shapes, []
        if 0 < len(opening := self._plain_run(0, _NICKNAMED)) <= _LONGEST + 2:
            names.append(self._name(opening))
            names[0].is_person = True
        for at in range(opening[-1] + 1 if opening else 1, self.tokens.count):
            is_after = shapes[at - 1] == shape.LINK and self.kinds.get(at - 1) is not None
            if (is_after or shapes[at - 1] == shape.COMMA) and at not in self.listed:
                words = self._plain_run(at, shape.SMALL)
                names += [self._name(words)] if 0 < len(words) <= 3 else []
        return names

    def _plain_run(self, first: int, allowed: str) -> list[int]:
        shapes, at = self.tokens.shapes, first
        while at < min(self.tokens.count, first + _LONGEST_OPENING) and shapes[at] in allowed:
            kind = self.kinds.get(at)
            if kind in _NOT_IN_NAMES and (kind, shapes[at]) != ("where", shape.LOWER):
                break
            at += 1
        return [word for word in range(first, at) if shapes[word] in shape.SMALL]
