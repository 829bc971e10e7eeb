"""The command that links concepts to a thesaurus."""

from kgx.cli.options import Commands


def declare(commands: Commands) -> None:
    pass
