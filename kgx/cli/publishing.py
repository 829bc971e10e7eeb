"""The command that loads a graph into a triple store."""

from kgx.cli.options import Commands


def declare(commands: Commands) -> None:
    pass
