"""A BSP of any family, and what an engine would ask of it. It shares nothing with mapc's reader."""

import re
import struct
from collections import defaultdict, namedtuple
from itertools import product

from comparison import key_values
from comparison.bsp import Bsp, text_of
from comparison.geometry import add, area, blend, bounds, dot

from .polygons import split, surrounds

Face = namedtuple("Face", "model normal corners material")
# `hulls` are the roots of the clip hulls. A model's points count from its `origin`.
Model = namedtuple("Model", "root hulls origin angles")
Brush = namedtuple("Brush", "contents planes")

SOLID = 1
# Of Source's contents, those that say how a brush is compiled or drawn, and not what is there.
BOOKKEEPING = 0x18000100
PATCHED = re.compile(r"^maps/[^/]*/(.*?)(_-?\d+_-?\d+_-?\d+|_depth_-?\d+|_wvt_patch)*$")


class Grid:
    """Finds things by their boxes."""

    CELL = 128

    def __init__(self):
        self.cells = defaultdict(list)

    def _cells(self, low, high):
        return product(*(range(int(a // self.CELL), int(b // self.CELL) + 1) for a, b in zip(low, high)))

    def add(self, thing, points):
        low, high = bounds(points)
        entry = (*add(low, (1, 1, 1), -1), *add(high, (1, 1, 1)), thing)
        for cell in self._cells(entry[:3], entry[3:6]):
            self.cells[cell].append(entry)

    def near(self, point, reach=0):
        """A thing may come more than once."""
        x, y, z = point
        return [
            thing
            for cell in self._cells((x - reach, y - reach, z - reach), (x + reach, y + reach, z + reach))
            for a, b, c, d, e, f, thing in self.cells.get(cell, ())
            if a - reach <= x <= d + reach and b - reach <= y <= e + reach and c - reach <= z <= f + reach
        ]


def leaf_at(nodes, at, point):
    x, y, z = point
    while at >= 0:
        a, b, c, d, front, back = nodes[at]
        at = front if a * x + b * y + c * z >= d else back
    return -1 - at


def first_hit(nodes, at, start, end, stops):
    """Where a line first enters a leaf that stops it, or None."""
    while at >= 0:
        a, b, c, d, front, back = nodes[at]
        first = a * start[0] + b * start[1] + c * start[2] - d
        last = a * end[0] + b * end[1] + c * end[2] - d
        near, far = (front, back) if first >= 0 else (back, front)
        at = near
        if (first >= 0) != (last >= 0):
            middle = blend(start, end, first / (first - last))
            if hit := first_hit(nodes, near, start, middle, stops):
                return hit
            at, start = far, middle
    return start if stops(-1 - at) else None


class Built:
    def __init__(self, data):
        self.is_source = data[:4] == b"VBSP"
        self.models, self.faces, self.brushes, self.clip_nodes = [], [], [], []
        (self._read_source if self.is_source else self._read_quake)(data)
        self.index_faces()

    def index_faces(self):
        self.grid = Grid()
        for face in self.faces:
            self.grid.add(face, face.corners)

    def _add_model(self, root, hulls, faces):
        keys = next((keys for keys in self.entities if keys.get("model") == f"*{len(self.models)}"), {})
        origin = key_values.numbers(keys.get("origin")) or (0, 0, 0)
        for normal, corners, material in faces:
            self.faces.append(Face(len(self.models), normal, [add(corner, origin) for corner in corners], material))
        self.models.append(Model(root, hulls, origin, key_values.numbers(keys.get("angles"))))

    def _read_source(self, data):
        bsp = Bsp(data)
        self.entities = [dict(pairs) for pairs in bsp.entities]
        self.nodes = [(*normal, *rest) for normal, *rest in bsp.nodes]
        self.leaves = [SOLID if leaf.contents & SOLID else leaf.contents & ~BOOKKEEPING for leaf in bsp.leaves]
        self.brushes = [
            Brush(brush.contents & ~BOOKKEEPING, [(*normal, dist) for normal, dist in brush.planes])
            for brush in bsp.brushes
        ]
        listed = bsp.list(17, "H")
        self.leaf_brushes = [listed[first : first + count] for first, count in bsp.records(10, "24x2H4x")]
        materials = [PATCHED.sub(r"\1", name) for name in bsp.materials]
        for model in bsp.models:
            faces = (bsp.faces[index] for index in model.faces)
            self._add_model(model.root, (), [(f.plane.normal, f.corners, materials[f.texinfo]) for f in faces])

    def _read_quake(self, data):
        lumps = [data[offset : offset + length] for offset, length in struct.iter_unpack("<2i", data[4:124])]

        def records(lump, layout, in_bsp2=None):
            return list(struct.iter_unpack("<" + (in_bsp2 if in_bsp2 and data[:4] == b"BSP2" else layout), lumps[lump]))

        def child(number):
            return number - 65536 if data[:4] != b"BSP2" and number >= 65520 else number

        self.entities = [dict(pairs) for _, pairs in key_values.parse(text_of(lumps[0]))]
        planes, vertices, edges = records(1, "4f4x"), records(3, "3f"), records(12, "2H", "2I")
        self.nodes = [(*planes[plane], front, back) for plane, front, back in records(5, "i2h16x", "3i32x")]
        self.clip_nodes = [(*planes[plane], child(a), child(b)) for plane, a, b in records(9, "i2H", "3i")]
        self.leaves = [SOLID if kind == -2 else (-1 - kind) * 2 for (kind,) in records(10, "i24x", "i40x")]
        self.leaf_brushes = [()] * len(self.leaves)
        offsets = struct.unpack_from(f"<{struct.unpack_from('<i', lumps[2])[0]}i", lumps[2], 4)
        materials = [text_of(lumps[2][offsets[texture] :][:16]).lower() for (texture,) in records(6, "32xi4x")]
        starts = [vertices[edges[abs(edge)][edge < 0]] for (edge,) in records(13, "i")]
        faces = [
            (add((0, 0, 0), planes[plane], -1 if side else 1), starts[first : first + count], materials[texinfo])
            for plane, side, first, count, texinfo in records(7, "2Hi2H8x", "5i8x")
        ]
        for root, *hulls, first, count in records(14, "36x4i4x2i"):
            self._add_model(root, hulls, faces[first : first + count])

    def contents_at(self, model, point):
        root, _, origin, _ = self.models[model]
        x, y, z = point = add(point, origin, -1)
        leaf = leaf_at(self.nodes, root, point)
        contents = self.leaves[leaf]
        for number in self.leaf_brushes[leaf] if contents != SOLID else ():
            if all(a * x + b * y + c * z <= d for a, b, c, d in self.brushes[number].planes):
                contents |= self.brushes[number].contents
        return SOLID if contents & SOLID else contents

    def materials_at(self, model, point, normal, tolerance):
        """Of the faces that pass through a point and face one way, sorted."""
        return sorted(
            face.material
            for face in self.grid.near(point)
            if face.model == model
            and dot(face.normal, normal) > 0.99
            and abs(dot(face.normal, point) - dot(face.normal, face.corners[0])) < tolerance
            and surrounds(face.corners, normal, point)
        )

    def open_area(self, face, height):
        """Of the parts of a face that have no solid at this height over them."""
        root, _, origin, _ = self.models[face.model]
        total, pieces = 0, [(root, [add(add(corner, origin, -1), face.normal, height) for corner in face.corners])]
        while pieces:
            at, piece = pieces.pop()
            if at >= 0:
                node = self.nodes[at]
                pieces += [half for half in zip(node[4:], split(piece, node[:4])) if half[1]]
            elif self.leaves[-1 - at] != SOLID:
                total += sum(map(area, self._outside_brushes(piece, self.leaf_brushes[-1 - at])))
        return total

    def _outside_brushes(self, polygon, numbers):
        parts = [polygon]
        for contents, planes in (self.brushes[number] for number in numbers):
            if contents & SOLID:
                parts = [rest for part in parts for rest in outside(part, planes)]
        return parts

    def brushes_near(self, point, half):
        """The world's brushes that Source tries a box against."""
        found, pending = set(), [self.models[0].root]
        while pending:
            at = pending.pop()
            if at < 0:
                found.update(self.leaf_brushes[-1 - at])
                continue
            node = self.nodes[at]
            height, reach = dot(node, point) - node[3], box_reach(node, half)
            pending += [child for child, gap in zip(node[4:], (-height, height)) if gap <= reach]
        return found


def box_reach(normal, half):
    return abs(normal[0]) * half[0] + abs(normal[1]) * half[1] + abs(normal[2]) * half[2]


def outside(polygon, planes):
    parts, rest = [], polygon
    for plane in planes:
        front, rest = split(rest, plane)
        if not rest:
            return [polygon]
        parts += [front] if front else []
    return parts
