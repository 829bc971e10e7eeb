"""XML in any vocabulary. An element is inline if its parent has text of its own."""

import re
from html.entities import html5
from pathlib import Path

from lxml import etree

from kgx.errors import InputError
from kgx.read import html, limits
from kgx.read.compose import Content, Kind, compose
from kgx.read.flow import Flow
from kgx.read.text import EMPTY, decode

# Names from DocBook, TEI, JATS, OpenDocument and HTML.
_HEADING = re.compile(r"(?:.*[-_]|sub|section|bridge)?(?:title|head|heading|headline)|h[1-6]?")
_PARAGRAPHS = {"p", "para", "item", "li"}
_INLINE = {"a", "b", "bold", "em", "emphasis", "hi", "i", "italic", "span", "strong", "sub", "sup"}
_BREAKS = {"br", "lb", "break", "line-break"}
_ROWS = {"row", "tr", "table-row"}
_CELLS = {"cell", "entry", "td", "th", "table-cell"}
_CAPTIONS = {"caption", "figcaption", "figdesc"}
_LATE_DECLARATION = re.compile(r"\A(\s+)(<\?xml[^>]*>)")
_ENTITY = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(\w+;)", re.S)


def load(data: bytes, path: Path) -> Content:
    root = parse(decode(data, path, html.declared_encoding(data, html=False)), path)
    if _name(root) == "html":
        return html.load(data, path)
    flow = Flow()
    _gather(root, flow, depth=0, kind=None, level=0)
    flow.end_block()
    text, marks = compose(flow.blocks)
    if not text:
        raise InputError(path, "no text between the tags; attribute values are not read")
    return text, marks


def parse(source: str, path: Path) -> etree._Element:
    if not source.strip():
        raise InputError(path, EMPTY)
    source = _LATE_DECLARATION.sub(r"\2\1", source) if source[0].isspace() else source
    if "<!DOCTYPE" in source and "<!ENTITY" not in source:
        source = _ENTITY.sub(_standard_entity, source)
    parser = etree.XMLParser(
        encoding="utf-8",
        resolve_entities="internal",
        no_network=True,
        load_dtd=False,
        remove_comments=True,
        remove_pis=True,
        huge_tree=True,  # or a paragraph of 10 MB is refused; entities stay bounded
    )
    try:
        root = etree.fromstring(source.encode(), parser)
    except etree.XMLSyntaxError as error:
        fault = re.sub(r", line \d+, column \d+$", "", error.msg).strip()
        if "Excessive depth" in fault:
            raise _too_deep(path, error.lineno) from error
        if "amplification" in fault or "entity reference loop" in fault:
            cause = "its entities expand without bound; write their text in place"
        elif fault.startswith("Entity"):
            cause = f"{fault}; external entities are not read, so write the text in place"
        else:
            cause = f"malformed XML: {fault}; correct it, or export the file again"
        raise InputError(path, cause, error.lineno) from error
    if deepest := root.xpath("/*" * (limits.XML_DEPTH + 1)):
        raise _too_deep(path, deepest[0].sourceline)
    return root


def _too_deep(path: Path, line: int | None) -> InputError:
    what, remedy = "elements nested too deeply:", "export it flatter, or as text"
    return limits.exceeded(path, what, limits.XML_DEPTH, "levels", remedy, line)


def _standard_entity(match: re.Match[str]) -> str:
    """External DTDs are never fetched, but the names that they define are mostly HTML's."""
    characters = html5.get(match[1] or "")
    return "".join(f"&#{ord(c)};" for c in characters) if characters else match[0]


def _name(element: etree._Element) -> str:
    return str(element.tag).rpartition("}")[2].lower()


def _gather(element: etree._Element, flow: Flow, depth: int, kind: Kind | None, level: int) -> None:
    """The limit on depth bounds the recursion."""
    mixed = _is_mixed(element)
    attached = False
    flow.write(element.text)
    for child in element:
        name = _name(child)
        heading = _HEADING.fullmatch(name) is not None and _is_line(child)
        # A title within a sentence is that of a cited work; before any text, it heads the text.
        leads = heading and child.getprevious() is None and not (element.text or "").strip()
        if name in _BREAKS:
            flow.break_line()
            _gather(child, flow, depth, kind, level)
        elif name in _ROWS and not flow.in_row and _is_row(child):
            flow.end_block(kind, level)
            flow.start_row()
            for cell in child:
                _gather(cell, flow, depth, kind, level)
                flow.end_cell()
            attached |= flow.end_row(attached=attached)
        elif name in _INLINE or (mixed and not leads and name not in _PARAGRAPHS):
            _gather(child, flow, depth, kind, level)
        else:
            flow.end_block(kind, level)
            role: tuple[Kind | None, int] = (kind, level)
            if name in _CAPTIONS:
                role = ("caption", 0)
            elif heading and not kind:
                role = ("heading", int(name[-1]) if name[-1].isdigit() else depth + 1)
            _gather(child, flow, depth + 1, *role)
            flow.end_block(*role)
            attached = False
        flow.write(child.tail)


def _is_mixed(element: etree._Element) -> bool:
    return any(text and not text.isspace() for text in (element.text, *(c.tail for c in element)))


def _is_line(element: etree._Element) -> bool:
    """A `head` may be a heading, or a container of metadata."""
    return _is_mixed(element) or all(_name(child) in _INLINE for child in element)


def _is_row(element: etree._Element) -> bool:
    """Database exports call their records `row` too, with fields that hold whole texts."""
    return not _is_mixed(element) and all(_name(child) in _CELLS for child in element)
