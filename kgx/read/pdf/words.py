"""Words to spans: cut at gutters, close up spaced letters, join what was drawn in pieces."""

import re
from itertools import groupby, pairwise
from typing import Final

from kgx.read.pdf.shapes import Span, rows

_BULLET = re.compile(r"[^\w\s%]|o|\d{1,2}[.)]|[^\0-\u024f]")
_UNPRINTABLE = re.compile(r"[\0-\x1f\ud800-\udfff\ufffe]")
# In ems: the narrowest gutter, and the widest gap in a justified line or after a bullet.
_GUTTER: Final = 0.8
_STRETCH: Final = 2.5


class Word:
    """`first` and `last` are the indexes of its characters. A plain class compiles best."""

    def __init__(
        self, text: str, first: int, last: int, left: float, right: float, y: float
    ) -> None:
        self.text = text
        self.first = first
        self.last = last
        self.left = left
        self.right = right
        self.y = y


def is_bullet(text: str) -> bool:
    return len(text) <= 3 and _BULLET.fullmatch(text) is not None


def phrases(words: list[Word], em: float) -> list[list[Word]]:
    """Cut a line where it crosses to another column or cell."""
    found = []
    start = 0
    widest = 0.0
    gutter, step = _GUTTER * em, 0.7 * em
    for i in range(1, len(words)):
        before, word = words[i - 1], words[i]
        gap = word.left - before.right
        if -em <= gap and -step <= word.y - before.y <= step:
            if gap <= gutter:
                continue
            widest = widest or _widest_space(words, em)
            if gap <= (_STRETCH * em if i - start == 1 and is_bullet(before.text) else widest):
                continue
        found.append(words[start:i])
        start = i
    if words:
        found.append(words[start:])
    return found


def _widest_space(words: list[Word], em: float) -> float:
    """Spaces are wider in a justified line, and in one of spaced letters."""
    gaps = [after.left - before.right for before, after in pairwise(words)]
    letters = sum(len(word.text) == 1 and word.text.isalpha() for word in words)
    if len(gaps) > 4 and letters > 0.7 * len(gaps):
        return 2 * em
    if len(gaps) > 1 and any(word.text.isalpha() for word in words):
        return min(max(_GUTTER * em, 1.5 * sorted(gaps)[(len(gaps) - 1) // 2]), _STRETCH * em)
    return _GUTTER * em


def spell(words: list[Word], em: float) -> str:
    texts = [word.text for word in words]
    if len(texts) > 2 and [len(text) for text in texts].count(1) >= 3:
        texts = [
            _close_up(list(run), em) if short else " ".join(word.text for word in run)
            for short, run in groupby(words, key=lambda word: len(word.text) <= 2)
        ]
    text = " ".join(texts)
    if not text.isprintable() and _UNPRINTABLE.search(text):
        text = text.replace("\ufffe", "-").replace("\x02", "-").replace("\0", "")
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        text = _UNPRINTABLE.sub("", text).strip()
    return text


def _close_up(run: list[Word], em: float) -> str:
    """In a letter-spaced title, only the gaps that are wider than the rest part words."""
    letters = [word.text for word in run if len(word.text) == 1 and word.text.isalnum()]
    spelt = [letter for letter in letters if letter.isalpha()]
    least = 3 if "".join(spelt).isupper() else 5
    if len(spelt) < least or len(letters) < 0.6 * len(run):
        return " ".join(word.text for word in run)
    gaps = [after.left - before.right for before, after in pairwise(run)]
    usual = sorted(gaps)[(len(gaps) - 1) // 2]
    return run[0].text + "".join(
        " " * (gap > usual + 0.15 * em) + word.text for gap, word in zip(gaps, run[1:], strict=True)
    )


def mend(spans: list[Span]) -> list[Span]:
    """Join neighbours on a baseline, whatever the order in which they were drawn."""
    if not spans:
        return []
    mended = []
    for first, *others in rows(spans):
        mended.append(first)
        for span in others:
            last = mended[-1]
            gap, em = span.left - last.right, min(last.size, span.size)
            bullet = is_bullet(last.text)
            if gap < -0.3 * em and _overprint(last, span):
                continue
            if -0.5 * em < gap < (_STRETCH if bullet else 0.6) * em:
                if bullet or len(span.text) > len(last.text):
                    last.base, last.size = span.base, span.size
                if any(map(str.isalpha, span.text)):
                    last.bold = span.bold and (last.bold or bullet)
                last.text += " " * (gap > 0.15 * em) + span.text
                last.right = span.right
            else:
                mended.append(span)
    return _without_shadows(mended)


def _without_shadows(spans: list[Span]) -> list[Span]:
    latest: dict[str, Span] = {}
    kept = []
    for span in spans:
        twin = latest.get(span.text)
        if not (
            twin
            and span.base - twin.base < 0.5 * span.size
            and max(span.left, twin.left) < min(span.right, twin.right)
        ):
            kept.append(span)
            latest[span.text] = span
    return kept


def _overprint(last: Span, span: Span) -> bool:
    """If `span` repeats the letters under it, as fake bold does, add to `last` what is new."""
    if abs(last.size - span.size) > 1:
        return False
    if span.text in last.text and span.right < last.right + 0.3 * span.size:
        last.bold |= span.text == last.text
        return True
    for size in range(min(len(last.text), len(span.text), 200), 0, -1):
        if last.text.endswith(span.text[:size]) and (size > 2 or size == len(last.text)):
            last.text += span.text[size:]
            last.right = span.right
            last.bold &= span.bold
            return True
    return False
