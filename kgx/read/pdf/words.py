"""Words to spans: cut at gutters, close up spaced letters, join what was drawn in pieces."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from kgx.read.pdf.shapes import Span, rows

_BULLET = re.compile(r"[^\w\s%]|o|\d{1,2}[.)]|[^\0-\u024f]")
_UNPRINTABLE = re.compile("[\0-\x1f\ud800-\udfff\ufffe]")
# In ems: the narrowest gutter, and the widest gap in a justified line or after a bullet.
_GUTTER = 0.8
_STRETCH = 2.5


class Word(NamedTuple):
    text: str
    first: int
    last: int
    left: float
    right: float
    y: float

    @property
    def is_bullet(self) -> bool:
        return _BULLET.fullmatch(self.text) is not None


def phrases(words: list[Word], em: float) -> Iterator[list[Word]]:
    """Cut a line where it crosses to another column or cell."""
    gaps = [after.left - before.right for before, after in pairwise(words)]
    widest = _GUTTER * em
    if len(gaps) > 4 and sum(len(w.text) == 1 and w.text.isalpha() for w in words) > 0.7 * len(
        gaps
    ):
        widest = 2 * em
    elif len(gaps) > 1 and any(word.text.isalpha() for word in words):
        widest = min(max(widest, 1.5 * sorted(gaps)[(len(gaps) - 1) // 2]), _STRETCH * em)
    start = 0
    for i, gap in enumerate(gaps, 1):
        limit = _STRETCH * em if i - start == 1 and words[start].is_bullet else widest
        if gap > limit or gap < -em or abs(words[i].y - words[i - 1].y) > 0.7 * em:
            yield words[start:i]
            start = i
    if words:
        yield words[start:]


def spell(words: list[Word], em: float) -> str:
    texts = [word.text for word in words]
    if list(map(len, texts)).count(1) >= 3:
        texts = [
            _close_up(list(run), em) if short else " ".join(word.text for word in run)
            for short, run in groupby(words, key=lambda word: len(word.text) <= 2)
        ]
    text = " ".join(texts)
    if _UNPRINTABLE.search(text):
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
    mended = []
    for first, *others in rows(spans):
        mended.append(first)
        for span in others:
            last = mended[-1]
            gap, em = span.left - last.right, min(last.size, span.size)
            bullet = _BULLET.fullmatch(last.text) is not None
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
