"""The command that checks a graph."""

from kgx.cli.options import Commands


def declare(commands: Commands) -> None:
    pass
