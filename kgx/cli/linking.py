"""The command that links concepts to a thesaurus."""

from argparse import Namespace

from kgx.cli.console import counted, say
from kgx.cli.options import Commands, command, count, given, output, path


def declare(commands: Commands) -> None:
    """Add the command, which sets `run` to its function."""
    about = "link the profile's concepts to AGROVOC or another SKOS thesaurus"
    examples = "agrovoc -o agrovoc.sssom.tsv", "skos --source thesaurus.rdf -o mine.sssom.tsv"
    sub = command(commands, "link", about, *examples, graph=False)
    about = "skos is any other thesaurus, and needs --source"
    sub.add_argument("thesaurus", choices=("agrovoc", "skos"), help=about)
    about = "an RDF file, zipped or not, or a SPARQL endpoint (default: FAO's)"
    sub.add_argument("--source", metavar="FILE|URL", type=path, help=about)
    output(sub, "the SSSOM file; the rows that it already holds are kept", required=True)
    about = "in an existing file, accept sure new links too, even those that were deleted"
    sub.add_argument("--accept-new", action="store_true", help=about)
    about = "how long to wait for each answer of an endpoint (default: 120)"
    sub.add_argument("--timeout", metavar="SECONDS", type=count, help=about)
    sub.set_defaults(run=_link)


def _link(options: Namespace) -> int:
    from kgx.errors import UsageError
    from kgx.link import link

    if options.thesaurus != "agrovoc" and not options.source:
        raise UsageError("name the thesaurus with --source FILE or --source URL")
    chosen = given(options, "source", "profile", "accept_new", "timeout")
    done = link(options.output, on_progress=lambda n: say(f"{counted(n, 'row')} fetched"), **chosen)
    for note in done.notes:
        say(note)
    for kind, (linked, total) in done.coverage.items():
        say(f"{kind}: {linked:,} of {total:,} linked")
    say(f"{options.output}: {counted(done.added, 'new row')}, {done.review:,} to review")
    return 0
