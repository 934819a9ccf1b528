"""Writes the console's map from the unpacked packages world-atlas (npm) and japanmap (PyPI).

python scripts/build_map.py WORLD_ATLAS_FOLDER JAPANMAP_FOLDER
"""

import json
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

OUTPUT = Path(__file__).parent.parent / "orchestration" / "web" / "static" / "map.json"
JAPAN = "392"
ANTARCTICA = "010"
UNITS = 100  # to a degree of longitude; `project` in map.js is the same projection


def rings(file: Path, japan: bool) -> Iterator[np.ndarray]:
    """Of a TopoJSON file's countries, in degrees."""
    topology = json.loads(file.read_text())
    scale, shift = topology["transform"]["scale"], topology["transform"]["translate"]
    arcs = [np.cumsum(arc, axis=0) * scale + shift for arc in topology["arcs"]]
    for country in topology["objects"]["countries"]["geometries"]:
        if (country.get("id") == JAPAN) == japan and country.get("id") != ANTARCTICA:
            for polygon in country["arcs"] if country["type"] == "MultiPolygon" else [country["arcs"]]:
                ring = np.concatenate([arcs[arc] if arc >= 0 else arcs[~arc][::-1] for arc in polygon[0]])
                ring[:, 0] = np.unwrap(ring[:, 0], period=360)  # Russia and Fiji cross the date line
                yield ring


def prefecture_borders(file: Path) -> Iterator[np.ndarray]:
    points, prefectures = json.loads(file.read_text())
    for code, borders in enumerate(prefectures, 1):
        yield from (np.array([points[one][0] for one in own]) for neighbour, own in borders if neighbour > code)


def simplified(line: np.ndarray, tolerance: float) -> np.ndarray:
    """Douglas and Peucker's method."""
    chord, offsets = line[-1] - line[0], line - line[0]
    length = np.hypot(*chord)
    away = np.abs(offsets @ [chord[1], -chord[0]]) / length if length else np.hypot(*offsets.T)
    if away[farthest := int(away.argmax())] <= tolerance:
        return line[[0, -1]]
    return np.concatenate([simplified(line[: farthest + 1], tolerance)[:-1], simplified(line[farthest:], tolerance)])


def path(lines: Iterable[np.ndarray], tolerance: float, closed: bool) -> str:
    """For SVG, in Mercator's projection."""
    parts = []
    for line in lines:
        northing = np.degrees(np.arcsinh(np.tan(np.radians(line[:, 1]))))
        points = np.rint(simplified(np.stack([line[:, 0], -northing], axis=1) * UNITS, tolerance)).astype(int)
        if len(points) > (3 if closed else 1):
            steps = " ".join(map(str, np.diff(points, axis=0).ravel())).replace(" -", "-")
            parts.append(f"M{points[0, 0]} {points[0, 1]}l{steps}{'z' * closed}")
    return "".join(parts)


if __name__ == "__main__":
    atlas, japanmap = map(Path, sys.argv[1:])
    outlines = {
        "world": path(rings(atlas / "countries-50m.json", japan=False), 8, closed=True),
        "japan": path(rings(atlas / "countries-10m.json", japan=True), 0.6, closed=True),
        "prefectures": path(prefecture_borders(japanmap / "japan.json"), 0.6, closed=False),
    }
    OUTPUT.write_text(json.dumps(outlines) + "\n")
