"""The JSON Lines of SciERC and DyGIE: a document a line, as tokens and spans of tokens."""

from itertools import accumulate
from typing import Annotated

import msgspec

from kgx.learn.sentences import Entity, Sentence


class _Span(msgspec.Struct, array_like=True):
    """Tokens count from the start of the document. What follows the type is not read."""

    first: int
    last: int
    type: Annotated[str, msgspec.Meta(pattern=r"\S")]


class _Document(msgspec.Struct):
    sentences: list[list[str]]
    ner: list[list[_Span]]
    doc_key: str | int | None = None


def sentences(line: str, place: str) -> list[Sentence]:
    document = msgspec.json.decode(line, type=_Document, strict=False)
    if len(document.ner) != len(document.sentences):
        raise ValueError('"ner" needs one list for each sentence; give [] where there is no name')
    texts = list(map(" ".join, document.sentences))
    owner = " ".join(texts) if document.doc_key is None else str(document.doc_key)
    found, before = list[Sentence](), 0
    for text, tokens, spans in zip(texts, document.sentences, document.ner, strict=True):
        starts = list(accumulate((len(token) + 1 for token in tokens), initial=0))
        entities = []
        for span in spans:
            first, stop = span.first - before, span.last - before + 1
            if not 0 <= first < stop <= len(tokens):
                raise ValueError(
                    f"{span.first} to {span.last} is not within its sentence, tokens {before} to "
                    f"{before + len(tokens) - 1}; count from 0 through the document, end included"
                )
            name = f"{span.first}-{span.last} {span.type}"
            entities.append(Entity(starts[first], starts[stop] - 1, span.type, name))
        name = f"{place}/{len(found) + 1}"
        found.append(Sentence(name, owner, text, list(dict.fromkeys(entities))))
        before += len(tokens)
    return found
