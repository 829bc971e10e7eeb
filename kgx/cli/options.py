"""What the commands' declarations share. Like them, it imports nothing heavy."""

import argparse
import os
from typing import TypeAlias

from kgx.files import DEFAULT_GRAPH

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def path(text: str) -> str:
    if not text:
        raise argparse.ArgumentTypeError("the path is empty")
    return text


def jobs(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f'"{text}" is not a whole number of 1 or more')
    return int(text)


def command(
    commands: Commands, name: str, about: str, *examples: str, graph: bool = True
) -> argparse.ArgumentParser:
    prog = f"{commands._prog_prefix} {name}"
    sub = commands.add_parser(
        name,
        help=about,
        description=f"{about[0].upper()}{about[1:]}.",
        epilog="examples:" + "".join(f"\n  {prog} {example}" for example in examples),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
        add_help=name != "query",
    )
    default = "the graph's, or plant-health" if graph else "plant-health"
    sub.add_argument("--profile", metavar="NAME|PATH", type=path, help=f"default: {default}")
    if graph:
        about = f"the graph's folder (default: ./{DEFAULT_GRAPH})"
        sub.add_argument("--graph", metavar="DIR", type=path, default=DEFAULT_GRAPH, help=about)
    return sub


def inputs(sub: argparse.ArgumentParser) -> None:
    about = "a text, PDF, HTML, XML or JSON Lines file, or a folder of them"
    sub.add_argument("inputs", metavar="INPUT", nargs="+", help=about)
    about = "the number of processes (default: one a core)"
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    sub.add_argument("--jobs", metavar="N", type=jobs, default=cores or 1, help=about)
    sub.add_argument("--base", metavar="IRI", help="the start of the IRIs of your data")


def output(sub: argparse.ArgumentParser, about: str, required: bool = False) -> None:
    sub.add_argument("-o", "--output", metavar="FILE", type=path, required=required, help=about)
