"""The clause around a mention, for the methods that find a pair first and then its status."""

from bisect import bisect_left, bisect_right
from functools import cache

from kgx.model import Mention
from kgx.model.mention import BY_POSITION
from kgx.profile import Profile
from kgx.relate.status import Clause, ClauseReader
from kgx.structure import Outline


class Clauses:
    """Reads each sentence once."""

    def __init__(self, outline: Outline, profile: Profile) -> None:
        self._mentions, self._listed = outline.mentions, profile.dictionaries
        self._reader = ClauseReader(outline, profile)
        self._of = cache(self._read)

    def around(self, sentence: int, mention: Mention) -> tuple[Clause, list[Mention]]:
        """A mention's clause, and the mentions in the part of it that states facts."""
        clauses = self._of(sentence)
        return clauses[bisect_right(clauses, mention.first, key=lambda c: c[0].first) - 1]

    def _read(self, sentence: int) -> list[tuple[Clause, list[Mention]]]:
        mentions = self._mentions[sentence]
        clauses = []
        for clause in self._reader.read(sentence, [m for m in mentions if m.type in self._listed]):
            span = clause.first, clause.facts_end
            low, high = (bisect_left(mentions, at, key=BY_POSITION) for at in span)
            clauses.append((clause, mentions[low:high]))
        return clauses
