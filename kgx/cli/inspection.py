"""The commands that explain and score an extraction."""

from kgx.cli.options import Commands


def declare(commands: Commands) -> None:
    """Add the commands. Each sets `run` to its function."""
