"""The CoNLL04 form. A line has an index, a token, a BIO tag, relations and their heads."""

import re
from collections.abc import Iterator
from pathlib import Path

from kgx.errors import InputError
from kgx.learn.sentences import Entity, Link, Sentence

_ROW = re.compile(
    r"(\d{1,6})\s+(\S+(?: \S+){0,9}?)\s+(O|[BI]-\S+)\s+\[([^][]*)\]\s+\[([\d\s,]{1,999})\]"
)
_SHAPE = (
    "expected an index, a token, a tag, relations and heads, with tabs between them, "
    "as in: 2 Lee B-Peop ['N'] [2]"
)
_NO_RELATION = "N"

Rows = list[tuple[int, re.Match[str]]]


def read(text: str, path: Path) -> Iterator[tuple[int | None, Sentence]]:
    """A sentence starts at the index 0. `#doc NAME` names the document of those that follow."""
    sentences: list[tuple[str, Rows]] = []
    document = ""
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if line.startswith("#"):
            document = line.removeprefix("#doc").strip() if line.startswith("#doc") else document
        elif line:
            if not (row := _ROW.fullmatch(line)):
                raise InputError(path, f"{_SHAPE}; docs/learning.md has the other formats", number)
            if not int(row[1]) or not sentences:
                sentences.append((document, []))
            if int(row[1]) != len(rows := sentences[-1][1]):
                raise InputError(path, f"expected the index {len(rows)}; renumber it", number)
            rows.append((number, row))
    for document, rows in sentences:
        name = f"{path.name}:{rows[0][0]}"
        yield rows[0][0], _sentence(name, document or name, rows, path)


def _sentence(name: str, document: str, rows: Rows, path: Path) -> Sentence:
    spans: list[Entity] = []
    owners, start = dict[int, int](), 0
    for index, (_, row) in enumerate(rows):
        end, (mark, _, kind) = start + len(row[2]), row[3].partition("-")
        if mark == "I" and index - 1 in owners and spans[-1].type == kind:
            spans[-1] = spans[-1]._replace(end=end)
        elif kind:
            spans.append(Entity(start, end, kind, str(index)))
        owners |= {index: len(spans) - 1} if kind else {}
        start = end + 1
    sentence = Sentence(name, document, " ".join(row[2] for _, row in rows), spans)
    for index, (number, row) in enumerate(rows):
        kinds = [kind.strip(" '\"") for kind in row[4].split(",")]
        heads = list(map(int, re.findall(r"\d{1,9}", row[5])))
        if len(kinds) != len(heads):
            raise InputError(path, "expected one head for each relation", number)
        for kind, head in zip(kinds, heads, strict=True):
            if kind != _NO_RELATION:
                if not (kind and {index, head} <= owners.keys()):
                    cause = f'the relation "{kind}" must join two entities; check its head and tags'
                    raise InputError(path, cause, number)
                sentence.links.append(Link(kind, spans[owners[index]], spans[owners[head]]))
    return sentence
