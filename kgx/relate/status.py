"""What each clause of a sentence asserts: present, absent, expected, mentioned or nothing.

The profile's grammar supplies the cues. A negation, a hypothesis or a background cue holds to the
end of its clause. The verdicts depend only on the order of the cues.
"""

from enum import IntEnum
from typing import Final, final

from kgx.lexicon.automaton import Match
from kgx.model import Mention, Status
from kgx.profile import Profile
from kgx.structure import Outline

_BESIDE_A_NAME: Final = {
    "negation": (1, -1, "denial"),
    "sign": (3, -1, "its sign"),
    "extent": (2, 3, "its extent"),
}
"""How many tokens a cue may stand before and after a name to bear on it, and what it then is."""
_TERSE: Final = 7
"""A sentence of so few tokens can only be about its heading."""
_MOST_CUES: Final = 200
"""A sentence with more is a table or a list, and only its start is read."""


class Verdict(IntEnum):
    """The first of these that any clause gives is the relation's."""

    SEEN = 0
    DENIED = 1
    HINTED = 2
    """A trace or an extent stands beside the name, and no more. A denial outweighs that."""
    FORESEEN = 3
    BACKGROUND = 4
    NONE = 5


STATUS: Final[dict[Verdict, Status]] = {
    Verdict.SEEN: "present",
    Verdict.DENIED: "absent",
    Verdict.HINTED: "present",
    Verdict.FORESEEN: "expected",
    Verdict.BACKGROUND: "mentioned",
}


@final
class Clause:
    def __init__(
        self, first: int, stop: int, verdict: Verdict, cue: Match | None, facts_end: int
    ) -> None:
        self.first, self.stop, self.verdict = first, stop, verdict
        self.cue = cue
        """The cue that decided."""
        self.facts_end = facts_end
        """The token at which a hypothesis or background takes over; `stop` if none does."""
        self.aside = stop
        """The token from which the topics named are prey or look-alikes, and not reported on."""

    def saying(self, verdict: Verdict, cue: Match | None) -> "Clause":
        """The same words, with another verdict."""
        clause = Clause(self.first, self.stop, verdict, cue, self.facts_end)
        clause.aside = self.aside
        return clause


_Cues = dict[str, Match]
"""The first cue of each kind in a clause, in order."""


@final
class ClauseReader:
    def __init__(self, outline: Outline, profile: Profile) -> None:
        self._tokens = outline.tokens
        self._pattern = profile.lexicon.patterns.get(profile.settings.structure.status_cues or "")
        self._topic_types = profile.settings.structure.topics
        self._year = (outline.header.date or "")[:4]
        self._background = outline.background | _other_regions(outline, profile)

    def read(
        self, sentence: int, names: list[Mention], about: Mention | None = None
    ) -> list[Clause]:
        """`names` are the sentence's names: a word inside one of them is no cue.

        The clauses are judged for the topics, or else for the name that they are `about`.
        """
        tokens = self._tokens
        first, stop = tokens.sentences[sentence], tokens.sentences[sentence + 1]
        if sentence in self._background:
            return [Clause(first, stop, Verdict.BACKGROUND, None, first)]
        cues = self._pattern.scan(tokens, first, stop, _MOST_CUES) if self._pattern else []
        if names:
            cues = [cue for cue in cues if not _is_inside(cue, names) or cue.value == "other"]
        if about:
            cues = [cue for cue in cues if cue.value not in ("other", "aside")]
        topics = [about] if about else [name for name in names if name.type in self._topic_types]
        kinds = [self._in_context(cue, topics) for cue in cues]
        is_caption = len(cues) == 1 and kinds[0] == "its sign" and cues[0].first == first
        if is_caption or not cues:
            return [Clause(first, stop, Verdict.NONE, None, stop)]
        has_name = bool(topics) or stop - first <= _TERSE
        clauses = []
        pending: _Cues = {}
        aside: Match | None = None
        for index, cue in enumerate(cues):
            kind = kinds[index]
            if kind == "break" or (kind == "pause" and _is_complete(pending)):
                clauses.append(_judged(first, cue.first, pending, has_name))
                first, pending = cue.first, {}
            elif kind not in pending:
                pending[kind] = cue
                if kind == "aside" and aside is None:
                    aside = cue
        clauses.append(_judged(first, stop, pending, has_name))
        if aside is not None:
            next(clause for clause in clauses if aside.first < clause.stop).aside = aside.first
        return clauses

    def _in_context(self, cue: Match, topics: list[Mention]) -> str:
        """A cue's kind, given the document's year and the names beside the cue."""
        kind = cue.value or ""
        if kind == "year":
            is_past = self._tokens.quote(cue.stop - 1, cue.stop) < self._year
            return "past" if is_past else "ignore"
        if topics and kind in _BESIDE_A_NAME:
            before, after, beside = _BESIDE_A_NAME[kind]
            for name in topics:
                if 0 <= name.first - cue.stop <= before or 0 <= cue.first - name.stop <= after:
                    return beside
        return kind


