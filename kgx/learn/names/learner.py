"""Learn names from the entities of labelled sentences, and score what was learned."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from kgx.errors import InputError, UsageError
from kgx.learn.corpus import read_corpus
from kgx.learn.folds import Progress, assign, splits
from kgx.learn.names.model import Labeller, Weights
from kgx.learn.names.tags import Span
from kgx.learn.scores import Name, Scores, score_of
from kgx.learn.sentences import Sentence
from kgx.lexicon.language import words
from kgx.lexicon.pieces import piece_bounds

_MOST_TYPES = 50
_BOLDNESS = 0.0, 0.5, 1.0, 1.5


class Example:
    """A sentence in the engine's words, whatever the corpus's own tokens are."""

    def __init__(self, sentence: Sentence) -> None:
        self.sentence, self.words = sentence, words(sentence.text)
        self._ends = ends = piece_bounds(sentence.text)[1:]
        self._starts = starts = [end - len(w) for end, w in zip(ends, self.words, strict=True)]
        self.spans: list[Span] = []
        """To learn from. An entity that is a part of a word takes all of it."""
        self._true: set[Span] = set()
        """To score on, in characters. No labeller can find a part of a word."""
        for start, end, kind, _ in sentence.entities:
            first, stop = bisect_right(ends, start), bisect_left(starts, end)
            if first < stop:
                self.spans.append((first, stop, kind))
                start, end = max(start, starts[first]), min(end, ends[stop - 1])
            self._true.add((start, end, kind))

    def names(self, model: Labeller, fold: int) -> Iterator[Name]:
        said = {(self._starts[a], self._ends[b - 1], t) for a, b, t in model.label(self.words)}
        for span in sorted(said | self._true):
            text = self.sentence.text[span[0] : span[1]]
            yield Name(self.sentence.id, fold, *span, text, span in said, span in self._true)


class NameLearner:
    def __init__(self, corpus: Sequence[Path]) -> None:
        self._examples = _read(corpus)
        kinds = [kind for example in self._examples for *_, kind in example.spans]
        if len(set(kinds)) > _MOST_TYPES:
            cause = f"{len(set(kinds)):,} types, and a labeller takes {_MOST_TYPES}; merge some"
            raise InputError(", ".join(map(str, corpus)), cause)
        types = ", ".join(sorted(set(kinds)))
        self.summary = f"{len(self._examples):,} sentences; {len(kinds):,} names of {types}"

    def train(self, progress: Progress = lambda done, total: None) -> Labeller:
        return _fit(self._examples, progress)

    def cross_validate(
        self, folds: int | str | Path, progress: Progress = lambda done, total: None
    ) -> Scores:
        documents = [example.sentence.document for example in self._examples]
        places, names = assign(documents, folds), list[Name]()
        for fold, rest, held in splits(self._examples, [places[d] for d in documents], progress):
            model = _fit(rest)
            names += (name for example in held for name in example.names(model, fold))
        return Scores.of_names(names)


def score(model: Labeller, corpus: Sequence[Path]) -> Scores:
    examples = _read(corpus, model.types)
    kinds = {kind for example in examples for *_, kind in example.spans}
    if kinds.isdisjoint(model.types):
        own, others = ", ".join(model.types), ", ".join(sorted(kinds))
        cause = f"the model finds the types {own}, and these are {others}; rename them"
        raise InputError(", ".join(map(str, corpus)), cause)
    return Scores.of_names([name for example in examples for name in example.names(model, 0)])


def _read(corpus: Sequence[Path], types: Iterable[str] = ()) -> list[Example]:
    examples = list(map(Example, read_corpus(corpus, types, needs_relations=False)))
    if not any(example.spans for example in examples):
        cause = "no entity is labelled; docs/relevance-and-names.md has the formats"
        raise InputError(", ".join(map(str, corpus)), cause)
    return examples


def _fit(examples: Sequence[Example], progress: Progress = lambda done, total: None) -> Labeller:
    """A field misses more new names than it invents, so its boldness is set on unseen documents.

    They are the last fifth, as neighbours in a corpus tend to share their names.
    """
    if not any(example.spans for example in examples):
        raise UsageError("one fold has all the names; label more, or change --folds")
    documents = list(dict.fromkeys(example.sentence.document for example in examples))
    last = set(documents[len(documents) * 4 // 5 :])
    rest = [example for example in examples if example.sentence.document not in last]
    held = [example for example in examples if example.sentence.document in last]
    boldness = 0.0
    if any(example.spans for example in rest):
        trial = _weights(rest, lambda done, total: progress(done, 2 * total))
        boldness = max(_BOLDNESS, key=lambda b: _f1(Labeller(replace(trial, boldness=b)), held))
    weights = _weights(examples, lambda done, total: progress(total + done, 2 * total))
    return Labeller(replace(weights, boldness=boldness))


def _weights(examples: Sequence[Example], progress: Progress) -> Weights:
    from kgx.learn.names.training import fit

    return fit([(example.words, example.spans) for example in examples if example.words], progress)


def _f1(model: Labeller, examples: Sequence[Example]) -> float:
    return score_of([name for example in examples for name in example.names(model, 0)]).f1
