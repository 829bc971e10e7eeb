"""Make a large corpus from real bulletins, by varying their dates, regions, figures and passages.

    python benchmarks/corpus.py BULLETINS FOLDER 60000

The result is only fit for timing: what it says never happened.
"""

import random
import re
import sys
from collections.abc import Iterator, Sequence
from hashlib import blake2b
from itertools import islice
from pathlib import Path

import kgx
from kgx.model import Extraction

_YEARS = range(1995, 2026)
_BORROWED = 0.1
"""The share of a bulletin's paragraphs that come from other bulletins."""
_MASTHEAD = 3
"""The paragraphs that stay in place."""
_FILES_A_FOLDER = 1000
_FIGURE = re.compile(r"\b[1-9][0-9]?\b")


def originals(folder: Path) -> list[Extraction]:
    return list(kgx.extract(folder, on_error=lambda fault: None))


def variants(real: Sequence[Extraction], seed: int = 0) -> Iterator[str]:
    """Texts without end, no two alike, and the same ones at each run."""
    chance = random.Random(seed)
    regions = sorted({region.label for own in real for region in own.header.regions})
    passages = [passage for own in real for passage in _paragraphs(own.document.text)[_MASTHEAD:]]
    seen = set()
    while True:
        original = chance.choice(real)
        text = original.document.text
        for region in original.header.regions:
            text = text.replace(region.text, chance.choice(regions))
        if day := original.header.date:
            text = text.replace(day[:4], str(chance.choice(_YEARS)))
        text = _FIGURE.sub(lambda figure: _near(figure[0], chance), text)
        parts = _paragraphs(text)
        for index in range(_MASTHEAD, len(parts)):
            if chance.random() < _BORROWED:
                parts[index] = chance.choice(passages)
        text = "\n\n".join(parts)
        if (digest := blake2b(text.encode(), digest_size=16).digest()) not in seen:
            seen.add(digest)
            yield text


def _paragraphs(text: str) -> list[str]:
    return text.split("\n\n")


def _near(figure: str, chance: random.Random) -> str:
    """A day stays a day, and a month a month."""
    value = int(figure)
    low, high = (1, 12) if value <= 12 else (13, 28) if value <= 31 else (32, 99)
    return str(chance.randint(low, high))


def write(texts: Iterator[str], folder: Path, numbers: range) -> None:
    for number, text in zip(numbers, islice(texts, len(numbers)), strict=True):
        path = folder / f"{number // _FILES_A_FOLDER:03}" / f"bsv-{number:06}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    source, target, count = sys.argv[1:]
    write(variants(originals(Path(source))), Path(target), range(int(count)))
