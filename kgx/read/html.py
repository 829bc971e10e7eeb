"""HTML: the text that a browser would show, with its headings, tables and margins."""

import codecs
import re
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from bs4.dammit import EncodingDetector
from lxml import etree

from kgx.errors import InputError
from kgx.read import limits
from kgx.read.compose import Block, Content, Kind, compose
from kgx.read.flow import Flow
from kgx.read.text import decode

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_KINDS: dict[str, Kind] = {
    "title": "margin",
    "header": "margin",
    "footer": "margin",
    "nav": "margin",
    "figcaption": "caption",
    "caption": "caption",
}
_UNSEEN = {"script", "style", "template", "noscript", "svg", "select", "iframe"}
_BLOCKS = {
    *_HEADINGS,
    *_KINDS,
    *("address", "article", "aside", "blockquote", "body", "center", "dd", "details", "dialog"),
    *("div", "dl", "dt", "fieldset", "figure", "form", "hgroup", "hr", "html", "legend", "li"),
    *("main", "menu", "ol", "p", "pre", "section", "summary", "table", "td", "th", "tr", "ul"),
}
_HIDDEN = re.compile(r"display\s*:\s*none", re.I)
_WEIGHT = re.compile(r"font-weight\s*:\s*(?:(bold|[6-9]00)|\w)", re.I)
# A "<" opens a tag only before a name. "T<Tmax et" and "<B7" are text, though a browser hides them.
_STRAY = re.compile(r"<(?![!?]|/?[A-Za-z][\w:.-]*+(?:/?>|\s[^<>]*+>|\s+[\w:-]+\s*=))")
# The parser drops what follows these, and browsers do not.
_PAGE_END = re.compile(r"</(?:body|html)\s*>", re.I)
# The parser compares each attribute of a tag with all the others.
_CROWDED = re.compile(
    r"""<[A-Za-z][^\s<>]*+(?=\s)"""
    r"""(?:\s*+[^\s<>=]++(?:\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s<>]*+))?+)"""
    f"{{{limits.ATTRIBUTES + 1}}}"
)
_PUBLISHED = ".//meta[@property='article:published_time']"
_LONGEST_CELL = 600
_SAVE = "save the page again from a browser"
_HEAD = 200_000
"""A twentieth of this is searched for the encoding, in quadratic time at worst."""


class _Context(NamedTuple):
    kind: Kind | None = None
    level: int = 0
    bold: bool = False
    keep: bool = False


def load(data: bytes, path: Path) -> Content:
    source = decode(data, path, declared_encoding(data, html=True))
    source = _PAGE_END.sub("", _STRAY.sub("&lt;", source.replace("\0", "")))
    if len(source) > 2 * limits.ATTRIBUTES and (crowded := _CROWDED.search(source)):
        line = source.count("\n", 0, crowded.start()) + 1
        raise limits.exceeded(path, "a tag has", limits.ATTRIBUTES, "attributes", _SAVE, line)
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    root = etree.fromstring(source.encode(), parser) if source.strip() else None
    for fault in parser.error_log:
        if fault.level_name == "FATAL":
            what = "tags nested too deeply:"
            raise limits.exceeded(path, what, limits.HTML_DEPTH, "levels", _SAVE, fault.line)
    blocks = _flow(root).blocks if root is not None else []
    if root is None or not any(block.text.strip() for block in blocks):
        raise InputError(path, "the page holds no text; save it again from a browser, as PDF")
    days = (meta.get("content", "")[:10] for meta in root.iterfind(_PUBLISHED))
    return compose([*(Block(day, "margin") for day in days), *blocks])


def declared_encoding(data: bytes, *, html: bool) -> str:
    """The encoding that a file names for itself. As in browsers, Latin-1 means Windows-1252."""
    try:
        declared = EncodingDetector.find_declared_encoding(data[:_HEAD], html)
        name = codecs.lookup(declared or "ascii").name
    except (LookupError, ValueError):
        return "cp1252"
    return "cp1252" if name.startswith("utf") or name in ("ascii", "iso8859-1") else name


def _flow(root: etree._Element) -> Flow:
    flow = Flow()
    stack = [_Context()]
    rows: _Rows | None = None
    row = None
    attached = False
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        tag, context = str(element.tag), stack[-1]
        if tag in _BLOCKS:
            flow.end_block(context.kind, context.level, keep=context.keep)
        if event == "start":
            style = element.get("style")
            stack.append(context := _enter(tag, style, context))
            if _is_unseen(element, tag, style):
                walk.skip_subtree()
                continue
            if tag == "br":
                flow.break_line()
            elif tag == "table":
                attached = False
            elif tag == "tr" and row is None:
                rows = rows or _Rows(root)
                if rows.holds_data(element):
                    row = element
                    flow.start_row()
                else:
                    attached = False
            flow.write(element.text, bold=context.bold)
        else:
            stack.pop()
            if element is row:
                kind: Kind = "margin" if context.kind == "margin" else "row"
                attached |= flow.end_row(kind, attached=attached)
                row = None
            elif tag in ("td", "th"):
                for _ in range(_span(element)):
                    flow.end_cell()
            flow.write(element.tail, bold=stack[-1].bold)
    return flow


def _enter(tag: str, style: str | None, context: _Context) -> _Context:
    if tag in _HEADINGS:
        return context._replace(kind="heading", level=_HEADINGS[tag])
    if tag in _KINDS:
        return context._replace(kind=_KINDS[tag], level=0)
    if tag == "pre":
        return context._replace(keep=True)
    if style and (weight := _WEIGHT.search(style)):
        return context._replace(bold=bool(weight[1]))
    return context._replace(bold=True) if tag in ("b", "strong") else context


def _is_unseen(element: etree._Element, tag: str, style: str | None) -> bool:
    return (
        tag in _UNSEEN
        or element.get("hidden") is not None
        or (style is not None and _HIDDEN.search(style) is not None)
    )


class _Rows:
    """Newsletters lay whole pages out in tables; such a cell is read as ordinary blocks."""

    def __init__(self, root: etree._Element) -> None:
        self._frames = _holders(root, "table", "pre", *_HEADINGS)
        self._styled = _holders(root, "p", "div", "li", "b", "strong")

    def holds_data(self, row: etree._Element) -> bool:
        if row in self._frames:
            return False
        if len(row) == 1:
            return row not in self._styled
        return not any(len(cell) > 1 and _is_long(cell) for cell in row)


def _holders(root: etree._Element, *tags: str) -> set[etree._Element]:
    """The elements that hold one of `tags` at any depth, each visited once."""
    found = set()
    for element in root.iter(*tags):
        parent = element.getparent()
        while parent is not None and parent not in found:
            found.add(parent)
            parent = parent.getparent()
    return found


def _is_long(cell: etree._Element) -> bool:
    return any(size > _LONGEST_CELL for size in accumulate(map(len, cell.itertext())))


def _span(cell: etree._Element) -> int:
    """The columns that a cell covers, so that the cells after it stay under their titles."""
    span = cell.get("colspan", "").strip()
    return max(1, int(span)) if span.isdecimal() and len(span) <= 2 else 1
