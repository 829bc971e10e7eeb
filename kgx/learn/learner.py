"""Learn from a corpus, and score what was learned."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from kgx.errors import InputError, UsageError, unknown
from kgx.learn import parsing, syntax
from kgx.learn.blend import blended
from kgx.learn.corpus import read_corpus
from kgx.learn.folds import Progress, assign
from kgx.learn.kernel.training import Trainer
from kgx.learn.model import Model, Part, verdicts
from kgx.learn.needs import download_command
from kgx.learn.ontology import Ontology, key, read_ontology
from kgx.learn.options import METHODS, PLAIN_METHODS, Options, Reading
from kgx.learn.rules import prolog
from kgx.learn.rules.background import SUBCLASS, Background
from kgx.learn.rules.committee import Committee
from kgx.learn.rules.induction import Inducer
from kgx.learn.rules.text import check_unparsed
from kgx.learn.scores import Prediction, Scores
from kgx.learn.sentences import Sentence
from kgx.learn.tasks import Example, Target, examples, find_targets
from kgx.read.text import read_text


class Learner:
    def __init__(self, corpus: Sequence[Path], options: Options) -> None:
        _check(options)
        self._options = options
        self._ontology = read_ontology(Path(options.ontology)) if options.ontology else Ontology()
        self._sentences = sentences = read_corpus(corpus)
        self._background = self._read_background()
        self._targets = find_targets(sentences, self._ontology, options.classes)
        self._examples = {target.name: examples(target, sentences) for target in self._targets}
        files = ", ".join(map(str, corpus))
        if not self._targets:
            raise InputError(files, "no relation is labelled; docs/learning.md has the formats")
        for name, found in self._examples.items():
            if all(example.true for example in found):
                cause = f'every candidate for "{name}" is true; add sentences where it is not'
                raise InputError(files, cause)
        parser = options.parser or parsing.default_parser(options.language)
        self.reading = Reading(options.language, parser, options.reduction)
        parsed = _prepare(sentences, parser, again=bool(options.parser))
        source = f"parsed by {parser}" if parsed else "with the corpus's parses"
        if parsed and parser == parsing.NO_PARSER:
            usual = syntax.usual_parser(options.language) * (not options.parser)
            source = "not parsed" + f" (for more: {download_command(usual)})" * bool(usual)
        count = sum(map(len, self._examples.values()))
        self.summary = f"{len(sentences):,} sentences, {source}; {count:,} candidates"
        self._allowed = lru_cache(1)(self._allowed_by)
        self._inducer = lru_cache(1)(self._new_inducer)
        self._trainer = lru_cache(1)(self._new_trainer)

    def _read_background(self) -> Background:
        types = sorted({key(e.type) for sentence in self._sentences for e in sentence.entities})
        pairs = (
            (name, other) for name in types for other in sorted(self._ontology.above.get(name, ()))
        )
        clauses = [prolog.Clause(prolog.Goal(SUBCLASS, pair)) for pair in pairs]
        path = Path(self._options.background or "")
        own = prolog.read(read_text(path), path) if self._options.background else []
        return Background([*clauses, *own], path)

    def _allowed_by(self, target: Target) -> list[Example]:
        """By the types of a target, which in a fold are those of the training documents alone."""
        return [e for e in self._examples[target.name] if target.allows(e.candidate)]

    def _new_inducer(self, target: Target) -> Inducer:
        return Inducer(self._allowed(target), self._background, self.reading, self._options)

    def _new_trainer(self, target: Target) -> Trainer:
        return Trainer(self._allowed(target), self.reading, self._options)

    def _fit(self, target: Target, documents: Collection[str]) -> Part:
        found = self._allowed(target)
        part = np.flatnonzero([e.candidate.sentence.document in documents for e in found])
        if not len(part):
            raise UsageError(f'too few documents to learn "{target.name}"; label more')
        if self._options.method == "rules":
            return self._inducer(target).fit(target, part)[0]
        machine, odds = self._trainer(target).fit(target, part)
        if self._options.method == "kernel":
            return machine
        committee, votes = self._inducer(target).fit(target, part)
        return blended(machine, committee, [found[at] for at in part], odds, votes)

    def train(self, progress: Progress = lambda done, total: None) -> Model:
        parts, documents = [], {sentence.document for sentence in self._sentences}
        for target in self._targets:
            parts.append(self._fit(target, documents))
            progress(len(parts), len(self._targets))
        if all(isinstance(part, Committee) and not any(part.theories) for part in parts):
            raise UsageError("no rule was found; label more sentences, or lower --minpos")
        return Model(parts)

    def cross_validate(
        self, folds: int | str | Path, progress: Progress = lambda done, total: None
    ) -> Scores:
        """All that a fold's model knows, its types and its threshold too, is from the others."""
        used = {e.candidate.sentence for found in self._examples.values() for e in found}
        sentences = [sentence for sentence in self._sentences if sentence in used]
        places = assign((sentence.document for sentence in sentences), folds)
        numbers, predictions, done = sorted(set(places.values())), [], 0
        for name, found in self._examples.items():
            own = np.array([places[example.candidate.sentence.document] for example in found])
            for fold in numbers:
                rest = [sentence for sentence in sentences if places[sentence.document] != fold]
                targets = find_targets(rest, self._ontology, self._options.classes)
                held = [found[at] for at in np.flatnonzero(own == fold)]
                target = next((target for target in targets if target.name == name), None)
                if target and held and len(held) < len(found):
                    part = self._fit(target, {sentence.document for sentence in rest})
                    predictions += _predictions(part, held, fold)
                else:
                    predictions += [Prediction(e.id, fold, False, 0, name, e.true) for e in held]
                progress(done := done + 1, len(numbers) * len(self._examples))
        return Scores.of_relations(predictions)


