"""The IRIs of a profile's terms, and the Turtle that spells them."""

import re
from collections.abc import Mapping
from json.encoder import encode_basestring
from urllib.parse import quote

from kgx.errors import UsageError
from kgx.profile import Settings

HOME = "https://w3id.org/kgx-builder/"
CORE = f"{HOME}ontology"
KGX = f"{CORE}#"
CONTAINS = f"{KGX}contains"
"""A SPARQL function: whether the text of a document has some words."""
DEFAULT_BASE = f"{HOME}data/"
PREFIXES = {
    "kgx": KGX,
    "dcat": "http://www.w3.org/ns/dcat#",
    "dct": "http://purl.org/dc/terms/",
    "oa": "http://www.w3.org/ns/oa#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "prov": "http://www.w3.org/ns/prov#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "schema": "https://schema.org/",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "void": "http://rdfs.org/ns/void#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def literal(text: str) -> str:
    """A Turtle string, with U+FFFD for the characters that RDF/XML cannot carry."""
    return encode_basestring(text if text.isprintable() else _NOT_IN_XML.sub("\ufffd", text))


def named_node(iri: str) -> str:
    """An IRI from a profile's file, with what Turtle cannot hold escaped."""
    return f"<{quote(iri, safe=':/#%?=&')}>"


def expanded(name: str, prefixes: Mapping[str, str]) -> str:
    """The IRI of a prefixed name, or of Turtle's `a`."""
    prefix, _, local = ("rdf:type" if name == "a" else name).partition(":")
    return prefixes[prefix] + local


def checked_base(base: str) -> str:
    """The IRI under which a graph's documents and relations are named."""
    from pyoxigraph import NamedNode

    try:
        NamedNode(f"{base}#")
    except ValueError:
        example = "https://example.org/data/"
        raise UsageError(f'--base "{base}" is not an IRI without "#"; try {example}') from None
    return base if base.endswith(("/", ":")) else f"{base}/"


class Terms:
    """Names a profile's classes, properties and concepts. The Turtle prefix `:` is its module."""

    def __init__(self, settings: Settings) -> None:
        self.namespace = (settings.namespace or HOME + settings.name).rstrip("/")
        self.module = settings.name if self.namespace == HOME + settings.name else None
        """The name of the shipped definitions, which use the default namespace."""
        self.prefixes = {"": f"{self.namespace}#", **PREFIXES}
        self.prologue = "".join(f"@prefix {p}: <{iri}> .\n" for p, iri in self.prefixes.items())

    @staticmethod
    def of_class(name: str) -> str:
        return ":" + name.title().replace("-", "")

    @staticmethod
    def of_property(name: str) -> str:
        if name == "status" or ":" in name:
            return name if ":" in name else "kgx:status"
        first, *others = name.split("-")
        return f":{first}{''.join(map(str.capitalize, others))}"

    def scheme(self, name: str) -> str:
        """The concept scheme of a dictionary, or of an attribute's values."""
        return f"<{KGX}statuses>" if name == "status" else f"<{self.namespace}/{name}>"

    def concept(self, scheme: str, slug: str) -> str:
        if scheme == "status":
            return f"kgx:{slug}"
        return f"<{self.namespace}/{scheme}/{quote(slug, safe='').replace('.', '%2E')}>"
