"""Choose among relations, relevance and names. Each is imported only when it is asked for."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from kgx.errors import UsageError, unknown
from kgx.learn import saved
from kgx.learn.names import Labeller
from kgx.learn.needs import check_installed
from kgx.learn.options import PLAIN_METHODS, Options
from kgx.learn.relevance import Relevance
from kgx.learn.scores import Scores
from kgx.read.text import read_text

if TYPE_CHECKING:
    from kgx.learn.learner import Learner
    from kgx.learn.model import Model
    from kgx.learn.names.learner import NameLearner
    from kgx.learn.relevance.learner import RelevanceLearner

AnyLearner: TypeAlias = "Learner | RelevanceLearner | NameLearner"
AnyModel: TypeAlias = "Model | Relevance | Labeller"


def learner(corpus: Sequence[Path], options: Mapping[str, Any]) -> AnyLearner:
    known = [field.name for field in fields(Options)]
    if strangers := options.keys() - known:
        raise UsageError(unknown("setting", min(strangers), known))
    method = options.get("method")
    others = ["no-reduction" if n == "reduction" else n for n in options if n != "method"]
    if method in PLAIN_METHODS and others:
        raise UsageError(f"--method {method} takes no setting; leave out --{', --'.join(others)}")
    if method == "relevance":
        check_installed("sklearn")
        from kgx.learn.relevance.learner import RelevanceLearner

        return RelevanceLearner(corpus)
    if method == "names":
        check_installed("pycrfsuite")
        from kgx.learn.names.learner import NameLearner

        return NameLearner(corpus)
    check_installed()
    from kgx.learn.learner import Learner

    return Learner(corpus, Options(**options))


def load(path: Path) -> AnyModel:
    kind = saved.kind_of(read_text(path), path)
    if kind in (saved.PERSONS, saved.ATTRIBUTES, saved.IDENTITY):
        raise UsageError(f"{path} is a model of people; name it in the [chains] of a profile")
    if kind != saved.RELATIONS:
        return Relevance.load(path) if kind == saved.RELEVANCE else Labeller.load(path)
    from kgx.learn.model import Model

    return Model.load(path)


def score(model: AnyModel, corpus: Sequence[Path], reparse: bool) -> Scores:
    if isinstance(model, Relevance):
        check_installed("sklearn")
        from kgx.learn.relevance.learner import score as score_texts

        return score_texts(model, corpus)
    if isinstance(model, Labeller):
        from kgx.learn.names.learner import score as score_names

        return score_names(model, corpus)
    check_installed()
    from kgx.learn.learner import score as score_relations

    return score_relations(model, corpus, reparse)
