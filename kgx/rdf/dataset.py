"""A graph's description of itself, in VoID and DCAT. All of it comes from content."""

from collections.abc import Collection
from hashlib import blake2b

from kgx.profile import Settings
from kgx.rdf.mapping import document_iri
from kgx.rdf.terms import CORE, PREFIXES, Terms, literal

_BORROWED = ("dct", "oa", "prov", "skos")


def dataset_iri(base: str) -> str:
    """The other nodes of the description start with it."""
    return f"{base}dataset"


def description(settings: Settings, base: str, keys: Collection[str], days: Collection[str]) -> str:
    """Turtle that needs the prefixes of `Terms`, given the documents' keys and ISO dates."""
    iri, namespace = dataset_iri(base), Terms(settings).namespace
    version = blake2b(" ".join(sorted(keys)).encode(), digest_size=10).hexdigest()
    vocabularies = [CORE, namespace, *(PREFIXES[prefix] for prefix in _BORROWED)]
    lines = [
        f"<{iri}> a void:Dataset, dcat:Dataset",
        f'dct:title "A {settings.name} graph"@en',
        f'dct:description "What kgx found in documents, with the profile {settings.name}."@en',
        f"dct:conformsTo <{namespace}>",
        f'dcat:version "{version}"',
        f"void:uriSpace {literal(base)}",
        *(f"void:vocabulary <{vocabulary}>" for vocabulary in vocabularies),
        f"void:classPartition <{iri}#documents>",
    ]
    nodes = [
        f"<{iri}#documents> a void:Dataset ; void:class kgx:Document ; void:entities {len(keys)}"
    ]
    if keys:
        lines.append(f"void:exampleResource <{document_iri(base, min(keys))}>")
    if days:
        lines.append(f"dct:temporal <{iri}#period>")
        nodes.append(
            f"<{iri}#period> a dct:PeriodOfTime ; "
            f'dcat:startDate "{min(days)}"^^xsd:date ; dcat:endDate "{max(days)}"^^xsd:date'
        )
    return " .\n".join([" ;\n  ".join(lines), *nodes]) + " .\n"
