"""Rewrites a .vmf or .map under a motion, as an editor would save it."""

import re
from collections import namedtuple
from itertools import combinations

from comparison.geometry import area, bounds, dot
from comparison.key_values import numbers

from .polygons import HUGE, facets_of, plane_through

# `keys` are its entity's.
Brush = namedtuple("Brush", "keys materials planes facets")

PAIR = re.compile(r'\s*"([^"]*)"\s+"(.*)"\s*$')
POINTS = re.compile(r"\(([^()]*)\)\s*\(([^()]*)\)\s*\(([^()]*)\)")
MAP_AXES = re.compile(r"\[([^][]*)\]\s*\[([^][]*)\]\s*(\S+)\s+(\S+)\s+(\S+)")
PLACES = {"origin", "basisorigin", "startposition"}
DIRECTIONS = {"basisu", "basisv", "basisnormal"}
DIRECTION_BLOCKS = {"normals", "offsets", "offset_normals"}


def vector_in(text):
    return numbers(text.strip("[] "))


def widest_three(facet):
    return max(([facet[0], b, c] for b, c in combinations(facet[1:], 2)), key=area)


class SourceFile:
    """Editors give each key, side and brace a line of its own, and so this goes by lines."""

    def __init__(self, path):
        self.lines = path.read_text("latin-1").split("\n")
        self.brushes = []
        self.points = {}  # These four are by line.
        self.places, self.directions, self.angles, self.axes = {}, {}, {}, {}
        blocks, name = [], ""
        for number, line in enumerate(self.lines):
            word = line.strip()
            if word == "{":
                blocks.append({"name": name, "keys": {}, "sides": [], "materials": [], "angles": {}})
            elif word == "}":
                self._close(blocks.pop(), blocks)
            elif pair := PAIR.match(line):
                self._read_pair(number, pair[1].lower(), pair[2], blocks)
            elif points := POINTS.match(word):
                blocks[-1]["sides"].append((number, points))
                blocks[-1]["materials"].append(word[points.end() :].split()[0].strip('"').lower())
            name = word

    def _read_pair(self, number, key, value, blocks):
        block, vector = blocks[-1], vector_in(value) or ()
        block["keys"][key] = value
        if block["name"] == "side" and key == "plane":
            blocks[-2]["sides"].append((number, POINTS.search(value)))
        elif block["name"] == "side" and key in ("uaxis", "vaxis"):
            self.axes[number] = numbers(re.sub(r"[][]", " ", value))
        elif key in PLACES and len(vector) == 3:
            self.places[number] = vector
        elif (key in DIRECTIONS or block["name"] in DIRECTION_BLOCKS) and vector:
            self.directions[number] = [vector[i : i + 3] for i in range(0, len(vector), 3)]
        elif key == "angles" and len(vector) == 3:
            block["angles"][number] = vector

    def _close(self, block, outer):
        # No other entity's angles turn any brush as the map is built.
        if block["keys"].get("classname") == "func_instance":
            self.angles |= block["angles"]
        sides = [(number, [numbers(point) for point in points.groups()]) for number, points in block["sides"]]
        self.points.update(sides)
        planes = [plane_through(points) for _, points in sides]
        if not sides or None in planes:
            return
        facets = facets_of(planes)
        if sum(map(bool, facets)) < 4 or max(abs(x) for facet in facets for point in facet for x in point) > HUGE / 2:
            return
        # A file's three points may be a unit apart, or far from the side. An editor saves corners.
        self.points.update((number, widest_three(facet)) for (number, _), facet in zip(sides, facets) if facet)
        self.brushes.append(Brush(outer[0]["keys"], block["materials"], planes, facets))

    def bounds(self, more):
        """Of its brushes and entities, and some more points."""
        corners = [point for brush in self.brushes for facet in brush.facets for point in facet]
        return bounds([*corners, *self.places.values(), *more])

    def moved(self, motion, rounding):
        lines = list(self.lines)

        def text(*values):
            return " ".join(map(rounding, values))

        def set_value(number, value):
            lines[number] = f'"{PAIR.match(lines[number])[1]}" "{value}"'

        def locked(axis, scale):
            turned = motion.turn(axis[:3])
            return text(*turned, (axis[3] - dot(turned, motion.shift) / (scale or 1)) % 1024)

        def locked_pair(found):
            s, t = (locked(numbers(found[i]), float(found[i + 3])) for i in (1, 2))
            return f"[ {s} ] [ {t} ] {found[3]} {found[4]} {found[5]}"

        for number, points in self.points.items():
            gap = "" if '"plane"' in lines[number] else " "
            saved = " ".join(f"({gap}{text(*motion.move(point))}{gap})" for point in points)
            lines[number] = MAP_AXES.sub(locked_pair, POINTS.sub(saved, lines[number], 1))
        for number, axis in self.axes.items():
            set_value(number, f"[{locked(axis, axis[4])}] {axis[4]:g}")
        for number, point in self.places.items():
            set_value(number, ("[{}]" if "[" in lines[number] else "{}").format(text(*motion.move(point))))
        for number, vectors in self.directions.items():
            set_value(number, " ".join(text(*motion.turn(vector)) for vector in vectors))
        for number, angles in self.angles.items():
            set_value(number, text(*motion.turn_angles(angles)))
        return "\n".join(lines).encode("latin-1")
