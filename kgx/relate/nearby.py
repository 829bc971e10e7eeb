"""Pair the mentions that are near each other, without trying every pair."""

from bisect import bisect_right
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import accumulate
from math import inf

from kgx.lexicon import shapes as shape
from kgx.model import Mention
from kgx.profile import Profile, RelationType
from kgx.relate.fillers import Fillers
from kgx.structure import Outline

_IS_WORD = frozenset(shape.LETTERS + shape.NUMBER).__contains__


class Nearby:
    """A subject reaches `left` and `right` words, inside its unit of text and its frame."""

    def __init__(
        self, outline: Outline, kind: RelationType, fillers: Fillers, profile: Profile
    ) -> None:
        tokens = outline.tokens
        self._kind, self._fillers = kind, fillers
        self._words = list(accumulate(map(_IS_WORD, tokens.shapes), initial=0))
        self._cuts = sorted({*_unit_starts(outline, kind.unit), *fillers.frame_starts})
        self._markers: list[tuple[int, int]] | None = None
        if kind.markers:
            pattern = profile.lexicon.patterns[kind.markers]
            found = pattern.scan_sentences(tokens)
            self._markers = [(m.first, m.stop) for m in found if m.value != "ignore"]

    def pairs(self) -> Iterator[tuple[Mention, Mention]]:
        """Each object, with the nearest subject of each label that reaches it."""
        before = self._sweep(self._kind.right, backward=False)
        after = reversed(list(self._sweep(self._kind.left, backward=True)))
        for other, *sides in zip(self._fillers.objects, before, after, strict=True):
            reaching = sorted(sides[0] + sides[1], key=lambda s: self._distance(s, other))
            for subject in reaching[:1] if self._kind.nearest else reaching:
                if (subject.type, subject.label) != (other.type, other.label):
                    yield subject, other

    def _sweep(self, reach: int | None, backward: bool) -> Iterator[list[Mention]]:
        """For each object in turn, the subjects already passed that reach it, nearest first."""

        def span(first: int, stop: int) -> tuple[int, int]:
            return (-stop, -first) if backward else (first, stop)

        step = -1 if backward else 1
        waiting = deque(self._fillers.subjects[::step])
        markers = deque(span(*marker) for marker in (self._markers or ())[::step])
        passed: dict[str, Mention] = {}  # The latest of each label, oldest first.
        limit: float = -inf  # Subjects must end here: at the last marker, or else at the object.
        for other in self._fillers.objects[::step]:
            start = span(other.first, other.stop)[0]
            if self._markers is None:
                limit = start
            while markers and markers[0][1] <= start:
                limit = markers.popleft()[0]
            while waiting and span(waiting[0].first, waiting[0].stop)[1] <= limit:
                subject = waiting.popleft()
                passed.pop(subject.label, None)
                passed[subject.label] = subject
            reaching = []
            for subject in reversed(passed.values()):
                if not self._reaches(subject, other, reach):
                    break
                reaching.append(subject)
            yield reaching

    def _distance(self, subject: Mention, other: Mention) -> int:
        return abs(self._words[subject.first] - self._words[other.first])

    def _reaches(self, subject: Mention, other: Mention, reach: int | None) -> bool:
        if reach is not None and self._distance(subject, other) > reach:
            return False
        return bisect_right(self._cuts, subject.first) == bisect_right(self._cuts, other.first)


def _unit_starts(outline: Outline, unit: str) -> Sequence[int]:
    starts = outline.tokens.sentences
    if unit == "paragraph":
        return [first for at, first in enumerate(starts) if outline.starts_paragraph(at)]
    return starts if unit == "sentence" else ()
