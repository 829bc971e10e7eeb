"""Change a dictionary by the lists that a profile gives beside it."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from kgx.lexicon.dictionary import Dictionary, Key
from kgx.lexicon.language import Language, words
from kgx.lexicon.rows import Row


def without(dictionary: Dictionary, rows: Iterable[Row], language: Language) -> Dictionary:
    """Drop the names in some rows. An entry goes with its label."""
    if not (excluded := {language.key(name) for row in rows for name in row.cells}):
        return dictionary

    def kept(names: Iterable[str]) -> tuple[str, ...]:
        return tuple(name for name in names if language.key(name) not in excluded)

    concepts = (dictionary.concepts[label] for label in kept(dictionary.concepts))
    return Dictionary(
        dictionary.type,
        (replace(c, synonyms=kept(c.synonyms), children=kept(c.children)) for c in concepts),
    )


def respelled(dictionary: Dictionary, rows: Sequence[Row], language: Language) -> Dictionary:
    """Add the spellings that rows of `words:other spelling:` give to the names with those words."""
    if not rows:
        return dictionary
    others = {language.key(row.cells[0]): row.cells[1:] for row in rows}
    lengths = set(map(len, others))
    concepts = []
    for concept in dictionary.concepts.values():
        names = {language.key(name): name for name in (*concept.synonyms, concept.label)}
        added = {
            language.key(spelling): spelling
            for key, name in names.items()
            for part, at in _parts(key, lengths)
            for other in others.get(part, ())
            for spelling in [" ".join([*words(name)[:at], other, *words(name)[at + len(part) :]])]
        }
        new = [spelling for key, spelling in added.items() if key not in names]
        concepts.append(replace(concept, synonyms=(*concept.synonyms, *new)) if new else concept)
    return Dictionary(dictionary.type, concepts)


def _parts(key: Key, lengths: Collection[int]) -> Iterator[tuple[Key, int]]:
    return ((key[at : at + n], at) for n in lengths for at in range(len(key) - n + 1))
