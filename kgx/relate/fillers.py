"""Which mentions may fill each role of a relation found by co-occurrence."""

from bisect import bisect_right

from kgx.lexicon import shapes as shape
from kgx.lexicon.tokens import Tokens
from kgx.model import Mention
from kgx.profile import Profile, RelationType
from kgx.profile.settings import ANY_TOPIC
from kgx.structure import Outline

Frame = tuple[Mention, ...]
"""The fillers of the roles after the first two, such as a chapter and a section."""

_SMALL = frozenset(shape.LOWER + shape.LINK + shape.CAPITAL + shape.CAPITAL_LINK)


class Fillers:
    def __init__(self, outline: Outline, kind: RelationType, profile: Profile) -> None:
        tokens, topics = outline.tokens, profile.settings.structure.topics
        hidden: set[int] = set()
        if kind.outside:
            pattern = profile.lexicon.patterns[kind.outside]
            for match in pattern.scan_sentences(tokens):
                if match.value != "ignore":
                    hidden.update(range(match.first, match.stop))
        titled = {kind.roles[role] for role in kind.titles}

        def fillers(role: str) -> list[Mention]:
            filler = kind.roles[role]
            types = topics if filler == ANY_TOPIC else (filler,)
            return [
                mention
                for sentence, mentions in outline.mentions.items()
                if sentence not in outline.avoided
                for mention in mentions
                if mention.type in types and mention.first not in hidden
                if filler not in titled or _is_title(tokens, mention) == (role in kind.titles)
            ]

        self.subjects, self.objects, *levels = map(fillers, kind.roles)
        self.frame_starts = [0]
        self._frames: list[Frame] = [()]
        openers = [(m, depth) for depth, level in enumerate(levels) for m in level]
        for mention, depth in sorted(openers, key=lambda opener: opener[0].first):
            if depth <= len(outer := self._frames[-1]):
                self.frame_starts.append(mention.first)
                self._frames.append((*outer[:depth], mention))
        self._depth = len(levels)

    def frame(self, mention: Mention) -> Frame | None:
        """None if the mention comes before some role of the frame has a filler."""
        frame = self._frames[bisect_right(self.frame_starts, mention.first) - 1]
        return frame if len(frame) == self._depth else None


def _is_title(tokens: Tokens, mention: Mention) -> bool:
    """In capitals, from the start of a line to its end, a full stop or a colon."""
    stop = mention.stop
    return (
        tokens.gaps[mention.first] in shape.NEW_LINE
        and _SMALL.isdisjoint(tokens.shapes[mention.first : stop])
        and (tokens.gaps[stop] in shape.NEW_LINE or tokens.shapes[stop] in shape.STOP + shape.COLON)
    )
