"""Score a profile against labels, as it is or over windows of many sizes."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import product
from pathlib import Path

import msgspec

from kgx.batch.inputs import Inputs, OnError
from kgx.errors import InputError, UsageError
from kgx.model import Extraction
from kgx.output.records import record
from kgx.pipeline import conclude
from kgx.profile import DEFAULT_PROFILE, AnyProfile, Profile, RelationType, as_profile
from kgx.relate import relate
from kgx.review.corpus import Corpus
from kgx.review.facts import Record, Sheet, sheet_of
from kgx.review.matching import Matcher
from kgx.review.scores import Evaluation, Scorer
from kgx.review.vocabulary import Vocabulary

Window = tuple[int, int]
"""How many words the second role may stand to the left and to the right of the first."""
SIZES = (0, 10, 25, 50, 100, 250, 500)


def evaluate(
    inputs: Inputs,
    labels: str | Path,
    *,
    profile: AnyProfile = DEFAULT_PROFILE,
    labelled_with: AnyProfile | None = None,
    on_error: OnError | None = None,
) -> Evaluation:
    """Score the inputs that have labels. A bad input is raised, or passed to `on_error`.

    `labelled_with` is the profile whose dictionaries the labels take their names from.
    """
    profile = as_profile(profile)
    corpus = Corpus(inputs, Path(labels), profile, on_error)
    scorer = Scorer(profile, _matcher(corpus, profile, labelled_with))
    for outline, labelled in corpus:
        scorer.add(_sheet(conclude(outline, profile), profile), labelled)
    return corpus.completed(scorer.result())


def sweep(
    inputs: Inputs,
    labels: str | Path,
    *,
    sizes: Iterable[int] = SIZES,
    profile: AnyProfile = DEFAULT_PROFILE,
    labelled_with: AnyProfile | None = None,
    on_error: OnError | None = None,
) -> dict[Window, Evaluation]:
    """As `evaluate`, with the labelled relations found by a window, for each pair of sizes."""
    ordered = sorted(set(sizes))
    if not ordered or ordered[0] < 0:
        raise UsageError("give the sizes of the windows, as numbers of words from 0 up")
    profile = as_profile(profile)
    corpus = Corpus(inputs, Path(labels), profile, on_error)
    types = {name for sheet in corpus.labels.values() for name in sheet.types}
    if not (types := types & profile.settings.relations.keys()):
        raise InputError(labels, "no relation is labelled; label some, or leave out --windows")
    matcher = _matcher(corpus, profile, labelled_with)
    variants = {window: with_window(profile, window, types) for window in product(ordered, ordered)}
    scorers = {window: Scorer(profile, matcher) for window in variants}
    for outline, labelled in corpus:
        for window, variant in variants.items():
            relations = tuple(replace(found, evidence=()) for found in relate(outline, variant))
            extraction = Extraction(outline.tokens.document, outline.header, (), relations)
            scorers[window].add(replace(_sheet(extraction, profile), types=types), labelled)
    return {window: corpus.completed(scorer.result()) for window, scorer in scorers.items()}


def with_window(profile: Profile, window: Window, types: Iterable[str] | None = None) -> Profile:
    """The profile with only these relation types, by default all, each found by a window.

    It shares the profile's lexicon.
    """
    kinds = profile.settings.relations
    chosen = set(kinds if types is None else types)
    relations = {name: _windowed(kind, *window) for name, kind in kinds.items() if name in chosen}
    changed = object.__new__(Profile)  # `copy` would load the profile again, as pickle does.
    vars(changed).update(vars(profile))
    changed.settings = msgspec.structs.replace(profile.settings, relations=relations)
    return changed


def _matcher(corpus: Corpus, profile: Profile, labelled_with: AnyProfile | None) -> Matcher:
    if labelled_with:
        return Matcher(profile, Vocabulary(as_profile(labelled_with)))
    corpus.warn_of_strangers()
    return Matcher(profile)


def _windowed(kind: RelationType, left: int, right: int) -> RelationType:
    return msgspec.structs.replace(
        kind, method="window", left=left, right=right, markers=None, context={}, codes={}
    )


def _sheet(extraction: Extraction, profile: Profile) -> Sheet:
    return sheet_of(msgspec.convert(record(extraction), Record), profile.settings)
