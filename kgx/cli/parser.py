"""The commands and their options."""

import argparse
import os
import re
from collections.abc import Sequence
from pathlib import Path

from kgx.version import __version__

_FILTER = re.compile(r"--\w[\w-]*")


def parse(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = _parser()
    options, rest = parser.parse_known_args(arguments)
    if options.command == "query":
        # The question names its own filters, so declare those that were given and start again.
        names = {word.partition("=")[0] for word in (*rest, options.question or "")}
        own = {"--help", "--profile", "--graph", "--format"}
        parser = _parser(sorted(filter(_FILTER.fullmatch, names - own)))
    return parser.parse_args(arguments)


class _Filter(argparse.Action):
    def __call__(
        self, parser: object, options: argparse.Namespace, value: object, name: str | None = None
    ) -> None:
        options.filters.setdefault(self.option_strings[0][2:], []).append(value)


def _jobs(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f'"{text}" is not a whole number of 1 or more')
    return int(text)


def _parser(filters: Sequence[str] = ()) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="kgx",
        description="Turn documents into an RDF knowledge graph, and ask it questions.",
        epilog="Each command has its own --help, with examples.",
    )
    parser.add_argument("--version", action="version", version=f"kgx {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(
        name: str, about: str, *examples: str, graph: bool = True
    ) -> argparse.ArgumentParser:
        sub = commands.add_parser(
            name,
            help=about,
            description=f"{about[0].upper()}{about[1:]}.",
            epilog="examples:" + "".join(f"\n  kgx {name} {example}" for example in examples),
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        default = "the graph's, or plant-health" if graph else "plant-health"
        sub.add_argument("--profile", metavar="NAME|PATH", help=f"default: {default}")
        if graph:
            about = "the graph's folder (default: ./kgx-graph)"
            sub.add_argument("--graph", metavar="DIR", default="kgx-graph", help=about)
        return sub

    def inputs(sub: argparse.ArgumentParser) -> None:
        about = "a text, PDF, HTML, XML or JSON Lines file, or a folder of them"
        sub.add_argument("inputs", metavar="INPUT", nargs="+", help=about)
        about = "the number of processes (default: one a core)"
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        sub.add_argument("--jobs", metavar="N", type=_jobs, default=cores or 1, help=about)
        sub.add_argument("--base", metavar="IRI", help="the start of the IRIs of your data")

    def output(sub: argparse.ArgumentParser, about: str, required: bool = False) -> None:
        sub.add_argument("-o", "--output", metavar="FILE", type=Path, required=required, help=about)

    inputs(command("build", "add or refresh documents in the graph", "bulletins/"))

    extract = command(
        "extract",
        "extract documents, with no graph",
        "bulletin.pdf",
        "bulletins/ --format csv -o relations.csv",
        graph=False,
    )
    inputs(extract)
    about = "default: as the output's extension says, or jsonl"
    extract.add_argument("--format", choices=("jsonl", "csv", "turtle"), help=about)
    output(extract, "default: standard output")

    query = command(
        "query",
        "ask a question; with no argument, list the questions and their filters",
        "crop-disease --crop blé --disease rouille --region Bourgogne",
        "pest --pest mouche --from 2010 --to 2014-06-30 --status any --format csv",
        "'SELECT (COUNT(*) AS ?n) { ?d a kgx:Document }'",
    )
    query.add_argument("question", metavar="NAME|FILE.rq|SPARQL", nargs="?")
    query.add_argument("--format", choices=("table", "csv", "json"), default="table")
    query.set_defaults(filters={})
    for name in filters:
        query.add_argument(name, action=_Filter, dest=argparse.SUPPRESS, metavar="VALUE")

    export = command("export", "write the graph as RDF", "-o graph.ttl", "--ontology -o kgx.owl")
    output(export, ".ttl, .nt, .rdf, .owl or .jsonld; add .gz to compress", required=True)
    about = "only the profile's ontology, which needs no graph"
    export.add_argument("--ontology", action="store_true", help=about)

    status = command("status", "say what the graph holds", "--graph kgx-graph")
    status.add_argument("--format", choices=("table", "json"), default="table")
    return parser
