"""The command that learns relations, relevance, names or the models of people."""

from argparse import Namespace
from pathlib import Path
from typing import Any

import kgx
from kgx.cli.console import counted, progress_bar, say
from kgx.cli.options import Commands, command, count, jobs, output, path
from kgx.files import exists, replacing

_SETTINGS = """method seeds profile language parser ontology background ensemble minpos minprec
noise depth beam"""


def declare(commands: Commands) -> None:
    sub = command(
        commands,
        "learn",
        "learn relations, relevance, names or people from labelled text, and score them",
        "sentences.jsonl --method rules -o rules.pl",
        "LLL.xml --folds 10 --predictions lll.csv",
        "train.txt --test dev.txt",
        "dev.txt --model rules.pl",
        "articles.jsonl --method relevance --folds 10 -o relevance.json",
        "train.jsonl --method names --test dev.jsonl -o names.json",
        "articles/ --method attributes --seeds seeds.csv -o attributes.json",
        graph=False,
        profile_help="for persons, attributes and identity (default: people)",
    )
    about = "JSON Lines, unified PPI XML or the CoNLL04 form, gzipped or not; for people, documents"
    sub.add_argument("corpus", metavar="CORPUS", nargs="*", type=path, help=about)
    about = "the first three learn relations (default: combined, the most accurate of them)"
    methods = ["combined", "kernel", "rules", "names", "relevance"]
    methods += ["persons", "attributes", "identity"]
    sub.add_argument("--method", choices=methods, help=about)
    about = "for attributes, a CSV of name, attribute, value; for identity, name, document, person"
    sub.add_argument("--seeds", metavar="FILE", type=path, help=about)
    output(sub, "the model's file")
    scoring = sub.add_mutually_exclusive_group()
    about = "cross-validate by document, in N folds or in those that a file lists"
    scoring.add_argument("--folds", metavar="N|FILE", type=path, help=about)
    about = "score on another corpus; may be repeated"
    scoring.add_argument("--test", metavar="CORPUS", type=path, action="append", help=about)
    about = "learn nothing: score this model on CORPUS, or export it"
    scoring.add_argument("--model", metavar="FILE", type=path, help=about)
    about = "write each scored candidate, text or name, as CSV"
    sub.add_argument("--predictions", metavar="FILE", type=path, help=about)
    sub.add_argument(
        "--swrl", metavar="FILE", type=path, help="write the rules as SWRL: .owl or .ttl"
    )
    sub.add_argument("--format", choices=("table", "csv", "json"), default="table")
    sub.add_argument("--language", metavar="CODE", help="of the sentences (default: en)")
    about = "a spaCy model, or none (default: the corpus's parses, or the language's model)"
    sub.add_argument("--parser", metavar="NAME", help=about)
    about = "classes that generalise rules, and domains and ranges that limit candidates"
    sub.add_argument("--ontology", metavar="FILE", type=path, help=about)
    sub.add_argument("--no-reduction", action="store_true", help="keep whole sentence graphs")
    jobs(sub)
    sub.set_defaults(cores=sub.get_default("jobs"), jobs=None)  # To know whether it was given.
    rules = sub.add_argument_group("rules")
    about = "your own predicates and modes, in Prolog"
    rules.add_argument("--background", metavar="FILE", type=path, help=about)
    rules.add_argument("--classes", action="store_true", help="learn the entities' types instead")
    for name, kind, about in (
        ("ensemble", count, "the theories that vote; 1 is the easiest to read (default: 30)"),
        ("minpos", count, "the fewest true examples of a rule (default: 3)"),
        ("minprec", float, "the lowest precision of a rule (default: 0.5)"),
        (
            "noise",
            float,
            "the largest share of the false examples that it may cover (default: 0.3)",
        ),
        ("depth", count, "how far from the pair its variables may be (default: 3)"),
        ("beam", count, "the width of the search (default: 2)"),
    ):
        rules.add_argument(f"--{name}", metavar="N", type=kind, help=about)
    sub.set_defaults(run=_learn)


def _learn(options: Namespace) -> int:
    from kgx.learn.options import PLAIN_METHODS
    from kgx.output import tables

    settings = {n: v for n in _SETTINGS.split() if (v := getattr(options, n)) is not None}
    settings |= {"classes": True} if options.classes else {}
    settings |= {"reduction": False} if options.no_reduction else {}
    _check(options, bool(settings))
    model: Any = None
    scores: Any = None
    if options.model:
        model = kgx.load_model(options.model)
        if options.swrl and not hasattr(model, "export_swrl"):
            raise kgx.UsageError(f"--swrl takes a model that has rules; {options.model} has none")
        scores = kgx.score_model(model, options.corpus) if options.corpus else None
    else:
        if options.jobs or options.method not in PLAIN_METHODS:
            settings["jobs"] = options.jobs or options.cores
        learner = kgx.learner(options.corpus, **settings)
        say(learner.summary)
        if options.folds:
            with progress_bar("folds") as progress:
                folds = int(options.folds) if options.folds.isdecimal() else options.folds
                scores = learner.cross_validate(folds, progress)
        if options.output or options.swrl or options.test:
            with progress_bar(
                "steps" if options.method in PLAIN_METHODS else "relations"
            ) as progress:
                model = learner.train(progress)
        if model and options.output:
            model.save(options.output)
            about = (
                counted(len(model.parts), "target") if hasattr(model, "parts") else options.method
            )
            say(f"{options.output}: a model of {about}")
        if model and options.test:
            scores = kgx.score_model(model, options.test, reparse=bool(options.parser))
    if scores:
        print(tables.FORMATS[options.format](scores.columns, scores.rows), end="")
    if scores and options.predictions:
        with replacing(Path(options.predictions)) as file:
            file.write(tables.csv_lines(scores.listing).encode())
    if model and options.swrl and hasattr(model, "export_swrl"):
        model.export_swrl(options.swrl)
    return 0


def _check(options: Namespace, has_settings: bool) -> None:
    """Before any long work."""
    from kgx.learn.options import PEOPLE_METHODS

    is_scored = options.folds or options.test or (options.model and options.corpus)
    if options.model and (has_settings or options.output):
        raise kgx.UsageError("--model learns nothing; leave out -o and the settings of learning")
    if not (options.corpus or options.model):
        raise kgx.UsageError("name a corpus of labelled sentences or texts")
    if not (is_scored or options.output or options.swrl):
        raise kgx.UsageError("give -o to keep a model, or --folds or --test to score one")
    if options.method in PEOPLE_METHODS and options.test:
        raise kgx.UsageError(f"--method {options.method} takes no --test; score with --folds")
    if options.predictions and not is_scored:
        raise kgx.UsageError("--predictions needs --folds or --test")
    if options.swrl:
        from kgx.learn.rules.swrl import checked_syntax

        if options.method not in (None, "combined", "rules"):
            raise kgx.UsageError("--swrl takes a method that has rules: combined or rules")
        checked_syntax(Path(options.swrl))
    inputs = options.model, options.ontology, options.background, options.folds, options.seeds
    read = [Path(name) for name in (*options.corpus, *(options.test or ()), *inputs) if name]
    written = [Path(name) for name in (options.output, options.predictions, options.swrl) if name]
    for at, file in enumerate(written):
        if file.resolve() in (other.resolve() for other in (*read, *written[:at])):
            raise kgx.UsageError(f"{file} is named twice, and would be overwritten; name another")
        if file.is_dir():
            raise kgx.UsageError(f"{file} is a folder; name a file")
        if not exists(file.absolute().parent):
            raise kgx.UsageError(f"{file}: its folder does not exist; create it")
