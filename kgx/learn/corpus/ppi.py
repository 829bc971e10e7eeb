"""The unified XML of the protein-interaction corpora (Pyysalo et al. 2008).

Entity types are not read: LLL's are "agent" and "target", which would give the answer away.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from kgx.errors import InputError
from kgx.learn.sentences import UNTYPED, Arc, Entity, Link, Sentence, Token
from kgx.read.xml import parse

RELATION = "interaction"
_SELF = (
    "(//pair|//interaction)[@e1 = @e2][not(translate(@interaction, 'FALSE', 'false') = 'false')]"
)
_SPANS = re.compile(r"\d{1,9}-\d{1,9}(,\d{1,9}-\d{1,9})*")


def read(text: str, path: Path) -> Iterator[tuple[int | None, Sentence]]:
    root = parse(text, path)
    if own := [str(element.sourceline) for element in root.xpath(_SELF)]:
        cause = "an entity interacts with itself, and kgx learns only pairs of two"
        raise InputError(path, f"{cause}; remove the self-interactions, on line {', '.join(own)}")
    for document in root.iter("document"):
        for element in document.iter("sentence"):
            yield element.sourceline, _Reader(path).sentence(element, document)


class _Reader:
    def __init__(self, path: Path) -> None:
        self._path = path

    def _fault(self, element: etree._Element, cause: str) -> InputError:
        return InputError(self._path, f"<{element.tag!s}> {cause}", element.sourceline)

    def _get(self, element: etree._Element, name: str) -> str:
        if (value := element.get(name)) is None:
            raise self._fault(element, f'has no "{name}"; add it')
        return value

    def _span(self, element: etree._Element) -> tuple[int, int]:
        """Ends are inclusive. Of a name in several pieces, the last is its head."""
        written = self._get(element, "charOffset").replace(" ", "")
        if not _SPANS.fullmatch(written):
            raise self._fault(element, f'has the charOffset "{written}"; write it as "10-14"')
        start, end = map(int, written.rpartition(",")[2].split("-"))
        return start, end + 1

    def _ends(self, element: etree._Element, letter: str, known: dict[str, int]) -> list[int]:
        names = [self._get(element, f"{letter}{number}") for number in (1, 2)]
        for name in set(names) - known.keys():
            raise self._fault(element, f'names "{name}", which its sentence lacks; check the id')
        return [known[name] for name in names]

    def sentence(self, element: etree._Element, document: etree._Element) -> Sentence:
        entities = [
            Entity(*self._span(e), UNTYPED, self._get(e, "id")) for e in element.iterfind("entity")
        ]
        names = self._get(element, "id"), self._get(document, "id"), self._get(element, "text")
        sentence = Sentence(*names, entities, is_listed=element.find("pair") is not None)
        for given, (start, end, *_) in zip(element.iterfind("entity"), entities, strict=True):
            named, found = (
                "".join(t.lower().split())
                for t in (given.get("text", ""), sentence.text[start:end])
            )
            if named not in found and found not in named:
                raise self._fault(
                    given, f'is "{named}", but its charOffset gives "{found}"; check it'
                )
        places = {entity.id: place for place, entity in enumerate(entities)}
        for pair in element.iterfind("pair" if sentence.is_listed else RELATION):
            label = self._get(pair, RELATION).lower() if sentence.is_listed else "true"
            if label not in ("true", "false"):
                raise self._fault(pair, f'has {RELATION}="{label}"; write "True" or "False"')
            first, second = (entities[place] for place in self._ends(pair, "e", places))
            name = pair.get("id", "")
            sentence.links.append(Link(RELATION, first, second, False, label == "true", name))
        self._add_parse(element, sentence)
        return sentence

    def _add_parse(self, element: etree._Element, sentence: Sentence) -> None:
        """The one with the most tokens, which splits names off their suffixes."""
        cuts = {t.get("tokenizer"): t.findall("token") for t in element.iter("tokenization")}
        parses = [found for found in element.iter("parse") if cuts.get(found.get("tokenizer"))]
        if not parses:
            return
        chosen = max(reversed(parses), key=lambda found: len(cuts[found.get("tokenizer")]))
        tokens = sorted(cuts[chosen.get("tokenizer")], key=self._span)
        places = {self._get(token, "id"): place for place, token in enumerate(tokens)}
        sentence.tokens = [Token(*self._span(token), token.get("POS", "")) for token in tokens]
        for arc in chosen.iterfind("dependency"):
            sentence.arcs.append(Arc(self._get(arc, "type"), *self._ends(arc, "t", places)))
