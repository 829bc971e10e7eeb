"""The command that checks a graph."""

import json
from argparse import Namespace

from kgx.cli.console import counted
from kgx.cli.options import Commands, command, given, jobs

_MOST_SHOWN = 20


def declare(commands: Commands) -> None:
    sub = command(
        commands,
        "validate",
        "check the graph with SHACL, the rules of SKOS, and an OWL reasoner",
        "--graph kgx-graph",
        "--check skos --check owl",
        "--shapes > shapes.ttl",
    )
    about = "shacl, skos or owl; may be repeated (default: all three)"
    sub.add_argument("--check", metavar="NAME", dest="checks", action="append", help=about)
    about = f"text shows {_MOST_SHOWN} faults a check, json all of them (default: text)"
    sub.add_argument("--format", choices=("text", "json"), default="text", help=about)
    sub.add_argument("--shapes", action="store_true", help="print the SHACL shapes instead")
    jobs(sub)
    sub.set_defaults(run=_validate)


def _validate(options: Namespace) -> int:
    from kgx.output.tables import printable
    from kgx.validate import graph_shapes, validate

    if options.shapes:
        print(graph_shapes(options.graph, profile=options.profile), end="")
        return 0
    outcomes = validate(options.graph, progress=True, **given(options, "checks", "profile", "jobs"))
    if options.format == "json":
        plain = [vars(o) | {"faults": [fault._asdict() for fault in o.faults]} for o in outcomes]
        print(json.dumps(plain, ensure_ascii=False, indent=2))
    else:
        for outcome in outcomes:
            print(f"{outcome.check:<6} {outcome.status:<8} {outcome.detail}")
            for fault in outcome.faults[:_MOST_SHOWN]:
                print(printable(f"  <{fault.node}> {fault.message}"))
            if rest := outcome.faults[_MOST_SHOWN:]:
                print(f"  and {counted(len(rest), 'more fault')}; --format json lists them all")
    bad = ("failed", "skipped") if options.checks else ("failed",)
    return int(any(outcome.status in bad for outcome in outcomes))
