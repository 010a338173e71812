"""How time and memory grow with the number of rooms."""

import math
import re
from collections import namedtuple

from ..bench import phases_of
from ..dungeons import FAMILY_OF, generated
from ..markdown import number, table, times
from ..timing import Failure

# It stands where the other parts have a level.
Series = namedtuple("Series", "name family")
# `quake` has no limits of its own to meet: it moves on to BSP2.
SERIES = [Series(target, family) for target, family in FAMILY_OF.items() if target != "quake"]
OVER_A_LIMIT = re.compile(r"error: (.*) \[(limit|dungeon-too-large)\]")


def measure(bench, series, options):
    steps = []
    for rooms in sorted(set(options.rooms)):
        try:
            level = generated(bench, f"{series.name}_{rooms}", series.name, rooms, options.dungeon)
            steps.append({"rooms": rooms, "brushes": level.brush_count(), **bench.baseline(level)})
        except Failure as failure:
            if not (limit := OVER_A_LIMIT.search(failure.output)):
                raise
            return {"steps": steps, "stopped": {"rooms": rooms, "limit": limit[1]}}
    return {"steps": steps}


def per_tenfold(smaller, larger, key):
    """The growth from one step to the next, as if that were to ten times the rooms."""
    return (larger[key] / smaller[key]) ** (1 / math.log10(larger["rooms"] / smaller["rooms"]))


def rows_of(record):
    for before, step in zip([None, *record["steps"]], record["steps"]):
        growth = (times(per_tenfold(before, step, key), digits=3) if before else "" for key in ("cpu", "peak_mb"))
        size = f"{step['rooms']:,}", f"{step['brushes']:,}"
        yield [f"`{record['name']}`", *size, *map(number, phases_of(step).values()), round(step["peak_mb"]), *growth]


def tables(records):
    header = ["Target", "Rooms", "Brushes", "CPU s", "Geometry", "Vis", "Light", "Peak MB"]
    rows = (row for record in records for row in rows_of(record))
    stops = ([f"`{r['name']}`", f"{r['stopped']['rooms']:,}", r["stopped"]["limit"]] for r in records if "stopped" in r)
    return [
        *table("Scaling, on one thread", [*header, "For ten times the rooms: time", "memory"], rows),
        *table(None, ["Target", "Rooms", "Stopped by a limit"], stops),
    ]
