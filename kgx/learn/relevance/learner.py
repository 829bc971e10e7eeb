"""Learn relevance from labelled texts, and score what was learned."""

from collections.abc import Sequence
from pathlib import Path
from sys import intern

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from kgx.errors import InputError, UsageError
from kgx.learn.corpus.texts import Text, read_texts
from kgx.learn.folds import Progress, assign, splits
from kgx.learn.relevance.copies import originals
from kgx.learn.relevance.model import THRESHOLD, Relevance, Weights
from kgx.learn.relevance.terms import plain_words, terms
from kgx.learn.scores import Prediction, Scores

_COST = 100
_FEWEST_TEXTS, _MOST_TERMS = 2, 100_000


class RelevanceLearner:
    def __init__(self, corpus: Sequence[Path]) -> None:
        self._texts = texts = read_texts(corpus)
        relevant = sum(text.relevant for text in texts)
        if relevant in (0, len(texts)):
            cause = f"every text is {'ir' * (not relevant)}relevant; add some of the other kind"
            raise InputError(", ".join(map(str, corpus)), cause)
        self._words = {text: list(map(intern, plain_words(text.text))) for text in texts}
        self._originals = originals(self._words.values())
        copies = len(texts) - len(set(self._originals))
        self.summary = f"{len(texts):,} texts, {relevant:,} relevant; near-duplicates: {copies:,}"

    def _fit(self, texts: Sequence[Text]) -> Relevance:
        labels = [text.relevant for text in texts]
        if len(set(labels)) < 2:
            raise UsageError("one fold has all the texts of a label; label more, or change --folds")
        vectorizer = TfidfVectorizer(
            analyzer=lambda text: terms(self._words[text]).elements(),
            min_df=_FEWEST_TEXTS,
            max_features=_MOST_TERMS,
            sublinear_tf=True,
        )
        try:
            matrix = vectorizer.fit_transform(texts)
        except ValueError:
            raise UsageError("no word is in two of the texts to learn from; label more") from None
        machine = LogisticRegression(
            C=_COST, class_weight="balanced", solver="liblinear", random_state=0
        ).fit(matrix, labels)
        values = zip(
            vectorizer.idf_.round(4).tolist(), machine.coef_[0].round(4).tolist(), strict=True
        )
        known = dict(zip(vectorizer.get_feature_names_out(), values, strict=True))
        return Relevance(Weights(round(float(machine.intercept_[0]), 4), known))

    def train(self, progress: Progress = lambda done, total: None) -> Relevance:
        model = self._fit(self._texts)
        progress(1, 1)
        return model

    def cross_validate(
        self, folds: int | str | Path, progress: Progress = lambda done, total: None
    ) -> Scores:
        """Near-duplicates are one document. A fold's terms and weights are from the others."""
        firsts = [self._texts[at].id for at in self._originals]
        if isinstance(folds, int):
            places = assign(firsts, folds)
        else:
            places = assign((text.id for text in self._texts), folds)
            for text, first in zip(self._texts, firsts, strict=True):
                if places[text.id] != places[first]:
                    cause = f'"{first}" and "{text.id}" are near-duplicates; put them in one fold'
                    raise InputError(folds, cause)
        predictions = []
        for fold, rest, held in splits(self._texts, [places[name] for name in firsts], progress):
            predictions += _predictions(self._fit(rest), held, fold)
        return Scores.of_texts(predictions)


def score(model: Relevance, corpus: Sequence[Path]) -> Scores:
    return Scores.of_texts(_predictions(model, read_texts(corpus), 0))


def _predictions(model: Relevance, texts: Sequence[Text], fold: int) -> list[Prediction]:
    scored = ((text, model.score(text.text)) for text in texts)
    return [Prediction(t.id, fold, s >= THRESHOLD, s, "relevance", t.relevant) for t, s in scored]
