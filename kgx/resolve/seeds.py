"""Learn the models of attributes from seed pairs: a name, and a value that is known of it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from math import log
from pathlib import Path, PurePath
from typing import NamedTuple

from kgx.errors import InputError, UsageError, unknown
from kgx.learn.linear import AttributeModel, Attributes, Weights, likelihood
from kgx.learn.regression import fit
from kgx.model import Document
from kgx.pipeline import outline_of
from kgx.profile import Profile
from kgx.profile.settings import VALUE
from kgx.read.table import read_table
from kgx.relate.attributes import best, is_likely, widened
from kgx.relate.attributes.features import MODELS, Candidate, Values, unit_vector
from kgx.relate.attributes.text import Text
from kgx.resolve.chains import bearer, words_of
from kgx.resolve.persons import chain_settings

_COST = 3.0
_FEWEST_CHAINS = 3
"""That a feature or a topic must be seen with, which keeps the seeds' own names out of a model."""
_TOPIC_WORDS = 40


class Seed(NamedTuple):
    document: str
    """Empty for every document that has the name."""
    name: str
    attribute: str
    values: frozenset[str]
    """Each is right. With none, the person has no such value."""


class Example(NamedTuple):
    seed: Seed
    text: Text
    label: str
    """Of the seed's chain."""


def named(document: str, ids: Collection[str], table: Path, line: int) -> str:
    """The id of a document that a table calls by its id, or by its file's name."""
    for name in document, PurePath(document).stem:
        if name in ids:
            return name
    cause = f'no document is called "{document}"; kgx resolve prints their names'
    raise InputError(table, cause, line)


def read_seeds(path: Path, profile: Profile, ids: Collection[str] = ()) -> list[Seed]:
    """Values are taken as the profile's types read them: "5 May 1920" is 1920-05-05."""
    kinds = {name: kind.values for name, kind in profile.settings.relations.items() if kind.values}
    seeds: dict[tuple[str, str, str], set[str]] = defaultdict(set)
    for line, row in read_table(path, ("name", "attribute", "value")):
        attribute = row["attribute"].lower().replace("_", "-").replace(" ", "-")
        if attribute not in kinds:
            raise InputError(path, unknown("attribute", row["attribute"], kinds), line)
        if not (values := labels_of(row["value"], kinds[attribute], profile)) and row["value"]:
            is_date = profile.settings.types[kinds[attribute]].reads == "date"
            remedy = (
                "write it as 1932-06-23" if is_date else "correct it, or list it in the profile"
            )
            raise InputError(path, f'"{row["value"]}" is no {attribute}; {remedy}', line)
        document = named(row["document"], ids, path, line) if row.get("document") else ""
        seeds[document, row["name"], attribute] |= values
    return [Seed(*about, frozenset(values)) for about, values in seeds.items()]


def labels_of(value: str, kind: str, profile: Profile) -> set[str]:
    if profile.settings.types[kind].found:
        return {part.strip() for part in value.split(",") if part.strip()}
    if not profile.settings.types[kind].reads:
        plain = profile.lexicon.find(profile.lexicon.tokenize(Document("", value.upper())))
        return {mention.label for mention in plain if mention.type == kind}
    mentions = outline_of(Document("", value.lower()), profile).mentions.values()
    return {m.label for found in mentions for m in found if m.type == kind and m.value(VALUE)}


def is_right(value: str, known: Collection[str]) -> bool:
    """To the seed's precision: a day is right for its year, and a name for one that holds it."""
    own = f" {' '.join(words_of(value))} "
    for other in known:
        words = f" {' '.join(words_of(other))} "
        if value.startswith(other) if value[:4].isdecimal() else own in words or words in own:
            return True
    return False


def examples(
    documents: Iterable[Document], seeds: Sequence[Seed], profile: Profile
) -> Iterator[Example]:
    """Each seed with each chain that bears its name. In its own document, or else the main one."""
    by_document: dict[str, list[Seed]] = defaultdict(list)
    by_word: dict[str, list[Seed]] = defaultdict(list)
    for seed in seeds:
        (
            by_document[seed.document]
            if seed.document
            else by_word["".join(words_of(seed.name)[-1:])]
        ).append(seed)
    for document in documents:
        text = Text(outline_of(document, profile), chain_settings(profile), profile)
        words = dict.fromkeys(word for chain in text.chains for word in words_of(chain))
        for seed in (
            *by_document.get(document.id, ()),
            *(s for w in words for s in by_word.get(w, ())),
        ):
            is_alone = seed.document and len({s.name for s in by_document[document.id]}) == 1
            if label := bearer(text.chains, seed.name) or (text.main if is_alone else ""):
                yield Example(seed, text, label)


