"""Names that no dictionary has, found by a sequence labeller."""

from kgx.learn.names.model import Labeller

__all__ = ["Labeller"]
