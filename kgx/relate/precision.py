"""Keep each fact once, under the most precise names that the document gives it."""

from collections import defaultdict
from collections.abc import Callable, Mapping

from kgx.profile import Profile
from kgx.relate.findings import Finding, Pair
from kgx.relate.status import Verdict

Findings = dict[Pair, list[Finding]]

_SUBJECT, _TOPIC = 1, 2


def most_precise(findings: Mapping[Pair, list[Finding]], profile: Profile) -> Findings:
    settings, usual = profile.settings.structure, profile.usual
    pairs: Findings = {}
    others: Findings = {}
    for (name, subject, label), group in findings.items():
        if group and group[0].object.type in settings.topics:
            pairs.setdefault((name, subject, usual.narrow(label, subject)), []).extend(group)
        elif group:
            others[name, subject, label] = group
    subjects = profile.dictionaries[settings.subjects or ""].members
    _fold(pairs, _TOPIC, usual.members, lambda pair: pair[_SUBJECT])
    _fold(pairs, _SUBJECT, subjects, lambda pair: pair[_TOPIC])
    _drop_summaries(pairs, subjects, usual.members)
    return pairs | others


def _verdict(group: list[Finding]) -> Verdict:
    return min(finding.clause.verdict for finding in group)


def _fold(
    pairs: Findings, axis: int, members: Mapping[str, frozenset[str]], rest: Callable[[Pair], str]
) -> None:
    """Merge pairs that differ only in how precise one of their names is."""
    rows = defaultdict(list)
    for pair in pairs:
        rows[pair[0], rest(pair)].append(pair)
    for row in rows.values():
        for general in sorted(row, key=lambda pair: len(members[pair[axis]])) if row[1:] else ():
            group = members[general[axis]]
            precise = [p for p in row if p[axis] in group and p != general and p in pairs]
            if not precise:
                continue
            verdict, best = _verdict(pairs[general]), min(_verdict(pairs[p]) for p in precise)
            headed = any(f.headed[axis - 1] for pair in precise for f in pairs[pair])
            if len(precise) == 1 and (best <= verdict or (headed and best != Verdict.DENIED)):
                pairs[precise[0]] += pairs.pop(general)
            elif best <= verdict:
                outlook = [f for f in pairs.pop(general) if f.clause.verdict is Verdict.FORESEEN]
                for pair in precise:  # A risk given for the group holds for each.
                    pairs[pair] += outlook
            elif not headed and best > Verdict.HINTED:  # They are only named in passing.
                for pair in precise:
                    del pairs[pair]


def _drop_summaries(
    pairs: Findings, subjects: Mapping[str, frozenset[str]], topics: Mapping[str, frozenset[str]]
) -> None:
    """Drop a pair that is more general in both its names than one that says as much."""
    for general in [p for p in pairs if len(subjects[p[1]]) > 1 and len(topics[p[2]]) > 1]:
        narrower = subjects[general[1]], topics[general[2]]
        precise = [p for p in pairs if p[1] in narrower[0] and p[2] in narrower[1] and p != general]
        if precise and min(_verdict(pairs[p]) for p in precise) <= _verdict(pairs[general]):
            del pairs[general]
