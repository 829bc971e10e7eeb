"""Write the plant-health profile's regions.geojson from Natural Earth's first-level divisions.

pip install pyshp "shapely>=2.1"
python scripts/make_outlines.py ne_10m_admin_1_states_provinces_lakes.shp
"""

import json
import sys
from math import cos, radians

import shapefile
import shapely
from make_places import OUTPUT, REGIONS
from shapely import affinity
from shapely.geometry import mapping, shape

import kgx

OVERSEAS = {"GP": "971", "MQ": "972", "GF": "973", "RE": "974", "YT": "976"}
"""They are drawn in a column off the Atlantic coast, all at one size."""
INSET_LONGITUDE, INSET_LATITUDE, INSET_STEP, INSET_SIZE = -4.3, 46.3, 1.1, 0.8
MID_LATITUDE = 46.2
TOLERANCE, SMALLEST_ISLAND = 0.045, 0.006


def inset(outline: shapely.Geometry, place: int) -> shapely.Geometry:
    west, south, east, north = outline.bounds
    scale = INSET_SIZE / max(east - west, north - south)
    centred = affinity.translate(outline, -(west + east) / 2, -(south + north) / 2)
    scaled = affinity.scale(centred, scale / cos(radians(MID_LATITUDE)), scale, origin=(0, 0))
    return affinity.translate(scaled, INSET_LONGITUDE, INSET_LATITUDE - place * INSET_STEP)


def departments(path: str) -> dict[str, shapely.Geometry]:
    rows = shapefile.Reader(path).iterShapeRecords()
    found = {r.record.iso_3166_2[3:]: shape(r.shape) for r in rows if r.record.adm0_a3 == "FRA"}
    for place, (letters, number) in enumerate(OVERSEAS.items()):
        found[number] = inset(found.pop(letters), place)
    return found


def feature(name: str, outline: shapely.Geometry) -> str:
    parts = [part for part in shapely.get_parts(outline) if part.area > SMALLEST_ISLAND]
    rounded = shapely.transform(shapely.MultiPolygon(parts), lambda points: points.round(2))
    middle = shapely.maximum_inscribed_circle(max(parts, key=shapely.area)).coords[0]
    properties = {"name": name, "centre": [round(degrees, 2) for degrees in middle]}
    fields = {"type": "Feature", "properties": properties, "geometry": mapping(rounded)}
    return json.dumps(fields, ensure_ascii=False, separators=(",", ":"))


def main(path: str) -> None:
    parts = departments(path)
    whole = [shapely.union_all([parts[c] for c in codes.split()]) for codes in REGIONS.values()]
    outlines = dict(zip(REGIONS, shapely.coverage_simplify(whole, TOLERANCE), strict=True))
    for region in kgx.Profile.load("plant-health").dictionaries["region"].concepts.values():
        if region.children:
            outlines[region.label] = shapely.union_all([outlines[c] for c in region.children])
    lines = ",\n".join(feature(*named) for named in outlines.items())
    text = f'{{"type":"FeatureCollection","features":[\n{lines}\n]}}\n'
    OUTPUT.with_name("regions.geojson").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
