"""Reads the tree and the PVS of a BSP of any family. It shares nothing with mapc, whose output it measures."""

import struct
from collections import namedtuple

# `column` is the leaf's bit in a row of the PVS, and `row` is where its own row starts. Either is negative for none.
Leaf = namedtuple("Leaf", "is_open column row")

SOURCE_SOLID = 1
QUAKE_SOLID, QUAKE_SKY = -2, -6
# Of a leaf's byte in mapc's build notes.
IN_CLUSTER, STARTS_CLUSTER = 1, 2


def bit_count(bits):
    return bin(bits).count("1")


def portal_count(prt):
    """Every compiler gives a portal one line, and puts nothing else in brackets."""
    return sum(b"(" in line for line in prt.read_bytes().splitlines())


def read_bsp(path):
    data = path.read_bytes()
    return SourceBsp(data) if data[:4] == b"VBSP" else QuakeBsp(data)


class Bsp:
    def lump(self, number):
        offset, length = self.spans[number]
        return self.data[offset : offset + length]

    def records(self, number, layout):
        return list(struct.iter_unpack("<" + layout, self.lump(number)))

    def leaf_at(self, point):
        x, y, z = point
        child = self.root
        while child >= 0:
            plane, front, back = self.nodes[child]
            a, b, c, dist = self.planes[plane]
            child = front if a * x + b * y + c * z >= dist else back
        return self.leaves[~child]

    def row_of(self, leaf):
        """An integer with a bit for each column that the leaf may see. Without a row it sees them all."""
        everything = (1 << self.columns) - 1
        if leaf.row < 0 or not self.vis:
            return everything
        row, at = bytearray(), leaf.row
        while 8 * len(row) < self.columns:
            byte = self.vis[at]
            row += bytes([byte]) if byte else bytes(self.vis[at + 1])
            at += 1 if byte else 2
        return int.from_bytes(row, "little") & everything

    def rows_among(self, leaves):
        """Their rows, with only their own columns."""
        mask = sum(1 << column for column in {leaf.column for leaf in leaves})
        return [self.row_of(leaf) & mask for leaf in leaves]


class SourceBsp(Bsp):
    def __init__(self, data):
        entries = list(struct.iter_unpack("<4i", data[8:1032]))
        # Left 4 Dead 2 puts a lump's version first, and no lump can start inside the header.
        first = 1 if entries[0][0] < 1036 else 0
        self.data, self.spans = data, [entry[first : first + 2] for entry in entries]
        self.planes, self.nodes = self.records(1, "4f4x"), self.records(5, "3i20x")
        *self.bounds, self.root = self.records(14, "6f12xi8x")[0]
        self.faces, self.clip_nodes, self.vis = len(self.lump(7)) // 56, None, self.lump(4)
        leaves = self.records(10, "ih26x")
        self.columns = max(cluster for _, cluster in leaves) + 1
        row = lambda cluster: struct.unpack_from("<i", self.vis, 4 + 8 * cluster)[0] if self.vis else -1
        self.leaves = [
            Leaf(not contents & SOURCE_SOLID, cluster, row(cluster)) if cluster >= 0 else Leaf(False, -1, -1)
            for contents, cluster in leaves
        ]

    def cluster_leaves(self):
        """For each cluster that has any, its first leaf."""
        return {leaf.column: leaf for leaf in reversed(self.leaves) if leaf.column >= 0}


class QuakeBsp(Bsp):
    """Versions 29 and 30, and BSP2."""

    def __init__(self, data):
        self.data, self.spans = data, list(struct.iter_unpack("<2i", data[4:124]))
        node, leaf, face_size, clip_node_size = (
            ("3i32x", "2i36x", 28, 12) if data[:4] == b"BSP2" else ("i2h16x", "2i20x", 20, 8)
        )
        self.planes, self.nodes = self.records(1, "4f4x"), self.records(5, node)
        *self.bounds, self.root, self.columns = self.records(14, "6f12xi12xi8x")[0]
        self.faces, self.clip_nodes = len(self.lump(7)) // face_size, len(self.lump(9)) // clip_node_size
        self.vis = self.lump(4)
        self.leaves = [
            Leaf(contents not in (QUAKE_SOLID, QUAKE_SKY), number - 1, row)
            for number, (contents, row) in enumerate(self.records(10, leaf))
        ]

    def named_lump(self, name):
        start = -(-max(map(sum, self.spans)) // 4) * 4
        magic, count = struct.unpack_from("<4si", self.data, start)
        entries = struct.iter_unpack("<24s2i", self.data[start + 8 :][: 32 * count]) if magic == b"BSPX" else ()
        return next(self.data[at : at + length] for tag, at, length in entries if tag.rstrip(b"\0") == name)

    def cluster_leaves(self):
        """The format has no clusters, so this needs mapc's build notes, which docs/formats.md describes."""
        notes = iter(self.named_lump(b"MAPC")[16:])
        firsts, cluster, stack = {}, -1, [self.root]
        while stack:
            if (child := stack.pop()) >= 0:
                stack += reversed(self.nodes[child][1:])
                continue
            note, leaf = next(notes), self.leaves[~child]
            cluster += bool(note & STARTS_CLUSTER)
            if note & IN_CLUSTER and leaf.column >= 0:
                firsts.setdefault(cluster, leaf)
        return firsts
