"""An explanation as text for the terminal."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from kgx.output.tables import printable
from kgx.review.explanation import Explanation


def as_text(explanation: Explanation) -> str:
    return "".join(f"{printable(line)}\n" for line in _lines(explanation))


def _lines(explanation: Explanation) -> Iterator[str]:
    document, tokens = explanation.document, explanation.outline.tokens
    starts = [0, *(found.end() for found in re.finditer("\n", document.text))]

    def line(offset: int) -> str:
        return f"line {bisect_right(starts, offset)}"

    yield document.id
    for name, value in explanation.header().items():
        yield f"  {name:<12} {value or '(none found)'}"
    yield from ("", "Sections")
    for depth, title, start in explanation.tree():
        yield f"  {'  ' * depth}{title}  ({line(start)})"
    yield from ("", f"Found ({len(explanation.relations)})")
    for relation in explanation.relations:
        yield f"  {relation.type}: {explanation.title(relation)}"
        for name, value in explanation.particulars(relation).items():
            yield f"    {name}: {value}"
        for evidence in relation.evidence:
            cue = f', cue "{evidence.cue}"' if evidence.cue else ""
            yield f"    {line(evidence.start)}, rule {evidence.rule}{cue}"
            yield f"      > {evidence.quote}"
    yield from ("", f"Dropped ({len(explanation.drops)})")
    for mention, reason in explanation.drops:
        words = tokens.readable(mention.start, mention.end)
        yield f'  {mention.type}: {mention.label}, {line(mention.start)}, "{words}"'
        yield f"    {reason}"
