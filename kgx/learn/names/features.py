"""What the labeller sees of each word in a sliding window."""

import re

from kgx.lexicon.language import SOFT_HYPHEN, lower, normalized

REACH = 2
WINDOW = range(-REACH, REACH + 1)
EDGE = [""] * REACH
"""What stands before a sentence, and after it."""
_AFFIXES = 2, 3, 4
_LONGEST_ABBREVIATION = 6
_REPEATS = re.compile(r"(.)\1+")


def features(word: str) -> list[list[str]]:
    """For each place of the window, what a word that stands there says of the middle one."""
    word = normalized("NFC", word.replace(SOFT_HYPHEN, ""))
    small = lower(word)
    far = [f"word={small}", f"shape={_shape(word)}"]
    if 1 < len(word) <= _LONGEST_ABBREVIATION and sum(map(str.isupper, word)) > len(word) / 2:
        far.append("abbreviation")
    near = [*far, f"suffix={small[-3:]}"]
    own = [*far, "bias", f"written={word}"]
    for size in _AFFIXES:
        if size < len(small):
            own += f"prefix={small[:size]}", f"suffix={small[-size:]}"
    by_distance = own, near, far
    return [[f"{place}:{name}" for name in by_distance[abs(place)]] for place in WINDOW]


def _shape(word: str) -> str:
    """`McCoy` is `AaAa`."""
    kinds = (
        "A" if c.isupper() else "a" if c.isalpha() else "0" if c.isdigit() else c for c in word
    )
    return _REPEATS.sub(r"\1", "".join(kinds))
