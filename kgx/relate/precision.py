"""Keep each fact once, under the most precise names that the document gives it."""

from kgx.profile import Profile
from kgx.relate.findings import Findings, Pair, best_verdict
from kgx.relate.status import Verdict

_Members = dict[str, frozenset[str]]


def most_precise(findings: Findings, profile: Profile) -> Findings:
    settings, usual = profile.settings.structure, profile.usual
    topic_types = settings.topics
    pairs: Findings = {}
    others: Findings = {}
    for (name, subject, label), group in findings.items():
        if group and group[0].object.type in topic_types:
            pairs.setdefault((name, subject, usual.narrow(label, subject)), []).extend(group)
        elif group:
            others[name, subject, label] = group
    subjects = profile.dictionaries[settings.subjects or ""].members
    _fold(pairs, usual.members, by_topic=True)
    _fold(pairs, subjects, by_topic=False)
    _drop_summaries(pairs, subjects, usual.members)
    return pairs | others


def _fold(pairs: Findings, members: _Members, by_topic: bool) -> None:
    """Merge pairs that differ only in how precise their topic is, or else their subject."""
    rows: dict[tuple[str, str], dict[str, Pair]] = {}
    for pair in pairs:
        name, subject, topic = pair
        rest, label = (subject, topic) if by_topic else (topic, subject)
        rows.setdefault((name, rest), {})[label] = pair
    for row in rows.values():
        groups = [label for label in row if len(members[label]) > 1] if len(row) > 1 else []
        if len(groups) > 1:
            groups.sort(key=lambda label: len(members[label]))
        for label in groups:
            narrower = [row[other] for other in row if other in members[label] and other != label]
            if precise := [pair for pair in narrower if pair in pairs]:
                _merge(pairs, row[label], precise, by_topic)


def _merge(pairs: Findings, general: Pair, precise: list[Pair], by_topic: bool) -> None:
    findings = [finding for pair in precise for finding in pairs[pair]]
    verdict, best = best_verdict(pairs[general]), best_verdict(findings)
    headed = any(f.headed[1] if by_topic else f.headed[0] for f in findings)
    if len(precise) == 1 and (best <= verdict or (headed and best != Verdict.DENIED)):
        pairs[precise[0]] += pairs.pop(general)
    elif best <= verdict:
        outlook = [f for f in pairs.pop(general) if f.clause.verdict is Verdict.FORESEEN]
        for pair in precise:  # A risk given for the group holds for each.
            pairs[pair] += outlook
    elif not headed and best > Verdict.HINTED:  # They are only named in passing.
        for pair in precise:
            del pairs[pair]


def _drop_summaries(pairs: Findings, subjects: _Members, topics: _Members) -> None:
    """Drop a pair that is more general in both its names than one that says as much."""
    for general in [p for p in pairs if len(subjects[p[1]]) > 1 and len(topics[p[2]]) > 1]:
        narrower = subjects[general[1]], topics[general[2]]
        precise = [p for p in pairs if p[1] in narrower[0] and p[2] in narrower[1] and p != general]
        verdict = best_verdict(pairs[general])
        if any(best_verdict(pairs[p]) <= verdict for p in precise):
            del pairs[general]
