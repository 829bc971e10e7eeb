"""Say why a topic's name is in no relation, from the outline and the relations that were kept."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kgx.model import Mention, Relation, Section
from kgx.profile import Profile
from kgx.relate.events.statements import Verdict, read_statements
from kgx.structure import Outline
from kgx.structure.headings import first_words

_ONE_SENTENCE = ("title", "skip-sentence")
_PASSAGES = ("note", "skip-paragraph", "skip-section", "skip-rest")
_WHY_NO_EVENT = {
    Verdict.EVENT: "the text refers to this event, but is not news of it",
    Verdict.THREAT: "a threat, but to no place that the text names",
    Verdict.ENDED: "an end, but at no place that the text names",
    Verdict.PAST: "its clause is about the past",
    Verdict.VICTIMS: "its clause is about other victims than the profile's subjects",
    Verdict.OTHER: "its clause is about another matter, such as trade or research",
    Verdict.DENIED: "its clause denies it",
    Verdict.NONE: "its clause reports no event",
    None: "in a comment on the text",
}


class Drop(NamedTuple):
    mention: Mention
    reason: str


def find_drops(outline: Outline, relations: Sequence[Relation], profile: Profile) -> Iterator[Drop]:
    used = {(m.type, m.start) for r in relations for filled in r.roles.values() for m in filled}
    avoided = _why_avoided(outline, profile)
    verdicts = _verdicts(outline, profile)
    for sentence, mentions in outline.mentions.items():
        mark = outline.layout.get(sentence)
        for mention in mentions:
            is_topic = mention.type in profile.settings.structure.topics
            if not is_topic or (mention.type, mention.start) in used:
                continue
            if sentence in avoided:
                yield Drop(mention, avoided[sentence])
            elif mark and mark.kind == "caption":
                yield Drop(mention, "in a caption")
            elif profile.settings.events:
                yield Drop(mention, _WHY_NO_EVENT[verdicts.get(mention)])
            else:
                subjects = _subjects(outline, sentence, profile)
                yield Drop(mention, _why_unrelated(mention, subjects, relations, profile))


def _verdicts(outline: Outline, profile: Profile) -> dict[Mention, Verdict]:
    """Of the clause of each topic, if the profile reads events."""
    if not (events := profile.settings.events):
        return {}
    topics = profile.settings.structure.topics
    statements = (s for kind in topics for s in read_statements(outline, kind, events, profile))
    return {topic: statement.verdict for statement in statements for topic in statement.topics}


def _why_avoided(outline: Outline, profile: Profile) -> dict[int, str]:
    tokens = outline.tokens
    openings = {}
    if pattern := profile.lexicon.patterns.get(profile.settings.structure.openings or ""):
        leads = (lead for lead in first_words(tokens) if lead < tokens.count)
        matches = pattern.matches_at(tokens, leads, tokens.sentences)
        openings = {tokens.sentence_of(match.origin): match for match in matches}
    reasons: dict[int, str] = {}
    passage = ""
    for sentence in sorted(outline.avoided):
        match, mark = openings.get(sentence), outline.layout.get(sentence)
        if sentence - 1 not in reasons:
            passage = "in a passage to avoid"
        reason = passage
        if mark and mark.kind == "margin":
            reason = "in a margin: a running header or footer, or the file's title"
        elif match and match.value in _ONE_SENTENCE + _PASSAGES:
            words = tokens.quote(match.origin, match.stop)
            reason = f'in a passage to avoid, opened by "{words}" ({match.value})'
            if match.value in _PASSAGES:
                passage = reason
        reasons[sentence] = reason
    return reasons


def _subjects(outline: Outline, sentence: int, profile: Profile) -> list[str]:
    """The subjects in force: those of the innermost heading, else the title's or the sentence's."""
    candidates: list[Sequence[Mention]] = [outline.mentions[sentence], outline.title]
    sections: Sequence[Section] = outline.sections
    while section := next((s for s in sections if s.first <= sentence < s.stop), None):
        candidates.append(section.names)
        sections = section.children
    kind = profile.settings.structure.subjects
    labels = ([m.label for m in names if m.type == kind] for names in reversed(candidates))
    return list(dict.fromkeys(next(filter(None, labels), [])))


def _why_unrelated(
    topic: Mention, subjects: Sequence[str], relations: Sequence[Relation], profile: Profile
) -> str:
    kinds, usual = profile.settings.relations, profile.usual
    noun = profile.settings.structure.subjects or "subject"
    if not any(topic.type in kind.roles.values() for kind in kinds.values()):
        return f"the profile relates no {topic.type} to a {noun}"
    if subjects and not any(usual.fits(topic.label, subject) for subject in subjects):
        return f"not a usual {noun} for it: {', '.join(subjects)}"
    precise, general = [], []
    for relation in relations:
        first, *_, last = (relation.roles[role][0] for role in kinds[relation.type].roles)
        if first.type != noun or last.type != topic.type:
            continue
        members = profile.dictionaries[noun].members
        narrower = not subjects or any(first.label in members[s] for s in subjects)
        if not narrower and members[first.label].isdisjoint(subjects):
            continue
        pair = f"{first.label} / {last.label}"
        if last.label == topic.label and (not subjects or first.label in subjects):
            continue
        if narrower and last.label in usual.members[topic.label]:
            precise.append(pair)
        elif topic.label in usual.members[last.label]:
            general.append(pair)
    if precise:
        return f"a more precise relation took its place: {'; '.join(precise)}"
    if general:
        return f"named in passing, and a more general relation stands for it: {'; '.join(general)}"
    if not subjects:
        return f"no {noun} is in force here"
    return f"no rule tied it to the {noun} in force: {', '.join(subjects)}"
