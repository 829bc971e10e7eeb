"""Each chain as a relation, and its attributes. The main chain's come first."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from math import prod
from typing import Final, NamedTuple

from kgx.learn.linear import AttributeModel, Weights, likelihood
from kgx.model import Attributes, Mention, Relation
from kgx.profile import Profile, RelationType
from kgx.profile.settings import CONFIDENCE, VALUE
from kgx.relate.attributes.features import MODELS, Candidate, Guesses, Values, topic_scores
from kgx.relate.attributes.text import Text
from kgx.relate.findings import passage
from kgx.structure import Outline

_STATED, _INFERRED = 0.4, 0.8
"""The least confidence for a value that stands with its chain, and for any other."""
_LEAST_GENDER: Final = 0.65


class Found(NamedTuple):
    value: str
    confidence: float
    mention: Mention
    rule: str


def relate(
    outline: Outline, types: Mapping[str, RelationType], profile: Profile
) -> Iterator[Relation]:
    if not (chains := profile.settings.chains):
        return
    text = Text(outline, chains, profile)
    order = sorted(text.chains, key=lambda label: label != text.main)
    for name, kind in types.items():
        (role,) = kind.roles
        found = attribute(text, name, kind, profile) if kind.method == "attribute" else {}
        for label in order:
            mentions, attributes = text.chains[label], Attributes(status=kind.default_status)
            mention, rule = (
                next((m for m in mentions if not m.value("pronoun")), mentions[0]),
                "name",
            )
            if label in found:
                value, confidence, mention, rule = found[label]
                attributes |= {VALUE: value, CONFIDENCE: round(confidence, 3)}
            elif kind.method == "attribute":
                continue
            sentence = outline.tokens.sentence_of(mention.first)
            evidence = passage(outline.tokens, sentence, mention.first, rule, None)
            yield Relation(name, {role: tuple(mentions)}, attributes, (evidence,))


def attribute(
    text: Text, name: str, kind: RelationType, profile: Profile, only: Collection[str] | None = None
) -> dict[str, Found]:
    """By chain, for all of them or `only` some."""
    labels = list(text.chains if only is None else only)
    if not kind.values:
        return {label: found for label in labels if (found := _gender(text.chains[label]))}
    if not (model := profile.attributes.models.get(name) if profile.attributes else None):
        return {}
    scored = widened(text, kind.values, model, labels)
    chosen = {label: best(candidates, model.final) for label, candidates in scored.items()}
    return {
        label: Found(c.value, score, c.mention or text.chains[label][0], _rule(c, model.final))
        for label, (score, c) in chosen.items()
        if c and is_likely(c, score)
    }


def widened(
    text: Text, kind: str, model: AttributeModel, labels: list[str]
) -> dict[str, list[Candidate]]:
    """The candidates of some chains, with the features of all four models."""
    values = Values(text, kind)
    candidates = {label: values.candidates(label) for label in labels}
    firsts = {label: best(found, model.first) for label, found in candidates.items()}
    likely = {label: c for label, (score, c) in firsts.items() if c and is_likely(c, score)}
    guesses = Guesses(text, {label: candidate.value for label, candidate in likely.items()})
    topics = topic_scores(text, model.topics)
    stated = {candidate.mention for candidate in likely.values() if candidate.is_stated}
    for label, found in candidates.items():
        values.widen(label, found, guesses, topics)
        # Where a person is introduced, another name is often their own: "X (born Y, 1950)".
        opening = text.bounds(text.chains[label][0])
        for c in found:
            if c.mention and c.mention in stated and not c.is_stated:
                c.is_taken |= label != text.main or text.bounds(c.mention) != opening
    return candidates


def best(candidates: list[Candidate], weights: Weights) -> tuple[float, Candidate | None]:
    """A year gives way to a full date in it that is likely too."""
    scores = {c: likelihood(weights, c.own + c.more) for c in candidates}
    if not (top := max(scores, key=lambda c: (is_likely(c, scores[c]), scores[c]), default=None)):
        return 0, None
    fuller = [c for c in scores if c.value.startswith(f"{top.value}-") and scores[c] > 0.1]
    return scores[top], max(fuller, key=scores.__getitem__, default=top)


def is_likely(candidate: Candidate, score: float) -> bool:
    return not candidate.is_taken and score >= (_STATED if candidate.is_stated else _INFERRED)


def _rule(candidate: Candidate, weights: Weights) -> str:
    """A value that stands with its chain is a pattern's; any other, of the model that did most."""
    if candidate.is_stated:
        return MODELS["p"]
    shares: dict[str, float] = defaultdict(float)
    for feature in candidate.own + candidate.more:
        shares[feature[0]] += weights.get(feature, 0)
    return MODELS[max("dtw", key=shares.__getitem__)]


def _gender(mentions: list[Mention]) -> Found | None:
    """Each title and pronoun votes, by how sure it is of its chain."""
    votes: dict[str, list[tuple[float, Mention]]] = defaultdict(list)
    for mention in mentions:
        if isinstance(weight := mention.value("weight"), float):
            votes[str(mention.value("gender"))].append((weight, mention))
    totals = {gender: sum(weight for weight, _ in own) for gender, own in votes.items()}
    if not (gender := max(totals, key=totals.__getitem__, default="")) or not totals[gender]:
        return None
    # Pronouns in a row may all have the same wrong chain, so they add little to the surest.
    surest, mention = max(votes[gender], key=lambda vote: vote[0])
    doubt = (1 - surest) * prod(1 - weight / 4 for weight, _ in votes[gender][1:])
    confidence = (1 - doubt) * totals[gender] / sum(totals.values())
    rule = "pronoun" if mention.value("pronoun") else "title"
    return Found(gender, confidence, mention, rule) if confidence >= _LEAST_GENDER else None
