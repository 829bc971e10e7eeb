"""Tools for the owner of the dictionaries: start a profile; check, convert and grow its names."""

from kgx.curate.checking import check
from kgx.curate.conversion import Conversion, convert
from kgx.curate.starter import init
from kgx.curate.suggestions import Suggestion, suggest

__all__ = ["Conversion", "Suggestion", "check", "convert", "init", "suggest"]
