"""Files to documents: text, PDF, HTML, XML and JSON Lines."""

from kgx.read.folders import find
from kgx.read.formats import content, holds_many, parse, read, readable
from kgx.read.strays import why_skipped

__all__ = ["content", "find", "holds_many", "parse", "read", "readable", "why_skipped"]
