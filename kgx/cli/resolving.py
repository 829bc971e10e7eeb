"""The command that tells namesakes apart."""

from argparse import Namespace

import kgx
from kgx.cli.console import counted, say
from kgx.cli.options import Commands, command, given, inputs, jobs


def declare(commands: Commands) -> None:
    sub = command(
        commands,
        "resolve",
        "say which documents speak of the same person, with no graph",
        "pages/ --name 'Helen Marrowby'",
        "articles/ --format csv",
        graph=False,
        profile_help="default: people",
    )
    inputs(sub)
    about = "give one row for each document, for its bearer of this name (default: all persons)"
    sub.add_argument("--name", help=about)
    sub.add_argument("--format", choices=("table", "csv", "json"), default="table")
    jobs(sub)
    sub.set_defaults(run=_resolve)


def _resolve(options: Namespace) -> int:
    from kgx.output import tables

    faults: list[kgx.InputError] = []
    chosen = given(options, "profile", "jobs")
    rows = kgx.identify(options.inputs, options.name, on_error=faults.append, **chosen)
    print(tables.FORMATS[options.format](("document", "person"), rows), end="")
    for fault in faults:
        say(fault)
    if lacking := [document for document, person in rows if not person]:
        say(f"the name is not in {counted(len(lacking), 'document')}, such as {lacking[0]}")
    return 1 if faults else 0
