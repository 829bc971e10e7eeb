"""The inner loops of ProGolem (Muggleton et al. 2009), compiled by numba.

A variable's possible nodes are one bit set. Theta-subsumption narrows them arc by arc, and tries
values only where a cycle leaves a doubt. See `Table` for the arrays.
"""

from typing import Any

import numpy as np

from kgx.learn.compiled import compiled
from kgx.learn.rules.facts import MOST_NODES
from kgx.learn.rules.table import NEW_FIRST, NEW_SECOND

Array = Any
Bits = tuple[Array, Array, Array]
"""A table's `nodes`, `rows` and `targets`."""
_ALL = (1 << MOST_NODES) - 1


@compiled
def _workspace(arity: int) -> Array:
    """Row 0 is for the sets, the next for trials, and the last is the sets of an empty clause."""
    sets = np.full((MOST_NODES + 3, MOST_NODES), _ALL, np.int64)
    for variable in range(arity):
        sets[:, variable] = 1 << variable
    return sets


@compiled
def _narrowed(sets: Array, level: int, clause: Array, size: int, bits: Bits, example: int) -> bool:
    _, rows, targets = bits
    is_changed = True
    while is_changed:
        is_changed = False
        for at in range(size):
            x, y = clause[at, 1], clause[at, 2]
            if y < 0:
                continue
            row, left, starts, ends, node = rows[clause[at, 0]], sets[level, x], 0, 0, 0
            while left:
                met = targets[row, example, node] & sets[level, y] & -(left & 1)
                if met:
                    starts, ends = starts | 1 << node, ends | met
                left, node = left >> 1, node + 1
            if not starts:
                return False
            if starts != sets[level, x] or ends != sets[level, y]:
                sets[level, x], sets[level, y], is_changed = starts, ends, True
    return True


@compiled
def _solved(sets: Array, clause: Array, size: int, bits: Bits, example: int) -> bool:
    """Whether the binary literals can all hold within the sets of row 0, which it narrows."""
    if not _narrowed(sets, 0, clause, size, bits, example):
        return False
    level = 0
    while level >= 0:
        open_one = -1
        for at in range(size):
            x, y = clause[at, 1], clause[at, 2]
            if (
                y >= 0
                and sets[level, x] & sets[level, x] - 1
                and sets[level, y] & sets[level, y] - 1
            ):
                open_one = x
                break
        if open_one < 0:
            return True
        lowest = sets[level, open_one] & -sets[level, open_one]
        for variable in range(MOST_NODES):
            sets[level + 1, variable] = sets[level, variable]
        sets[level + 1, open_one] = lowest
        sets[level, open_one] ^= lowest
        level += 1
        while level >= 0 and not _narrowed(sets, level, clause, size, bits, example):
            level -= 1
    return False


@compiled
def covered(clause: Array, arity: int, bits: Bits, examples: Array) -> Array:
    """Whether the clause subsumes each example."""
    nodes, sets, found = bits[0], _workspace(arity), np.zeros(len(examples), np.bool_)
    clause = clause[np.argsort(clause[:, 0])]
    for place in range(len(examples)):
        example = examples[place]
        if len(clause) and not nodes[clause[0, 0], example]:
            continue
        for variable in range(MOST_NODES):
            sets[0, variable] = sets[-1, variable]
        for at in range(len(clause)):
            sets[0, clause[at, 1]] &= nodes[clause[at, 0], example]
            if not sets[0, clause[at, 1]]:
                break
        else:
            found[place] = _solved(sets, clause, len(clause), bits, example)
    return found


@compiled
def _is_linked(clause: Array, at: int, known: int) -> bool:
    """Whether each variable of a literal is known, or may be brought in by it."""
    x, y, new = clause[at, 1], clause[at, 2], clause[at, 3]
    if y < 0:
        return bool(known >> x & 1 or new)
    if known >> x & 1:
        return bool(known >> y & 1 or new & NEW_SECOND)
    return bool(known >> y & 1 and new & NEW_FIRST)


@compiled
def _with(clause: Array, at: int, known: int) -> int:
    return int(known | 1 << clause[at, 1] | 1 << max(clause[at, 2], 0))


@compiled
def generalised(clause: Array, arity: int, bits: Bits, example: int) -> Array:
    """The asymmetric relative minimal generalisation: drop each literal that blocks an example."""
    nodes, sets, kept, size = bits[0], _workspace(arity), np.empty_like(clause), 0
    known, held = (1 << arity) - 1, sets[-1].copy()
    for at in range(len(clause)):
        x, y, passing = clause[at, 1], clause[at, 2], nodes[clause[at, 0], example]
        if not (held[x] & passing and _is_linked(clause, at, known)):
            continue
        kept[size] = clause[at]
        if y >= 0 or held[x] & ~np.int64(passing):
            sets[0] = held
            sets[0, x] &= passing
            if not _narrowed(sets, 0, kept, size + 1, bits, example):
                continue
            sets[-2] = sets[0]
            if not _solved(sets, kept, size + 1, bits, example):
                continue
            held[:] = sets[-2]
        known, size = _with(clause, at, known), size + 1
    return kept[:size]


@compiled
def _without(clause: Array, dropped: int, arity: int) -> Array:
    """Also without the literals that only this one linked to the head."""
    known, kept = (1 << arity) - 1, np.zeros(len(clause), np.bool_)
    for at in range(len(clause)):
        if at != dropped and _is_linked(clause, at, known):
            kept[at], known = True, _with(clause, at, known)
    return kept


@compiled
def reduced(clause: Array, arity: int, bits: Bits, yes: Array, no: Array, cost: float) -> Array:
    """Negative-based reduction: from the last, drop each literal that keeps out no negative
    example, or whose loss gains positives that are worth more."""
    gain, harm = covered(clause, arity, bits, yes).sum(), covered(clause, arity, bits, no).sum()
    at = len(clause) - 1
    while at >= 0:
        shorter = clause[_without(clause, at, arity)]
        more_harm = covered(shorter, arity, bits, no).sum()
        more_gain = covered(shorter, arity, bits, yes).sum()
        if more_harm == harm or more_gain - gain > cost * (more_harm - harm):
            clause, gain, harm = shorter, more_gain, more_harm
        at -= 1
    return clause


@compiled
def best_generalisation(
    bottom: Array,
    arity: int,
    bits: Bits,
    yes: Array,
    no: Array,
    cost: float,
    draws: Array,
    beam: int,
    fewest: int,
) -> Array:
    """Beam search. Each step generalises with the positives of one row of `draws`.

    Under narrow modes the bottom clause may cover `fewest` already, and is then the one to beat.
    """
    clauses, best = [bottom], -np.inf
    own = covered(bottom, arity, bits, yes).sum()
    if own > 1 and own >= fewest:
        best = own - cost * covered(bottom, arity, bits, no).sum()
    for step in range(len(draws)):
        found, scores = [], []
        for clause in clauses:
            for example in draws[step]:
                wider = generalised(clause, arity, bits, example)
                if len(wider) < len(clause):
                    gain = covered(wider, arity, bits, yes).sum()
                    if gain > best:
                        found.append(wider)
                        scores.append(gain - cost * covered(wider, arity, bits, no).sum())
        order = [at for at in np.argsort(-np.array(scores))[:beam] if scores[at] > best]
        if not order:
            break
        clauses, best = [found[at] for at in order], scores[order[0]]
    return clauses[0]
