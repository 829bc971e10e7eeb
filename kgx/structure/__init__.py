"""A document's architecture: its header, its headings and sections, and what to avoid."""

from kgx.structure.outline import Outline, segment

__all__ = ["Outline", "segment"]