def _is_inside(cue: Match, names: list[Mention]) -> bool:
    for name in names:
        if name.first > cue.first:
            break
        if cue.stop <= name.stop:
            return True
    return False


def _other_regions(outline: Outline, profile: Profile) -> set[int]:
    """The sentences that name only regions which the document does not cover."""
    if not (covered := outline.header.regions):
        return set()
    kind = covered[0].type
    members = profile.dictionaries[kind].members
    labels = {region.label for region in covered}
    own = {label for group in members.values() if not group.isdisjoint(labels) for label in group}
    named = [(s, m.label) for s, found in outline.mentions.items() for m in found if m.type == kind]
    return {s for s, _ in named} - {s for s, label in named if label in own}


def _is_complete(kinds: _Cues) -> bool:
    """Whether a clause has said its piece, so that a comma ends it and not a list within it."""
    if "hypothesis" in kinds or "background" in kinds or "aside" in kinds:
        return False
    if "seen" in kinds or "state" in kinds or "absent" in kinds or "other" in kinds:
        return True
    return ("sign" in kinds or "its sign" in kinds) and (
        "negation" in kinds or "denial" in kinds or "extent" in kinds or "its extent" in kinds
    )


def _judged(first: int, stop: int, cues: _Cues, has_name: bool) -> Clause:
    if "past" in cues:
        earliest = next(iter(cues.values()))
        return Clause(first, stop, Verdict.BACKGROUND, cues["past"], earliest.first)
    if not cues or ("aside" in cues and not has_name):
        return Clause(first, stop, Verdict.NONE, None, stop)
    supposed = _earlier(cues.get("hypothesis"), cues.get("background"))
    verdict, cue = _verdict(cues, has_name)
    return Clause(first, stop, verdict, cue, supposed.first if supposed else stop)


def _earlier(one: Match | None, other: Match | None) -> Match | None:
    return other if one is None or (other is not None and other.first < one.first) else one


def _verdict(cues: _Cues, has_name: bool) -> tuple[Verdict, Match | None]:
    """A clause's verdict, and the cue that decides it."""
    negation: Match | None = None
    sign: Match | None = None
    extent: Match | None = None
    warning: Match | None = None
    for kind, cue in cues.items():
        if kind in ("state", "absent") and warning and not sign:
            break  # It is said of the risk.
        if kind == "state" and not (sign or has_name or negation or "it" in cues):
            continue
        if kind in ("seen", "state"):
            return (Verdict.DENIED, negation) if negation else (Verdict.SEEN, cue)
        if kind == "absent":
            return Verdict.HINTED if negation else Verdict.DENIED, cue
        if kind == "hypothesis":
            return Verdict.FORESEEN, cue
        if kind == "background":
            if sign and extent:
                break
            return Verdict.BACKGROUND, cue
        if kind in ("other", "aside"):
            if sign or extent:
                break
            warning = cues.get("warning") or cues.get("hypothesis")
            return Verdict.FORESEEN if warning else Verdict.NONE, warning
        if kind == "warning":
            warning = cue
        elif kind == "negation":
            negation = cue
        elif warning:
            continue
        elif kind == "denial":
            return Verdict.DENIED, cue
        elif kind in ("sign", "its sign"):
            if negation:
                return Verdict.DENIED, negation
            sign = cue
        elif kind in ("extent", "its extent") and not negation:
            extent = cue
    if sign and extent:
        return Verdict.SEEN, _earlier(sign, extent)
    for hint in (cues.get("its sign"), cues.get("its extent")):
        if hint and not negation and (not warning or hint.first < warning.first):
            return Verdict.HINTED, hint
    return Verdict.FORESEEN if warning else Verdict.NONE, warning
