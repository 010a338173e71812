"""Cuts convex polygons and solids. A plane is (x, y, z, distance)."""

from math import hypot

from comparison.geometry import add, blend, cross, dot, edges, sub

ON_PLANE = 1e-4
HUGE = 1 << 18


def unit(vector):
    length = hypot(*vector)
    return (vector[0] / length, vector[1] / length, vector[2] / length)


def tangents(normal):
    first = unit(cross(normal, (0, 0, 1) if abs(normal[2]) < 0.7 else (1, 0, 0)))
    return first, cross(normal, first)


def plane_through(points):
    """They are clockwise from the front, as in a map. None where they lie on a line."""
    normal = cross(sub(points[0], points[1]), sub(points[2], points[1]))
    return (*unit(normal), dot(unit(normal), points[1])) if hypot(*normal) > 1e-9 else None


def split(polygon, plane):
    """The parts in front and behind. One that lies on the plane is behind."""
    a, b, c, d = plane
    heights = [a * x + b * y + c * z - d for x, y, z in polygon]
    if not polygon or max(heights) <= ON_PLANE:
        return [], polygon
    if min(heights) >= -ON_PLANE:
        return polygon, []
    front, back, previous, before = [], [], polygon[-1], heights[-1]
    for point, height in zip(polygon, heights):
        if height * before < 0 and min(abs(height), abs(before)) > ON_PLANE:
            front.append(blend(previous, point, before / (before - height)))
            back.append(front[-1])
        if height >= -ON_PLANE:
            front.append(point)
        if height <= ON_PLANE:
            back.append(point)
        previous, before = point, height
    return front, back


def facets_of(planes):
    """Per plane, its side of the solid behind them all, clockwise from outside. Empty where it has none."""
    facets = []
    for plane in planes:
        u, v = tangents(plane[:3])
        middle = add((0, 0, 0), plane, plane[3])
        facet = [add(add(middle, u, s * HUGE), v, t * HUGE) for s, t in ((1, 1), (1, -1), (-1, -1), (-1, 1))]
        for other in planes:
            if other is not plane:
                facet = split(facet, other)[1]
        facets.append(facet)
    return facets


def surrounds(polygon, normal, point):
    """By counting crossings, since the vertices of T-junctions dent an outline."""
    axis = max(range(3), key=lambda i: abs(normal[i]))
    u, v, is_inside = axis - 1, axis - 2, False
    for a, b in edges(polygon):
        if (a[v] > point[v]) != (b[v] > point[v]):
            is_inside ^= a[u] + (b[u] - a[u]) * (point[v] - a[v]) / (b[v] - a[v]) > point[u]
    return is_inside
