"""Whether a document is on a subject, learned from labelled texts."""

from kgx.learn.relevance.model import Relevance

__all__ = ["Relevance"]