def train(found: Sequence[Example], profile: Profile, letters: str = "".join(MODELS)) -> Attributes:
    """`letters` name the models that are combined."""
    models = {}
    for name, kind in profile.settings.relations.items():
        if own := [example for example in found if example.seed.attribute == name]:
            models[name] = _model(own, kind.values or "", letters, profile)
    return Attributes(models)


def _model(own: list[Example], kind: str, letters: str, profile: Profile) -> AttributeModel:
    first = _fit([(e, Values(e.text, kind).candidates(e.label)) for e in own], "pd")
    has_topics = kind in profile.dictionaries
    # A document's topics are scored by the other half, as those of a new document will be.
    halves = [[e for e in own if len(e.text.units) % 2 == half] for half in (0, 1)]
    groups: list[tuple[Example, list[Candidate]]] = []
    for half, other in zip(halves, reversed(halves), strict=True):
        model = AttributeModel(first, {}, _topics(other) if has_topics else {})
        groups += zip(half, _candidates(half, kind, model), strict=True)
    return AttributeModel(first, _fit(groups, letters), _topics(own) if has_topics else {})


def _candidates(
    own: Sequence[Example], kind: str, model: AttributeModel
) -> Iterator[list[Candidate]]:
    found = {
        text: widened(text, kind, model, list(text.chains)) for text in {e.text: 0 for e in own}
    }
    return (found[example.text][example.label] for example in own)


def _fit(groups: list[tuple[Example, list[Candidate]]], letters: str) -> Weights:
    """A value may also stand in a text by chance, so a second round keeps only its best place."""
    weights: Weights = {}
    for _ in range(2):
        rows, labels, seen = [], [], Counter[str]()
        for example, candidates in groups:
            known = example.seed.values
            features = {c: [f for f in c.own + c.more if f[0] in letters] for c in candidates}
            right = [c for c in candidates if is_right(c.value, known)]
            wrong = [
                c
                for c in candidates
                if not any(k.startswith(c.value) for k in known) and c not in right
            ]
            if weights and right:
                right = [max(right, key=lambda c: likelihood(weights, features[c]))]
            rows += [features[candidate] for candidate in right + wrong]
            labels += [True] * len(right) + [False] * len(wrong)
            seen.update({feature for own in features.values() for feature in own})
        kept = sorted(feature for feature, chains in seen.items() if chains >= _FEWEST_CHAINS)
        if not (weights := fit(rows, labels, kept, _COST)):
            name = groups[0][0].seed.attribute
            raise UsageError(f"too few seeds of {name} stand in the documents; add more of either")
    return weights


def _topics(own: Sequence[Example]) -> dict[str, Weights]:
    """For each value, the words that set the documents about its bearers apart."""
    main = [(e.seed.values, unit_vector(e.text.words)) for e in own if e.label == e.text.main]
    spread = Counter(word for _, words in main for word in words)
    topics = {}
    for value in sorted({value for values, _ in main for value in values}):
        alike = [words for values, words in main if value in values]
        counts = Counter(word for words in alike for word in words)
        scores = {
            w: n * log(len(main) / spread[w]) ** 2 for w, n in counts.items() if n >= _FEWEST_CHAINS
        }
        top = dict(Counter(scores).most_common(_TOPIC_WORDS))
        if length := sum(score * score for score in top.values()) ** 0.5:
            topics[value] = {word: round(score / length, 3) for word, score in top.items()}
    return topics


def answers(
    found: Sequence[Example], model: Attributes, profile: Profile
) -> Iterator[tuple[Seed, str, bool]]:
    """For each example, the best value, and whether it is likely enough to be given."""
    for name, own in model.models.items():
        tested = [example for example in found if example.seed.attribute == name]
        kind = profile.settings.relations[name].values or ""
        for example, candidates in zip(tested, _candidates(tested, kind, own), strict=True):
            score, candidate = best(candidates, own.final)
            yield (
                example.seed,
                candidate.value if candidate else "",
                bool(candidate and is_likely(candidate, score)),
            )
