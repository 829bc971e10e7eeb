"""What each clause of a sentence asserts: present, absent, expected, mentioned or nothing.

The profile's grammar supplies the cues. A negation, a hypothesis or a background cue holds to the
end of its clause.
"""

from collections.abc import Sequence

from msgspec import Struct

from kgx.lexicon.automaton import Automaton, Match
from kgx.lexicon.tokens import Tokens
from kgx.model import Mention, Status


class Clause(Struct, gc=False):
    first: int
    stop: int
    status: Status | None
    cue: Match | None
    """The cue that decided the status."""
    factual: bool = True
    """False in a hypothesis or in background."""


def clauses(
    tokens: Tokens, sentence: int, names: Sequence[Mention], cues: Automaton | None
) -> list[Clause]:
    """`names` are the sentence's mentions: a word inside one of them is no cue."""
    first, stop = tokens.sentences[sentence], tokens.sentences[sentence + 1]
    found = cues.scan(tokens.symbols, first, stop) if cues else []
    for name in names:
        found = [cue for cue in found if cue.first < name.first or cue.stop > name.stop]
    clauses: list[Clause] = []
    pending: list[Match] = []
    for cue in found:
        if cue.value == "break" or (cue.value == "pause" and pending and _is_complete(pending)):
            clauses.append(_clause(first, cue.first, pending, names))
            first, pending = cue.first, []
        elif cue.value != "pause" and cue.value != "ignore":
            pending.append(cue)
    clauses.append(_clause(first, stop, pending, names))
    return clauses


def _is_complete(cues: Sequence[Match]) -> bool:
    """Whether a clause has said its piece, so that a comma ends it and not a list within it."""
    kinds = [cue.value for cue in cues]
    if "hypothesis" in kinds or "background" in kinds:
        return False
    return "seen" in kinds or "absent" in kinds or ("negation" in kinds and "sign" in kinds)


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
