"""One function a command. Results go to stdout; progress and warnings go to stderr."""

import json
import signal
import sys
from argparse import Namespace
from dataclasses import asdict

import kgx
from kgx.cli.console import Failures, at_ctrl_c, counted, name_skipped, say
from kgx.cli.options import given
from kgx.files import Output
from kgx.model import STATUSES
from kgx.output import tables
from kgx.store.questions import NO_QUESTIONS, Question


def extract(options: Namespace) -> int:
    paths, skipped = kgx.find_inputs(options.inputs)
    name_skipped(skipped)
    failures = Failures()
    kgx.extract_to(
        _output(options),
        paths,
        format=options.format,
        jobs=options.jobs,
        on_error=failures,
        **given(options, "profile", "base", "scheduler"),
    )
    return failures.status


def query(options: Namespace) -> int:
    if options.help:
        print(options.help())
        if options.question:
            _describe(kgx.question(options.question, options.graph, profile=options.profile))
        return 0
    if options.question is None:
        if options.filters:
            raise kgx.UsageError("name a question before its filters; kgx query lists them")
        if not (questions := kgx.questions(options.graph, profile=options.profile)):
            say(NO_QUESTIONS)
        for question in questions:
            _describe(question)
        return 0
    graph = _asked(options)
    # Python's handler would wait for Oxigraph to return. A reader has nothing to tidy up.
    with at_ctrl_c(signal.SIG_DFL):
        answer = graph.query(options.question, **options.filters)
    sys.stdout.write(tables.FORMATS[options.format](answer.columns, answer.rows))
    if options.format == "table":
        sys.stdout.flush()
        say(counted(len(answer), "row"))
    asked = bool({"from", "to"} & options.filters.keys()), "region" in options.filters
    if any(asked) and isinstance(graph, kgx.Graph):
        for is_asked, lacking, what in zip(asked, graph.gaps(), ("date", "region"), strict=True):
            if is_asked and lacking:
                say(f"the filters may miss {counted(lacking, 'document')} with no {what}")
    return 0


def export(options: Namespace) -> int:
    if options.ontology:
        kgx.export_ontology(_output(options), options.graph, profile=options.profile)
    else:
        kgx.Graph(options.graph, options.profile).export(_output(options))
    return 0


def status(options: Namespace) -> int:
    contents = kgx.Graph(options.graph, options.profile).status()
    if options.format == "json":
        print(json.dumps(asdict(contents), ensure_ascii=False, indent=2))
        return 0
    gaps = f"{contents.undated:,} with no date, {contents.unplaced:,} with no region"
    print(f"profile    {contents.profile}\nbase       {contents.base}")
    print(f"documents  {contents.documents:,} ({gaps})")
    if contents.namesakes:
        print(f"           {contents.namesakes:,} share an id and a date, and may be twins")
    if contents.first_date:
        print(f"period     {contents.first_date} to {contents.last_date}")
    print(f"triples    {contents.triples:,}")
    if contents.relations:
        rows: tables.Rows = [[kind, *n.values()] for kind, n in contents.relations.items()]
        print("\n" + tables.as_table(["relation", *STATUSES], rows), end="")
    return 0


def _asked(options: Namespace) -> "kgx.Graph | kgx.RemoteGraph":
    remote = given(options, "named_graph", "timeout")
    if options.endpoint is not None:
        return kgx.RemoteGraph(options.endpoint, **remote, **given(options, "graph", "profile"))
    if remote:
        raise kgx.UsageError("--named-graph and --timeout are for a server; give its --endpoint")
    return kgx.Graph(options.graph, options.profile)


def _describe(question: Question) -> None:
    print(f"{question.name}: {question.title}")
    for name, about in question.filters.items():
        print(f"  --{name:<10} {about.help}")
    print()


def _output(options: Namespace) -> Output:
    return sys.stdout.buffer if options.output in (None, "-") else str(options.output)
