"""Files to documents: text, PDF, HTML, XML and JSON Lines."""

from kgx.read.folders import find
from kgx.read.formats import holds_many, read, readable
from kgx.read.strays import why_skipped

__all__ = ["find", "holds_many", "read", "readable", "why_skipped"]
