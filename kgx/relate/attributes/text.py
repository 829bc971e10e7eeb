"""A document as the models of attributes see it: its chains, and its words with names as types."""

from collections import Counter
from typing import Final, final

from kgx.lexicon import shapes as shape
from kgx.lexicon.gazetteer import fold
from kgx.model import Mention
from kgx.profile import Profile
from kgx.profile.settings import VALUE, ChainSettings
from kgx.structure import Outline

PERSON: Final = "<>"
BARRIER: Final = "<barrier>"
"""Owns the words after which a value is no chain's: "his son", "not"."""
_SHORTEST_WORD: Final = 3


@final
class Text:
    """A unit is a word, a sign, or a whole mention. A person's mention hides any other."""

    def __init__(self, outline: Outline, chains: ChainSettings, profile: Profile) -> None:
        self.tokens = tokens = outline.tokens
        persons, types = chains.type, profile.settings.types
        pattern = profile.lexicon.patterns.get(chains.barriers or "")
        barriers = {match.stop - 1 for match in pattern.scan_sentences(tokens)} if pattern else ()
        self.chains: dict[str, list[Mention]] = {}
        self.by_type: dict[str, list[Mention]] = {}
        starting: dict[int, Mention] = {}
        for mention in outline.kept_mentions():
            if mention.value(VALUE) or not types[mention.type].reads:
                self.by_type.setdefault(mention.type, []).append(mention)
            starting.setdefault(mention.first, mention)
            if mention.type == persons:
                self.chains.setdefault(mention.label, []).append(mention)
                starting[mention.first] = mention
        self.units: list[str] = []
        self.owners: list[str] = []
        """For each unit, the chain that it is a mention of, if any."""
        self.unit_of: list[int] = []
        """For each token."""
        self.words = Counter[str]()
        free = 0
        for at in range(tokens.count):
            word = fold(tokens.piece(at).strip()) if tokens.shapes[at] != shape.NUMBER else "0"
            if len(word) >= _SHORTEST_WORD and tokens.shapes[at] not in shape.LINKS:
                self.words[word] += 1
            if at >= free:
                found = starting.get(at)
                is_person = found is not None and found.type == persons
                self.units.append(PERSON if is_person else f"<{found.type}>" if found else word)
                self.owners.append(
                    found.label if found and is_person else BARRIER * (at in barriers)
                )
                free = found.stop if found else at + 1
            self.unit_of.append(len(self.units) - 1)
        self.unit_of.append(len(self.units))
        self.main = max(self.chains, key=self._prominence, default="")
        """The chain that the text is most about."""

    def _prominence(self, label: str) -> float:
        mentions = self.chains[label]
        return len(mentions) * (3 if mentions[0].first < 10 else 1)

    def bounds(self, mention: Mention) -> tuple[int, int]:
        """The units of its sentence."""
        sentence = self.tokens.sentence_of(mention.first)
        first, stop = self.tokens.sentences[sentence : sentence + 2]
        return self.unit_of[first], self.unit_of[stop]
