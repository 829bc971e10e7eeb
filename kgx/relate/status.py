"""What each clause of a sentence asserts: present, absent, expected, mentioned or nothing.

The profile's grammar supplies the cues. A negation, a hypothesis or a background cue holds to the
end of its clause. The verdicts depend only on the order of the cues, so they are remembered.
"""

import sys
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from operator import attrgetter

from msgspec import Struct

from kgx.lexicon.automaton import Match
from kgx.model import Mention, Status
from kgx.profile import Profile
from kgx.structure import Outline

_VALUE = attrgetter("value")
_BESIDE_A_NAME = {
    "negation": (1, -1, "denial"),
    "sign": (3, -1, "its sign"),
    "extent": (2, 3, "its extent"),
}
"""How many tokens a cue may stand before and after a name to bear on it, and what it then is."""
_TERSE = 7
"""A sentence of so few tokens can only be about its heading."""
_MOST_CUES = 200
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


STATUS: dict[Verdict, Status] = {
    Verdict.SEEN: "present",
    Verdict.DENIED: "absent",
    Verdict.HINTED: "present",
    Verdict.FORESEEN: "expected",
    Verdict.BACKGROUND: "mentioned",
}


class Clause(Struct, gc=False):
    first: int
    stop: int
    verdict: Verdict
    cue: Match | None
    """The cue that decided."""
    facts_end: int
    """The token at which a hypothesis or background takes over; `stop` if none does."""
    aside: int = sys.maxsize
    """The token from which the topics named are prey or look-alikes, and not reported on."""


class ClauseReader:
    def __init__(self, outline: Outline, profile: Profile) -> None:
        self._outline, self._tokens = outline, outline.tokens
        self._cues = profile.lexicon.patterns.get(profile.settings.structure.status_cues or "")
        self._topic_types = profile.settings.structure.topics
        self._year = (outline.header.date or "")[:4]
        self._elsewhere = _other_regions(outline, profile)

    def read(
        self, sentence: int, names: Sequence[Mention] = (), about: Mention | None = None
    ) -> list[Clause]:
        """`names` are the sentence's names: a word inside one of them is no cue.

        The clauses are judged for the topics, or else for the name that they are `about`.
        """
        tokens = self._tokens
        first, stop = tokens.sentences[sentence], tokens.sentences[sentence + 1]
        if sentence in self._outline.background or sentence in self._elsewhere:
            return [Clause(first, stop, Verdict.BACKGROUND, None, first)]
        cues = self._cues.scan(tokens, first, stop)[:_MOST_CUES] if self._cues else []
        for name in names if cues else ():
            low, high = name.first, name.stop
            cues = [
                cue for cue in cues if cue.first < low or cue.stop > high or cue.value == "other"
            ]
        if about:
            cues = [cue for cue in cues if cue.value not in ("other", "aside")]
        if not cues:
            return [Clause(first, stop, Verdict.NONE, None, stop)]
        kinds = tuple(map(_VALUE, cues))
        topics = [about] if about else [name for name in names if name.type in self._topic_types]
        if topics or "year" in kinds:
            kinds = tuple([self._in_context(cue, topics) for cue in cues])
        if kinds == ("its sign",) and cues[0].first == first:  # As under a picture.
            return [Clause(first, stop, Verdict.NONE, None, stop)]
        clauses = []
        for end, verdict, deciding, supposed in _judge(
            kinds, bool(topics) or stop - first <= _TERSE
        ):
            last = stop if end is None else cues[end].first
            cue = None if deciding is None else cues[deciding]
            facts_end = last if supposed is None else cues[supposed].first
            clauses.append(Clause(first, last, verdict, cue, facts_end))
            first = last
        if "aside" in kinds:
            at = cues[kinds.index("aside")].first
            next(clause for clause in clauses if at < clause.stop).aside = at
        return clauses

    def _in_context(self, cue: Match, topics: Sequence[Mention]) -> str | None:
        """A cue's kind, given the document's year and the names beside the cue."""
        kind = cue.value
        if kind == "year":
            is_past = self._tokens.quote(cue.stop - 1, cue.stop) < self._year
            return "past" if is_past else "ignore"
        if kind in _BESIDE_A_NAME:
            before, after, beside = _BESIDE_A_NAME[kind]
            for name in topics:
                if 0 <= name.first - cue.stop <= before or 0 <= cue.first - name.stop <= after:
                    return beside
        return kind


