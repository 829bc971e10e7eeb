"""Characters to spans. Calls are costly, so only the ends of words are placed."""

import re
from typing import Final

from kgx.read.pdf.characters import WORD, Characters
from kgx.read.pdf.shapes import Page, Span, length
from kgx.read.pdf.words import Word, is_bullet, mend, phrases, spell

# PDFium puts U+FFFE or U+0002 for a hyphen at the end of a line, and no line break after it.
_LINE: Final = re.compile(r"[^\r\n\ufffe\x02]+[\ufffe\x02]?")
_LETTERS: Final = re.compile(r"\w(?:.*\w)?")
_TWO_PAIRS: Final = re.compile(r"(.)\1(.)\2")
_STUTTER: Final = re.compile(r"(\w) ?\1+ ?(\w) ?\2+ ?(\w) ?\3")
_ECHO: Final = re.compile(r"\W(\w{3,20}) ?\1")
_LONGEST_TITLE: Final = 60


def read_page(characters: Characters) -> Page:
    """The page, turned so that most of its text is upright."""
    frames: list[list[Span]] = [[], [], [], []]
    for line in _LINE.finditer(characters.text):
        if first := _LETTERS.search(line[0]) or WORD.search(line[0]):
            style = characters.style(line.start() + first.start())
            frames[style.turn] += _spans(characters, line[0], line.start(), style.turn, style.size)
    upright = max(range(4), key=lambda turn: length(frames[turn]))
    turned = [span for turn in range(4) if turn != upright for span in mend(frames[turn])]
    width, height = characters.extent(upright)
    return Page(width, height, mend(frames[upright]), turned, characters.is_ocr_layer())


def _spans(characters: Characters, line: str, start: int, turn: int, em: float) -> list[Span]:
    doubled = False
    if _may_be_doubled(line):
        plain, line = line, _drop_doubles(characters, line, start, turn, em)
        doubled = line.count("\0") - plain.count("\0") > len(line) // 4
    width, height = characters.extent(turn)
    spans = []
    for phrase in phrases(characters.words(line, start, turn), em):
        span = _span(characters, phrase, turn)
        span.bold |= doubled
        if span.text and span.right > 0 and span.left < width and 0 < span.base < height + em:
            spans.append(span)
    return spans


def _span(characters: Characters, words: list[Word], turn: int) -> Span:
    start, end = words[0].first, words[-1].last + 1
    if len(words) > 1 and is_bullet(words[0].text):
        start = words[1].first
    letters = _LETTERS.search(characters.text, start, end)
    first, last = (letters.start(), letters.end() - 1) if letters else (start, start)
    middle = words[len(words) // 2].first
    if not first < middle < last:
        middle = first
    opening = characters.style(first)
    closing = characters.style(last) if last > first else opening
    size, final = opening.size, closing.size
    if size != final:
        # Small capitals are as prominent as their initial; a label is not as its whole line.
        if letters and letters[0].isupper():
            size = max(size, final)
        else:
            size = sorted((size, characters.style(middle).size, final))[1]
    if len(words) > 1 and end - start < _LONGEST_TITLE:
        words = _rejoin(characters, words, turn, size)
    base = characters.baseline(first, turn)
    bold = characters.is_bold(opening) and characters.is_bold(closing)
    bold = bold and characters.is_bold(characters.style(middle))
    return Span(spell(words, size), words[0].left, words[-1].right, base, size, bold)


def _rejoin(characters: Characters, words: list[Word], turn: int, em: float) -> list[Word]:
    """In widely set titles PDFium invents spaces, where the gap is that between letters."""
    invented = [characters.is_invented(word.first - 1) for word in words[1:]]
    if not any(invented):
        return words
    longest = max(words, key=lambda word: word.last - word.first)
    if longest.last - longest.first < 2:
        return words
    tracking = characters.place(longest.last, turn)[0] - characters.place(longest.last - 1, turn)[1]
    joined = words[:1]
    for word, doubtful in zip(words[1:], invented, strict=True):
        last = joined[-1]
        if doubtful and 0 <= word.left - last.right < max(tracking, 0) + 0.1 * em:
            text = last.text + word.text
            joined[-1] = Word(text, last.first, word.last, last.left, word.right, word.y)
        else:
            joined.append(word)
    return joined


def _may_be_doubled(line: str) -> bool:
    packed = line.replace(" ", "")
    return len(packed) > 3 and bool(
        packed in (packed + packed)[1:-1]
        or (_TWO_PAIRS.search(packed) and _STUTTER.search(line))
        or _ECHO.search(" " + line)
    )


def _drop_doubles(characters: Characters, line: str, start: int, turn: int, em: float) -> str:
    """Put NUL for each character drawn over its twin, as for fake bold or a shadow."""
    kept = list(line)
    step = 0.15 * em
    seen: dict[tuple[str, int], tuple[int, float]] = {}
    for i, character in enumerate(line):
        if character.isspace():
            continue
        left, right, _ = characters.place(start + i, turn)
        cell = int(left / step)
        for near in cell - 1, cell, cell + 1:
            twin = seen.get((character, near))
            # The letters of a ligature such as "ff" share one box.
            if twin and abs(twin[1] - left) < step and twin != (i - 1, left):
                kept[i] = "\0"
                break
        else:
            if right > left:
                seen[character, cell] = (i, left)
    return "".join(kept)
