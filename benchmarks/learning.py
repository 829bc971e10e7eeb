"""Score learning on protein-interaction corpora: ten folds of each, and each on the others.

python benchmarks/learning.py folds rules PPI/*.xml.gz
python benchmarks/learning.py folds rules PPI/*.xml.gz --no-reduction
python benchmarks/learning.py across combined PPI/*.xml.gz
"""

import argparse
import time
from pathlib import Path

import kgx


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("test", choices=("folds", "across"))
    parser.add_argument("method")
    parser.add_argument("corpora", nargs="+", type=Path)
    parser.add_argument("--no-reduction", action="store_true")
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    settings = {"method": options.method, "reduction": not options.no_reduction}
    for corpus in options.corpora:
        name, started = corpus.name.partition(".")[0], time.perf_counter()
        learner = kgx.learner(corpus, jobs=options.jobs, **settings)
        if options.test == "folds":
            listed = corpus.with_name(f"{name}.folds.tsv")
            found = {name: learner.cross_validate(listed if listed.exists() else 10)}
        else:
            model, others = learner.train(), [c for c in options.corpora if c != corpus]
            found = {c.name.partition(".")[0]: kgx.score_model(model, c) for c in others}
        for test, scores in found.items():
            *_, f1, auc, baseline = scores.rows[0]
            seconds = f"{time.perf_counter() - started:.0f} s"
            print(f"| {name} | {test} | {f1} | {auc} | {baseline} | {seconds} |", flush=True)


if __name__ == "__main__":
    main()
