"""Read counts from tables that have a topic at the head of a column."""

import re
from typing import Final

from kgx.model import Mention
from kgx.relate.status import Clause, Verdict
from kgx.structure import Outline

_COUNT: Final = re.compile(r" *(\d{1,4}(?:[.,]\d+)?) *")
_MOST_ROWS: Final = 60


def counted(outline: Outline, head: int, topic: Mention) -> tuple[int, Clause] | None:
    """The row, as a sentence, that tells whether the topic of a column was found."""
    if not (rows := _rows_under(outline, head)):
        return None
    text, mark = outline.tokens.document.text, outline.layout[head]
    column = text.count("\t", mark.start, topic.start)
    width = text.count("\t", mark.start, mark.end)
    verdict = None
    for sentence in rows if column else []:
        row = outline.layout[sentence]
        cells = text[row.start : row.end].split("\t")
        if len(cells) == width + 1 and (count := _COUNT.fullmatch(cells[column])):
            first, stop = outline.tokens.sentences[sentence : sentence + 2]
            if count[1].strip("0.,"):
                return sentence, Clause(first, stop, Verdict.SEEN, None, stop)
            verdict = verdict or (sentence, Clause(first, stop, Verdict.DENIED, None, stop))
    return verdict


def _rows_under(outline: Outline, head: int) -> list[int]:
    """The first sentence of each."""
    rows = []
    for sentence in range(head + 1, head + _MOST_ROWS):
        mark = outline.layout.get(sentence)
        if not mark or mark.kind != "row":
            break
        if mark != outline.layout[sentence - 1]:
            rows.append(sentence)
    return rows
