"""Holds what stops a player's box against the brushes themselves. The box does not turn with the map, so the first
build's hulls cannot say."""

import re
from math import dist, hypot

from comparison.geometry import add, blend, centre, cross, dot, edges, show, sub
from comparison.key_values import numbers

from .built import SOLID, Grid, box_reach, first_hit, leaf_at
from .polygons import facets_of, unit

# Half the box, and the height of its middle over its origin.
HULLS = {
    "quake": [((16, 16, 28), 4), ((32, 32, 44), 20)],
    "goldsrc": [((16, 16, 36), 0), ((32, 32, 32), 0), ((16, 16, 18), 0)],
}
SOURCE_PLAYER = (16, 16, 36)
STOPS_SOURCE_PLAYER = 0x1000B
HULL_SOLID = 1
# Textures and keys with which a brush may stop nothing, or only some boxes.
UNSURE = re.compile(r"[*!@]|water|hint|skip|origin|content|noclip|bevel|cliphull|clipbevel|splitface|boundingbox")
UNSURE_KEYS = ("zhlt_noclip", "zhlt_hull1", "zhlt_hull2", "zhlt_hull3", "_omitbrushes", "_tb_layer_omit_from_export")


class Obstacles:
    """The world's brushes as they were before the motion."""

    def __init__(self, source, base):
        self.grid, self.solids = Grid(), []
        if base.is_source:
            listed = base.brushes_near((0, 0, 0), (1e6,) * 3)
            for contents, planes in (base.brushes[number] for number in sorted(listed)):
                if contents & STOPS_SOURCE_PLAYER:
                    self._add(planes, facets_of(planes), True)
            return
        for keys, materials, planes, facets in source.brushes:
            kind = keys.get("classname", "")
            if kind in ("worldspawn", "func_group") or kind.startswith("func_detail"):
                is_unsure = "illusionary" in kind or any(keys.get(key, "0") not in ("", "0") for key in UNSURE_KEYS)
                self._add(planes, facets, not is_unsure and not any(map(UNSURE.match, materials)))

    def _add(self, planes, facets, is_sure):
        corners = list({tuple(round(x, 3) for x in point) for facet in facets for point in facet})
        if corners:
            self.grid.add(len(self.solids), corners)
            self.solids.append((planes, facets, corners, is_sure))


class Gaps:
    """How far a box in the moved map is from the brushes, along whichever direction parts them best."""

    def __init__(self, trial):
        self.obstacles, self.back, self.spans = trial.obstacles, trial.motion.inverse(), {}

    def _spans_of(self, number):
        if number not in self.spans:
            planes, facets, corners, _ = self.obstacles.solids[number]
            ways = {unit(sub(max(a, b), min(a, b))) for facet in facets for a, b in edges(facet) if dist(a, b) > 0.01}
            ways = {tuple(round(x, 5) for x in way) for way in ways}
            across = [cross(way, axis) for way in ways for axis in self.back.axes]
            self.spans[number] = []
            for normal in [*self.back.axes, *planes, *(unit(way) for way in across if hypot(*way) > 1e-4)]:
                a, b, c = normal[:3]
                heights = [a * x + b * y + c * z for x, y, z in corners]
                turned = [dot(normal, axis) for axis in self.back.axes]
                self.spans[number].append((normal, min(heights), max(heights), turned))
        return self.spans[number]

    def at(self, middle, half):
        """To the nearest brush that surely stops it, and to the nearest that may. Negative inside; at most 2."""
        point, gaps = self.back.move(middle), [2, 2]
        for number in set(self.obstacles.grid.near(point, max(box_reach(row, half) for row in self.back.rows) + 1)):
            gap = -1e9
            for normal, low, high, turned in self._spans_of(number):
                height = dot(normal, point)
                gap = max(gap, max(low - height, height - high) - box_reach(turned, half))
                if gap >= 2:
                    break
            gaps = [min(gaps[0], gap) if self.obstacles.solids[number][3] else gaps[0], min(gaps[1], gap)]
        return gaps


def verdict(is_stopped, gaps, middle, doubt, what):
    if is_stopped and gaps[1] > doubt:
        return f"{what} is stopped {gaps[1]:.2f} units or more from any brush, with its middle at {show(middle)}"
    return not is_stopped and gaps[0] < -doubt and f"{what} is {-gaps[0]:.2f} units into a brush at {show(middle)}"


def source_boxes(trial, gaps):
    """Draws a box back from a brush's corner, where bevels matter, to just where it comes free."""

    def is_stopped(middle):
        return any(
            contents & STOPS_SOURCE_PLAYER and all(dot(p, middle) - p[3] < box_reach(p, SOURCE_PLAYER) for p in planes)
            for contents, planes in (trial.moved.brushes[n] for n in trial.moved.brushes_near(middle, SOURCE_PLAYER))
        )

    def judge(middle):
        return verdict(is_stopped(middle), gaps.at(middle, SOURCE_PLAYER), middle, trial.doubt, "a box")

    for _, _, corners, _ in trial.random.choices(trial.obstacles.solids, k=trial.samples // 4):
        inner = trial.motion.move(trial.random.choice(corners))
        outer = add(inner, trial.direction(), 64)
        for _ in range(0 if is_stopped(outer) else 10):
            middle = blend(inner, outer, 0.5)
            inner, outer = (middle, outer) if is_stopped(middle) else (inner, middle)
        yield judge(inner) or judge(outer)


def hull_moves(trial, gaps, number, half, rise):
    """A pocket that no entity reaches may be filled, so only where entities are must a hull be open."""
    nodes, root, what = trial.moved.clip_nodes, trial.moved.models[0].hulls[number], f"hull {number + 1}"

    def judge(origin, is_stopped):
        middle = add(origin, (0, 0, rise))
        return verdict(is_stopped, gaps.at(middle, half), middle, trial.doubt, what)

    for keys in trial.moved.entities[:100]:
        origin = numbers(keys.get("origin"))
        if origin and "model" not in keys and trial.moved.contents_at(0, origin) != SOLID:
            yield judge(origin, leaf_at(nodes, root, origin) == HULL_SOLID)
    world = [face for face in trial.moved.faces if face.model == 0]
    for face in trial.random.choices(world, k=trial.samples // 4):
        start = add(add(centre(face.corners), face.normal, box_reach(face.normal, half) + 16), trial.direction(), 16)
        if leaf_at(nodes, root, start) != HULL_SOLID:
            end = add(start, trial.direction(), 512)
            hit = first_hit(nodes, root, start, end, lambda leaf: leaf == HULL_SOLID)
            yield (
                (hit and judge(hit, True))
                or judge(hit or end, False)
                or judge(blend(start, hit or end, trial.random.random()), False)
            )


def boxes(trial):
    gaps = Gaps(trial)
    if trial.base.is_source:
        yield from source_boxes(trial, gaps)
    for number, (half, rise) in enumerate(HULLS.get(trial.family, ())):
        yield from hull_moves(trial, gaps, number, half, rise)
