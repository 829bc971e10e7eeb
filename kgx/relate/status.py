"""What each clause of a sentence asserts: present, absent, expected, mentioned or nothing.

The profile's grammar supplies the cues. A negation, a hypothesis or a background cue holds to the
end of its clause.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kgx.lexicon.automaton import Automaton, Match
from kgx.lexicon.tokens import Tokens
from kgx.model import Mention, Status


class Clause(NamedTuple):
    first: int
    stop: int
    status: Status | None
    cue: Match | None
    """The cue that decided the status."""
    factual: bool = True
    """False in a hypothesis or in background."""


def clauses(
    tokens: Tokens, sentence: int, names: Sequence[Mention], cues: Automaton | None
) -> Iterator[Clause]:
    """`names` are the sentence's mentions: a word inside one of them is no cue."""
    first, stop = tokens.sentences[sentence : sentence + 2]
    found: list[Match] = []
    for cue in cues.scan(tokens.symbols, first, stop) if cues else ():
        if cue.value == "ignore" or any(n.first <= cue.first and cue.stop <= n.stop for n in names):
            continue
        if cue.value == "break" or (cue.value == "pause" and _is_complete(found)):
            yield _clause(first, cue.first, found, names)
            first, found = cue.first, []
        elif cue.value != "pause":
            found.append(cue)
    yield _clause(first, stop, found, names)


def _is_complete(cues: Sequence[Match]) -> bool:
    """Whether a clause has said its piece, so that a comma ends it and not a list within it."""
    kinds = {cue.value for cue in cues}
    if kinds & {"hypothesis", "background"}:
        return False
    return bool(kinds & {"seen", "absent"}) or {"negation", "sign"} <= kinds


def _clause(first: int, stop: int, cues: Sequence[Match], names: Sequence[Mention]) -> Clause:
    negation = sign = warning = None
    for cue in cues:
        match cue.value:
            case "seen":
                return Clause(first, stop, "absent" if negation else "present", negation or cue)
            case "absent":
                return Clause(first, stop, "present" if negation else "absent", cue)
            case "background":
                return Clause(first, stop, "mentioned", cue, factual=False)
            case "hypothesis":
                return Clause(first, stop, "expected", cue, factual=False)
            case "negation":
                negation = negation or cue
            case "sign" if negation and not warning:
                return Clause(first, stop, "absent", negation)
            case "sign":
                sign = sign or cue
            case "warning":
                warning = warning or cue
    if warning and not (sign and sign.first < warning.first and not negation):
        return Clause(first, stop, "expected", warning)
    if negation and any(0 <= name.first - negation.stop <= 1 for name in names):
        return Clause(first, stop, "absent", negation)
    return Clause(first, stop, "present" if sign else None, sign)
