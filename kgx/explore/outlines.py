"""The outlines of a profile's regions, flattened for drawing."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import cos, radians
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import msgspec

from kgx.errors import InputError
from kgx.explore.concepts import Concepts, Entry
from kgx.read.text import read_text

Ring = list[list[float]]
_WIDTH = 1000


class _Polygon(msgspec.Struct, tag="Polygon"):
    coordinates: list[Ring]


class _MultiPolygon(msgspec.Struct, tag="MultiPolygon"):
    coordinates: list[list[Ring]]


class _Properties(msgspec.Struct):
    name: str
    centre: tuple[float, float] | None = None


class _Feature(msgspec.Struct):
    properties: _Properties
    geometry: _Polygon | _MultiPolygon

    @property
    def polygons(self) -> list[list[Ring]]:
        shape = self.geometry
        return [shape.coordinates] if isinstance(shape, _Polygon) else shape.coordinates


class _Collection(msgspec.Struct):
    features: list[_Feature]


class Outline(NamedTuple):
    """On a plane whose y runs downwards."""

    geometry: dict[str, Any]
    centre: list[float]


class Atlas(NamedTuple):
    outlines: dict[Entry, Outline]
    ratio: float
    """Of the whole map's height to its width."""


def read_atlas(path: Path, concepts: Concepts, kind: str) -> Atlas:
    """Features that name no region are left out."""
    with _features(path) as features:
        named = {e: f for f in features for e in concepts.named(kind, f.properties.name)[:1]}
        return _flattened(named) if named else Atlas({}, 1)


def read_polygons(path: Path) -> list[Ring]:
    """The outer ring of each, in degrees."""
    with _features(path) as features:
        rings = (polygon[0] for feature in features for polygon in feature.polygons)
        return [[[x, y] for x, y, *_ in ring] for ring in rings if ring]


@contextmanager
def _features(path: Path) -> Iterator[list[_Feature]]:
    try:
        yield msgspec.json.decode(read_text(path), type=_Collection).features
    except (ValueError, IndexError, ZeroDivisionError, msgspec.DecodeError) as error:
        expected = 'expected GeoJSON polygons in degrees, each with a "name" property'
        raise InputError(path, f"{error}; {expected}") from None


def _flattened(features: dict[Entry, _Feature]) -> Atlas:
    points = [point for feature in features.values() for point in _points(feature)]
    (west, east), (south, north) = (
        (min(p[n] for p in points), max(p[n] for p in points)) for n in (0, 1)
    )
    across = _WIDTH / (east - west)
    down = across / cos(radians((south + north) / 2))

    def flat(point: list[float]) -> list[float]:
        return [round((point[0] - west) * across, 1), round((north - point[1]) * down, 1)]

    def outline(feature: _Feature) -> Outline:
        rings = [[list(map(flat, ring)) for ring in polygon] for polygon in feature.polygons]
        mainland = max((polygon[0] for polygon in feature.polygons), key=len)
        centre = feature.properties.centre or [fmean(p[n] for p in mainland) for n in (0, 1)]
        return Outline({"type": "MultiPolygon", "coordinates": rings}, flat(list(centre)))

    return Atlas({e: outline(f) for e, f in features.items()}, (north - south) * down / _WIDTH)


def _points(feature: _Feature) -> Iterator[list[float]]:
    return (point for polygon in feature.polygons for ring in polygon for point in ring)
