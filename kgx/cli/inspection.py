"""The commands that explain and score an extraction."""

import sys
from argparse import ArgumentTypeError, Namespace

from kgx.cli.console import Failures, say
from kgx.cli.options import DOCUMENT, Commands, command, given, inputs, output, path


def declare(commands: Commands) -> None:
    """Add the commands. Each sets `run` to its function."""
    explain = command(
        commands,
        "explain",
        "show a document's sections, and why each fact was found or dropped",
        "bulletin.pdf",
        "bulletin.pdf -o page.html",
        "bulletins.jsonl --id bsv-12",
        graph=False,
    )
    explain.add_argument("file", metavar="FILE", type=path, help=DOCUMENT)
    explain.add_argument("--id", help="which document, if the file holds several")
    output(explain, "write a highlighted HTML page instead; - prints it")
    explain.set_defaults(run=_explain)

    evaluate = command(
        commands,
        "evaluate",
        "score the extraction against labels",
        "bulletins/ --labels labels.jsonl --errors",
        "corpus/ --labels eval.txt --labelled-with ini.json",
        "corpus/ --labels eval.txt --windows",
        "corpus/ --labels eval.txt --windows 0,20,200",
        graph=False,
    )
    inputs(evaluate)
    about = "JSON Lines, or x.ent's format"
    evaluate.add_argument("--labels", metavar="FILE", type=path, required=True, help=about)
    about = "the profile or ini.json whose dictionaries the labels take their names from"
    evaluate.add_argument("--labelled-with", metavar="NAME|PATH", type=path, help=about)
    either = evaluate.add_mutually_exclusive_group()
    either.add_argument("--errors", action="store_true", help="list each error before the scores")
    about = "score windows instead, of each left and right size in words (default: 0 to 500)"
    either.add_argument("--windows", metavar="N,N", nargs="?", const=(), type=_sizes, help=about)
    evaluate.set_defaults(run=_evaluate)


def _sizes(text: str) -> list[int]:
    sizes = text.split(",")
    if not all(size.strip().isdecimal() for size in sizes):
        raise ArgumentTypeError(f'"{text}" is not a list of sizes; write them as 0,20,200')
    return list(map(int, sizes))


def _explain(options: Namespace) -> int:
    from kgx import review

    explanation = review.explain(options.file, id=options.id, **given(options, "profile"))
    if options.output:
        target = sys.stdout.buffer if options.output == "-" else options.output
        review.write_page(explanation, target)
    else:
        sys.stdout.write(review.as_text(explanation))
    return 0


def _evaluate(options: Namespace) -> int:
    from kgx import review
    from kgx.review.evaluation import SIZES

    failures = Failures()
    chosen = given(options, "profile", "labelled_with")
    if options.windows is None:
        evaluation = review.evaluate(options.inputs, options.labels, on_error=failures, **chosen)
        if options.errors:
            print(review.mistake_table(evaluation))
        print(review.score_tables(evaluation), end="", flush=True)
    else:
        sizes = options.windows or SIZES
        results = review.sweep(
            options.inputs, options.labels, sizes=sizes, on_error=failures, **chosen
        )
        print(review.window_grids(results), end="", flush=True)
        evaluation = next(iter(results.values()))
    for warning in evaluation.warnings:
        say(warning)
    for name in evaluation.without_input:
        say(f"{name}: labelled, but not among the inputs; left out")
    for name in evaluation.without_labels:
        say(f"{name}: has no labels; left out")
    say(f"documents scored: {evaluation.documents:,}")
    return failures.status
