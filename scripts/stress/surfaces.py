"""Holds the faces and the contents of a moved map against those of the map as it was."""

from collections import defaultdict
from itertools import product
from math import cos, dist, sin

from comparison.geometry import add, area, blend, centre, cross, edges, show, sub

from .built import SOLID, first_hit
from .polygons import tangents, unit

AROUND = [step for step in product((-1, 0, 1), repeat=3) if any(step)]
# Not a round height, at which the map is likely to have a plane.
LIFT = 0.13


def perimeter(face):
    return sum(dist(a, b) for a, b in edges(face.corners))


def probes(face, random, doubt):
    """Its middle, and points just past two of its edges, where a lost neighbour would have been."""
    yield centre(face.corners)
    for a, b in random.sample(list(edges(face.corners)), 2):
        if dist(a, b) > doubt:
            yield add(blend(a, b, random.uniform(0.2, 0.8)), unit(cross(face.normal, sub(b, a))), 3 * doubt)


def faces(trial):
    """Wherever one build shows a surface, the other shows the same, and as many times."""
    doubt = trial.doubt

    def differs(model, point, normal):
        there, facing = trial.motion.move(point), trial.motion.turn(normal)
        # Another face may be just at the edge of any one tolerance, or be buried a hair below.
        for tolerance in (doubt, doubt / 4, 2 * doubt):
            before = trial.base.materials_at(model, point, normal, tolerance)
            after = trial.moved.materials_at(model, there, facing, tolerance)
            if before == after and (before or tolerance >= doubt):
                return None
        is_buried = any(trial.base.contents_at(model, add(point, normal, doubt * i)) == SOLID for i in (0.5, 1, 2))
        return None if is_buried else f"{before} became {after} at {show(there)}, facing {show(facing)}"

    for face, to_base in trial.some_faces():
        normal = to_base.turn(face.normal)
        for point in map(to_base.move, probes(face, trial.random, doubt)):
            fault = differs(face.model, point, normal)
            if fault:
                # Askew, so as to leave any edge that the point is on.
                u, v = tangents(normal)
                steps = (add(add(point, u, doubt * cos(turn)), v, doubt * sin(turn)) for turn in (0.5, 2, 3.5, 5))
                fault = all(differs(face.model, step, normal) for step in steps) and fault
            yield fault


def areas(trial):
    """Each material covers as much as before, but for a strip along the edges and for what is buried."""
    groups = defaultdict(lambda: ([], []))
    for side, built in enumerate((trial.base, trial.moved)):
        for face in built.faces:
            if face.model in trial.models:
                groups[face.material][side].append(face)
    for material, (old, new) in groups.items():
        slack = 1 + trial.doubt / 20 * sum(map(perimeter, old + new))
        before, after = (sum(area(face.corners) for face in each) for each in (old, new))
        if abs(before - after) > slack:
            shown = [trial.base.open_area(f, LIFT) for f in old] + [trial.moved.open_area(f, LIFT) for f in new]
            before, after = sum(shown[: len(old)]), sum(shown[len(old) :])
            # When lifted, the rim of a buried face may come out of what buries it.
            slack += LIFT * sum(perimeter(f) for f, part in zip(old + new, shown) if part < area(f.corners) / 2)
        yield abs(before - after) > slack and f"{material} covered {before:.0f} and now covers {after:.0f}"


def contents(trial):
    """At points before and behind the faces, and anywhere in the map's box."""
    points = [(0, tuple(map(trial.random.uniform, *trial.box))) for _ in range(trial.samples)]
    for face, to_base in trial.some_faces():
        for height in (2 * trial.doubt, -2 * trial.doubt, trial.random.uniform(-64, 64)):
            points.append((face.model, to_base.move(add(centre(face.corners), face.normal, height))))
    for model, point in points:
        before, after = trial.base.contents_at(model, point), trial.moved.contents_at(model, trial.motion.move(point))
        near = (add(point, step, trial.doubt) for step in AROUND)
        is_wrong = before != after and all(trial.base.contents_at(model, step) != after for step in near)
        yield is_wrong and f"{before:#x} became {after:#x} at {show(trial.motion.move(point))} in model {model}"


def lines(trial):
    """A line ends at the same wall. Unlike a point, it finds a leaf or a crack of any thinness."""

    def length(built, start, end):
        return dist(start, first_hit(built.nodes, 0, start, end, lambda leaf: built.leaves[leaf] == SOLID) or end)

    for face, to_base in trial.some_faces():
        start = to_base.move(add(centre(face.corners), face.normal, 2.3))
        if face.model != 0 or trial.base.contents_at(0, start) == SOLID:
            continue
        way = trial.direction()
        end = add(start, way, 1024)
        after = length(trial.moved, trial.motion.move(start), trial.motion.move(end))
        before = [length(trial.base, start, end)]
        if abs(after - before[0]) > trial.doubt:
            before += [length(trial.base, add(start, s, trial.doubt), add(end, s, trial.doubt)) for s in AROUND]
        is_wrong = not min(before) - trial.doubt <= after <= max(before) + trial.doubt
        place = trial.motion.move(add(start, way, min(after, before[0])))
        yield is_wrong and f"a line of {before[0]:.1f} units is now {after:.1f}; they part at {show(place)}"
