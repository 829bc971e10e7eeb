"""What the classifier sees of a text.

It sees no markup, sign or line break. These tell where a text was collected, which in a corpus
often gives its label away.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from kgx.lexicon.language import lower, normalized, words

_DEBRIS = re.compile(r"</?[a-zA-Z][^<>]{0,500}>|&#?\w{1,8};|\\[nrt]")
_LEAD = 30
"""The words that stand for the title and the opening, however the lines are broken."""


def plain_words(text: str) -> list[str]:
    """Its words in lower case, and its numbers."""
    found = map(lower, words(_DEBRIS.sub(" ", normalized("NFC", text))))
    return [word for word in found if word[:1].isalnum()]


def terms(plain: Sequence[str]) -> Counter[str]:
    """Each word, each pair of neighbours, and the first words again. All numbers are alike."""
    found = ["0" if word.isdigit() else word for word in plain]
    pairs = map(" ".join, pairwise(found))
    return Counter([*found, *pairs, *(f"^{word}" for word in found[:_LEAD])])