def _other_regions(outline: Outline, profile: Profile) -> set[int]:
    """The sentences that name only regions which the document does not cover."""
    if not (covered := outline.header.regions):
        return set()
    kind = covered[0].type
    members = profile.dictionaries[kind].members
    labels = {region.label for region in covered}
    own = {label for group in members.values() if group & labels for label in group}
    named = [(s, m.label) for s, found in outline.mentions.items() for m in found if m.type == kind]
    return {s for s, _ in named} - {s for s, label in named if label in own}


_Kinds = tuple[str | None, ...]


@lru_cache(20_000)
def _judge(
    kinds: _Kinds, has_name: bool
) -> list[tuple[int | None, Verdict, int | None, int | None]]:
    """For each clause: the cue that ends it, its verdict, and the cues that `_verdict` finds."""
    clauses = []
    pending: dict[str | None, int] = {}  # The first cue of each kind, in order.
    for index, kind in enumerate(kinds):
        if kind == "break" or (kind == "pause" and _is_complete(pending)):
            clauses.append((index, *_verdict(pending, has_name)))
            pending = {}
        else:
            pending.setdefault(kind, index)
    return [*clauses, (None, *_verdict(pending, has_name))]


def _is_complete(kinds: dict[str | None, int]) -> bool:
    """Whether a clause has said its piece, so that a comma ends it and not a list within it."""
    if "hypothesis" in kinds or "background" in kinds or "aside" in kinds:
        return False
    qualified = (
        "negation" in kinds or "denial" in kinds or "extent" in kinds or "its extent" in kinds
    )
    return not kinds.keys().isdisjoint(("seen", "state", "absent", "other")) or (
        qualified and ("sign" in kinds or "its sign" in kinds)
    )


def _verdict(cues: dict[str | None, int], has_name: bool) -> tuple[Verdict, int | None, int | None]:
    """A clause's verdict, the cue that decides it, and the first cue that leaves the facts."""
    if "past" in cues:
        return Verdict.BACKGROUND, cues["past"], min(cues.values())
    if "aside" in cues and not has_name:
        return Verdict.NONE, None, None
    supposed = min((cues[k] for k in ("hypothesis", "background") if k in cues), default=None)
    negation = sign = extent = warning = None
    for kind, index in cues.items():
        match kind:
            case "state" | "absent" if warning is not None and sign is None:
                break  # It is said of the risk.
            case "state" if sign is None and "it" not in cues and not has_name and negation is None:
                continue
            case "seen" | "state" if negation is not None:
                return Verdict.DENIED, negation, supposed
            case "seen" | "state":
                return Verdict.SEEN, index, supposed
            case "absent":
                return Verdict.DENIED if negation is None else Verdict.HINTED, index, supposed
            case "background" | "hypothesis":
                if sign is not None and extent is not None and kind == "background":
                    break
                return (
                    Verdict.FORESEEN if kind == "hypothesis" else Verdict.BACKGROUND,
                    index,
                    index,
                )
            case "other" | "aside":
                if sign is not None or extent is not None:
                    break
                warning = cues.get("warning", cues.get("hypothesis"))
                return Verdict.NONE if warning is None else Verdict.FORESEEN, warning, supposed
            case "denial" if warning is None:
                return Verdict.DENIED, index, supposed
            case "negation" if negation is None:
                negation = index
            case "sign" | "its sign" if negation is not None and warning is None:
                return Verdict.DENIED, negation, supposed
            case "sign" | "its sign" if warning is None:
                sign = index
            case "extent" | "its extent" if warning is None and negation is None:
                extent = index
            case "warning":
                warning = index
    if sign is not None and extent is not None:
        return Verdict.SEEN, min(sign, extent), supposed
    for hint in (cues.get("its sign"), cues.get("its extent")):
        if hint is not None and negation is None and (warning is None or hint < warning):
            return Verdict.HINTED, hint, supposed
    return Verdict.NONE if warning is None else Verdict.FORESEEN, warning, supposed