def score(model: Model, corpus: Sequence[Path], again: bool = False) -> Scores:
    """With `again`, the corpus's own parses give way to those of the model's parser."""
    targets = [part.target for part in model.parts]
    sentences = read_corpus(corpus, (t for target in targets for s in target.signatures for t in s))
    names = {link.type for sentence in sentences for link in sentence.links}
    if targets[0].arity == 2 and {key(t.name) for t in targets}.isdisjoint(map(key, names)):
        known = ", ".join(target.name for target in targets)
        raise InputError(
            ", ".join(map(str, corpus)), f"it labels none of the model's relations: {known}"
        )
    joined = {kind for target in targets for pair in target.signatures for kind in pair}
    entities = [entity for sentence in sentences for entity in sentence.entities]
    if not any(t.allows(e.candidate) for t in targets for e in examples(t, sentences)):
        own, kinds = (", ".join(sorted(s)) for s in (joined, {e.type for e in entities}))
        cause = f"the model joins the types {own}, and these are {kinds}; rename them"
        raise InputError(", ".join(map(str, corpus)), cause)
    _prepare(sentences, model.reading.parser, again)
    if model.committees and not any(sentence.arcs for sentence in sentences):
        try:
            check_unparsed(model.committees, corpus[0])
        except InputError as error:
            raise UsageError(f"the corpus has no parses: {error.cause}") from None
    found = (_predictions(part, examples(part.target, sentences), 0) for part in model.parts)
    return Scores.of_relations([prediction for some in found for prediction in some])


def _prepare(sentences: Iterable[Sentence], parser: str, again: bool) -> int:
    unparsed = [s for s in sentences if s.entities and (again or not s.tokens)]
    parsing.parse(unparsed, parser)
    return len(unparsed)


def _predictions(part: Part, found: Sequence[Example], fold: int) -> list[Prediction]:
    pairs = zip(found, verdicts(part, [example.candidate for example in found]), strict=True)
    return [Prediction(e.id, fold, v.holds, v.score, part.target.name, e.true) for e, v in pairs]


def _check(options: Options) -> None:
    if options.method not in METHODS:
        raise UsageError(unknown("method", options.method, (*METHODS, *PLAIN_METHODS)))
    if not re.fullmatch(r"[a-z]{2,3}(-\w+)?", options.language):
        raise UsageError(f'--language "{options.language}" is not a code, such as en or fr')
    for name in "minprec", "noise":
        if not 0 <= getattr(options, name) <= 1:
            raise UsageError(f"--{name} takes a share from 0 to 1")
    for name in "ensemble", "minpos", "depth", "beam", "jobs":
        if getattr(options, name) < 1:
            raise UsageError(f"--{name} takes a whole number of 1 or more")
    own = ("background", "ensemble", "minpos", "minprec", "noise", "depth", "beam")
    for name in ("classes",) * (options.method != "rules") + own * (options.method == "kernel"):
        if getattr(options, name) != getattr(Options, name):
            raise UsageError(f"--{name} is for --method rules")
