"""One moved build beside the build of the map as it was, and the checks that it must pass."""

from collections import namedtuple

from . import collision, surfaces
from .motions import Motion, axes_of
from .polygons import unit

CHECKS = {
    check.__name__: check
    for check in (surfaces.faces, surfaces.areas, surfaces.contents, surfaces.lines, collision.boxes)
}


class Trial(namedtuple("Trial", "family base moved obstacles box motion doubt samples random")):
    """Within `doubt` of a surface, rounding decides."""

    @property
    def models(self):
        """Those of a turned instance are left out: the game turns them, by their angles."""
        return {i for i, (old, new) in enumerate(zip(self.base.models, self.moved.models)) if old.angles == new.angles}

    def some_faces(self):
        """Of both builds, each with the motion that takes it to the first."""
        models = self.models
        for built, to_base in (self.base, Motion(axes_of((0, 0, 0)))), (self.moved, self.motion.inverse()):
            for face in self.random.sample(built.faces, min(self.samples // 2, len(built.faces))):
                if face.model in models:
                    yield face, to_base

    def direction(self):
        return unit([self.random.gauss(0, 1) for _ in range(3)])

    def run(self, names=CHECKS):
        """Per check, what each probe found wrong, or something false."""
        return {name: list(CHECKS[name](self)) for name in names}
