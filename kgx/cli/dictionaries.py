"""The commands that start a profile and look after its dictionaries."""

from kgx.cli.options import Commands


def declare(commands: Commands) -> None:
    """Add the commands. Each sets `run` to its function."""
