"""Evaluations as tables for the terminal."""

from collections.abc import Mapping

from kgx.model.score import Score
from kgx.output.tables import Cell, as_table
from kgx.review.evaluation import Window
from kgx.review.scores import Evaluation, Mistake


def score_tables(evaluation: Evaluation) -> str:
    scores: list[list[Cell]] = [
        [name, *_figures(score), score.right, score.found, score.labelled]
        for name, score in evaluation.scores.items()
    ]
    shares: list[list[Cell]] = [
        [name, f"{share.percent:.1f}", share.right, share.labelled]
        for name, share in evaluation.accuracies.items()
    ]
    tables = (
        (["type", "P", "R", "F1", "right", "found", "labelled"], scores),
        (["field", "accuracy", "right", "labelled"], shares),
    )
    return "\n".join(as_table(columns, rows) for columns, rows in tables if rows)


def mistake_table(evaluation: Evaluation) -> str:
    return as_table(Mistake._fields, evaluation.mistakes)


def window_grids(results: Mapping[Window, Evaluation]) -> str:
    """For each type and total, F1 by the window's left and right size, and the best window."""
    sizes = sorted({left for left, _ in results})
    grids = []
    for name in next(iter(results.values())).scores:
        scores = {window: each.scores.get(name, Score()) for window, each in results.items()}
        rows: list[list[Cell]] = [
            [left, *(f"{scores[left, right].f1:.1f}" for right in sizes)] for left in sizes
        ]
        best = max(scores, key=lambda window: (scores[window].f1, -sum(window)))
        grids.append(
            f"{name}: F1 by window, in words\n"
            + as_table(["left \\ right", *map(str, sizes)], rows)
            + "best: left {}, right {}: P {}, R {}, F1 {}\n".format(*best, *_figures(scores[best]))
        )
    return "\n".join(grids)


def _figures(score: Score) -> list[str]:
    return [f"{figure:.1f}" for figure in (score.precision, score.recall, score.f1)]
