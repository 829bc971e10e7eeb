"""Give sentences their tokens, tags and collapsed dependencies, with spaCy."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING

from kgx.errors import KgxError
from kgx.learn import syntax
from kgx.learn.needs import check_installed, download_command
from kgx.learn.sentences import Arc, Sentence, Token

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

NO_PARSER = "none"
_WORD = re.compile(r"[\w\xad\u0300-\u036f]+|\S")


def default_parser(language: str) -> str:
    name = syntax.usual_parser(language)
    return name if _is_installed(name) else NO_PARSER


def _is_installed(name: str) -> bool:
    from importlib.metadata import entry_points

    return name in entry_points(group="spacy_models").names


def check(name: str) -> None:
    """Only an installed spaCy model will do: a model's file must not make kgx run other code."""
    check_installed("spacy")
    if not _is_installed(name):
        raise KgxError(f'no spaCy model "{name}"; run: {download_command(name)}')


@cache
def _load(name: str) -> "Language":
    check(name)
    import spacy

    return spacy.load(name, exclude=["ner"])


def parse(sentences: Sequence[Sentence], parser: str) -> None:
    """A token never crosses the edge of an entity."""
    if parser == NO_PARSER:
        for sentence in sentences:
            found = (_WORD.finditer(sentence.text, *piece) for piece in _pieces(sentence))
            sentence.tokens = [Token(*word.span()) for words in found for word in words]
            sentence.arcs = []
    elif sentences:
        nlp = _load(parser)
        parsed = nlp.pipe((_cut(sentence, nlp) for sentence in sentences), batch_size=64)
        for sentence, doc in zip(sentences, parsed, strict=True):
            pairs = zip(sentence.tokens, doc, strict=True)
            sentence.tokens = [Token(a.start, a.end, b.tag_, b.lemma_.lower()) for a, b in pairs]
            sentence.arcs = list(_collapsed(doc))


def _pieces(sentence: Sentence) -> Iterator[tuple[int, int]]:
    edges = {edge for entity in sentence.entities for edge in entity[:2]}
    return pairwise(sorted({0, len(sentence.text), *map(int, edges)}))


def _cut(sentence: Sentence, nlp: "Language") -> "Doc":
    from spacy.tokens import Doc

    text = sentence.text
    sentence.tokens = [
        Token(start + word.idx, start + word.idx + len(word))
        for start, end in _pieces(sentence)
        for word in nlp.make_doc(text[start:end])
        if word.text.strip("\xad").strip()
    ]
    words = [sentence.words(token.start, token.end) for token in sentence.tokens]
    spaces = [text[token.end : token.end + 1].isspace() for token in sentence.tokens]
    return Doc(nlp.vocab, words, spaces, sent_starts=[not at for at in range(len(words))])


def _collapsed(doc: "Doc") -> Iterator[Arc]:
    """In Stanford's way: "binds -prep-> to -pobj-> X" becomes "binds -prep_to-> X"."""
    for word in doc:
        head, kind = word.head, syntax.RENAMED.get(word.dep_, word.dep_.partition(":")[0])
        cases = [child.lower_ for child in word.children if child.dep_ in syntax.CASES]
        is_preposition = any(child.dep_ in syntax.OBJECTS for child in word.children)
        if head.i == word.i or kind in syntax.CASES or is_preposition:
            continue
        if kind in syntax.OBJECTS:
            kind = "agent" if head.dep_ == "agent" else f"prep_{head.lower_}"
            while head.head.i != head.i and any(c.dep_ in syntax.OBJECTS for c in head.children):
                head = head.head
        elif cases and kind not in ("agent", "poss", "conj"):
            kind = f"prep_{cases[0]}"
        yield Arc(kind, head.i, word.i)
