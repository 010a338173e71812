"""Damages a moved build in one way after another, to show that each check can fail."""

from copy import copy

from .built import SOLID, Brush


def lose_faces(built):
    built.faces = [face for number, face in enumerate(built.faces) if number % 20]


def double_faces(built):
    built.faces = built.faces + built.faces[::20]


def repaint_faces(built):
    built.faces = [face if number % 20 else face._replace(material="") for number, face in enumerate(built.faces)]


def fill_leaves(built):
    built.leaves = [contents if number % 5 else SOLID for number, contents in enumerate(built.leaves)]


def shifted(planes, distance):
    return [(a, b, c, d + distance, *rest) for a, b, c, d, *rest in planes]


def shift_nodes(built):
    built.nodes = shifted(built.nodes, 1)


def grow_collision(built, distance=1):
    built.clip_nodes = shifted(built.clip_nodes, distance)
    built.brushes = [Brush(contents, shifted(planes, distance)) for contents, planes in built.brushes]


def shrink_collision(built):
    grow_collision(built, -1)


DAMAGES = {
    lose_faces: ("faces", "areas"),
    double_faces: ("faces", "areas"),
    repaint_faces: ("faces", "areas"),
    fill_leaves: ("contents", "lines"),
    shift_nodes: ("contents", "lines"),
    grow_collision: ("boxes",),
    shrink_collision: ("boxes",),
}


def run(label, trial, totals):
    for damage, checks in DAMAGES.items():
        damaged = copy(trial.moved)
        damage(damaged)
        damaged.index_faces()
        for check, results in trial._replace(moved=damaged).run(checks).items():
            found = sum(map(bool, results))
            totals["noticed" if found else "missed"] += 1
            print(f"{label}: {damage.__name__}: {check} finds {found}")
