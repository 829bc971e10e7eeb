"""Mentions as CoNLL columns: a token and its tag on each line, and a blank line a sentence."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from kgx.model import Extraction
from kgx.profile import Profile


class Bio:
    """Mentions may nest but tags cannot, so names come before phrases, then the earliest."""

    prefixes = "B", "B", "I", "I"
    """For a mention of one token; then for a first, an inner and a last token."""

    def __init__(self, profile: Profile, base: str) -> None:
        self._lexicon, self._types = profile.lexicon, profile.settings.types

    def join(self, parts: Iterable[bytes]) -> Iterable[bytes]:
        return parts

    def __call__(self, extraction: Extraction) -> bytes:
        return "".join(f"{line}\n" for line in self._lines(extraction)).encode(errors="replace")

    def _lines(self, extraction: Extraction) -> Iterator[str]:
        tokens = self._lexicon.tokenize(extraction.document)
        tokens.keep_whole(extraction.mentions)
        tags = self._tags(extraction, tokens.count)
        yield from ("-DOCSTART-\tO", "")
        for first, stop in pairwise(tokens.sentences):
            for at in range(first, stop):
                word = "".join(tokens.quote(at, at + 1).split())
                yield f"{word or '_'}\t{tags[at]}"
            yield ""

    def _tags(self, extraction: Extraction, count: int) -> list[str]:
        tags = ["O"] * count
        alone, first, inner, last = self.prefixes
        for m in sorted(extraction.mentions, key=lambda m: bool(self._types[m.type].pattern)):
            if set(tags[m.first : m.stop]) == {"O"}:
                length = m.stop - m.first
                prefixes = alone if length == 1 else first + inner * (length - 2) + last
                tags[m.first : m.stop] = [f"{prefix}-{m.type}" for prefix in prefixes]
        return tags


class Bilou(Bio):
    prefixes = "U", "B", "I", "L"
