"""Codes looked up by subject and phrase, from lines of `subject:phrase:code:`."""

from collections.abc import Iterable

from kgx.errors import InputError, unknown
from kgx.lexicon.dictionary import Dictionary
from kgx.lexicon.language import Language
from kgx.lexicon.rows import Row
from kgx.model import Value, typed


class Codes:
    """A line for a group holds for its members, unless a later line says otherwise."""

    def __init__(
        self,
        subjects: Dictionary,
        rows: Iterable[Row],
        language: Language,
        faults: list[InputError],
    ) -> None:
        self._key = language.key
        self._codes: dict[tuple[str, tuple[str, ...]], Value] = {}
        labels = {self._key(label): label for label in subjects.concepts}
        for row in rows:
            if len(row.cells) < 3:
                faults.append(row.fault("expected subject:phrase:code:, with one phrase or more"))
            elif group := labels.get(self._key(row.cells[0])):
                *phrases, code = row.cells[1:]
                for label in subjects.members[group]:
                    self._codes |= {(label, self._key(phrase)): typed(code) for phrase in phrases}
            else:
                faults.append(row.fault(unknown("label", row.cells[0], labels.values())))

    def of(self, subject: str, phrase: str) -> Value | None:
        return self._codes.get((subject, self._key(phrase)))
