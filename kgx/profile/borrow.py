"""Carry a shipped profile's usual subjects over to other dictionaries, by the names they share."""

from collections.abc import Iterable, Iterator, Mapping

from kgx.lexicon.dictionary import Dictionary
from kgx.lexicon.language import Language
from kgx.lexicon.rows import Row, read_rows
from kgx.model import Concept
from kgx.profile.manifest import Manifest
from kgx.profile.usual import ANY, UsualSubjects


def borrowed_usual(
    lender: Manifest, borrower: Manifest, dictionaries: Mapping[str, Dictionary]
) -> Iterator[Row]:
    """Rows for `structure.usual`, in the borrower's labels."""
    theirs, ours, language = lender.settings.structure, borrower.settings.structure, lender.language
    if not theirs.subjects or theirs.subjects != ours.subjects:
        return
    subjects, *topics = (
        Dictionary.from_files(name, lender.paths(lender.settings.types[name].dictionary), language)
        for name in (theirs.subjects, *theirs.topics)
    )
    rows = [row for path in lender.paths(theirs.usual) for row in read_rows(path, [])]
    usual = UsualSubjects(subjects, topics, rows, language)
    same_subject = _same(dictionaries[subjects.type], subjects, language)
    for dictionary in (d for d in topics if d.type in ours.topics):
        for label, topic in _same(dictionaries[dictionary.type], dictionary, language).items():
            hosts = [ANY]
            if usual.is_choosy(topic):
                listed = {
                    s for member in usual.members[topic] for s in usual.listed.get(member, ())
                }
                within = {member for s in listed for member in subjects.members[s]}
                hosts = [own for own, subject in same_subject.items() if subject in within]
            if hosts:
                yield Row(lender.path, 0, [label, *hosts])


def _same(own: Dictionary, other: Dictionary, language: Language) -> dict[str, str]:
    """For each label that has one, the other dictionary's label for the same thing."""
    labels = {language.key(n): c.label for c in other.concepts.values() for n in _names(c)}
    labels |= {language.key(label): label for label in other.concepts}
    same = {}
    for concept in own.concepts.values():
        keys = map(language.key, _names(concept))
        if label := next(filter(None, map(labels.get, keys)), None):
            same[concept.label] = label
    return same


def _names(concept: Concept) -> Iterable[str]:
    return concept.label, *concept.synonyms, *(name for name, _ in concept.translations)
