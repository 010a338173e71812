"""The ways in which a map is moved, and its numbers are then rounded."""

import struct
from collections import namedtuple
from itertools import product
from math import atan2, degrees, hypot

from comparison.geometry import add, bounds, centre, cross, dot, rotation, sub


def six_digits(number):
    """As Hammer saves."""
    return f"{number + 0.0:g}"


def single(number):
    """As an editor that works in floats, and saves all of each."""
    return f"{struct.unpack('f', struct.pack('f', number))[0] + 0.0:.9g}"


def double(number):
    """As TrenchBroom saves."""
    return repr(number + 0.0)


def axes_of(angles):
    """Forward, left and up."""
    both = rotation(angles)
    return both[:3], cross(both[3:], both[:3]), both[3:]


class Motion:
    """A turn about the origin, and then a shift."""

    def __init__(self, axes, shift=(0, 0, 0)):
        self.axes, self.rows, self.shift = axes, tuple(zip(*axes)), shift

    def turn(self, vector):
        (a, b, c), (d, e, f), (g, h, i) = self.rows
        x, y, z = vector
        return (a * x + b * y + c * z, d * x + e * y + f * z, g * x + h * y + i * z)

    def move(self, point):
        return add(self.turn(point), self.shift)

    def turn_angles(self, angles):
        forward, left, up = map(self.turn, axes_of(angles))
        pitch = atan2(-forward[2], hypot(*forward[:2]))
        return degrees(pitch), degrees(atan2(forward[1], forward[0])), degrees(atan2(left[2], up[2]))

    def inverse(self):
        return Motion(self.rows, tuple(-dot(axis, self.shift) for axis in self.axes))


Case = namedtuple("Case", "angles is_far rounding")

# The angles are the most that pitch, yaw and roll may be.
CASES = {
    "shift": Case((0, 0, 0), False, six_digits),
    "yaw": Case((0, 180, 0), False, six_digits),
    "askew": Case((0.2, 0.2, 0.2), False, six_digits),
    "tumble": Case((90, 180, 180), False, six_digits),
    "exact": Case((90, 180, 180), False, double),
    "far": Case((0, 0, 0), True, six_digits),
    "far-tumble": Case((90, 180, 180), True, single),
}


def motion_of(case, box, limit, random):
    """Leaves a map in `box` near the origin, or within a few units of a corner of the world; always off the grid."""
    turn = Motion(axes_of([random.uniform(-most, most) for most in case.angles]))
    low, high = bounds([turn.turn(corner) for corner in product(*zip(*box))])
    shift = sub((0, 0, 0), centre((low, high)))
    if case.is_far:
        shift = [random.choice((limit - 3 - top, 2 - limit - bottom)) for bottom, top in zip(low, high)]
    return Motion(turn.axes, tuple(round(along) + random.random() for along in shift))
