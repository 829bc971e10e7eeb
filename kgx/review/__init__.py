"""Explain an extraction, and score it against labels. See docs/review-tools.md."""

from kgx.review.evaluation import evaluate, sweep, with_window
from kgx.review.explanation import Explanation, explain
from kgx.review.page import as_page, write_page
from kgx.review.report import mistake_table, score_tables, window_grids
from kgx.review.scores import Evaluation
from kgx.review.terminal import as_text

__all__ = [
    "Evaluation",
    "Explanation",
    "as_page",
    "as_text",
    "evaluate",
    "explain",
    "mistake_table",
    "score_tables",
    "sweep",
    "window_grids",
    "with_window",
    "write_page",
]
