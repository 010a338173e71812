"""A whole build by mapc, then one by the family's classic tools: the time of each phase, and what each made."""

import random

from ..bench import phases_of
from ..bsp import portal_count, read_bsp
from ..markdown import by_family, fixed, geometric_mean, number, percent, ratio, table, times
from ..peers import PEERS, in_turn

# The peer's CPU seconds under which a phase is too short for its ratio to count in a mean.
WORTH_TIMING = {"whole": 5, "geometry": 0.2, "vis": 5, "light": 5}
PHASE_TITLES = ("Whole build", "Geometry", "Vis", "Light")
SIZES = {"faces": "Faces", "clip_nodes": "Clip nodes", "portals": "Portals", "pvs_bytes": "PVS bytes", "pairs": "Pairs"}
POINTS = 600


def open_points(bsps):
    """Random points that are open in each of the maps."""
    chance, bounds, points = random.Random(1), bsps[0].bounds, []
    for _ in range(500 * POINTS):
        point = [chance.uniform(low, high) for low, high in zip(bounds[:3], bounds[3:])]
        if all(bsp.leaf_at(point).is_open for bsp in bsps):
            points.append(point)
            if len(points) == POINTS:
                break
    return points


def visible_pairs(bsp, points):
    """Unlike pairs of clusters, pairs of points mean the same in any tree."""
    leaves = list(map(bsp.leaf_at, points))
    return sum(row >> leaf.column & 1 for row in bsp.rows_among(leaves) for leaf in leaves)


def sizes_of(paths):
    bsps = list(map(read_bsp, paths))
    points = open_points(bsps)
    return [
        {
            "faces": bsp.faces,
            "clip_nodes": bsp.clip_nodes,
            "portals": portal_count(path.with_suffix(".prt")),
            "pvs_bytes": len(bsp.vis),
            "pairs": visible_pairs(bsp, points),
        }
        for path, bsp in zip(paths, bsps)
    ]


def measure(bench, level, options):
    record = {"mapc": bench.baseline(level)}
    record["peer"] = costs = options.peers.build(level, level.copied_to(bench.empty_folder(level.name, "peer")))
    if not costs["geometry"]["capped"]:
        ours, theirs = (bench.bsp_of(level, variant) for variant in ("normal", "peer"))
        record["mapc_sizes"], record["peer_sizes"] = sizes_of([ours, theirs])
        if costs["vis"]["capped"]:
            record["peer_sizes"].update(pvs_bytes=None, pairs=None)
        if not costs["light"]["capped"]:
            record["light"] = bench.light_errors(theirs, ours)[0]
    costs["whole"] = in_turn(costs.values())
    return record


def speed_up(record, phase):
    """The ratio, and whether the peer was stopped."""
    cost = record["peer"].get(phase)
    return (cost["cpu"] / max(phases_of(record["mapc"])[phase], 1e-3), cost["capped"]) if cost else (None, False)


def counts(record, phase):
    cost = record["peer"].get(phase)
    return bool(cost) and (cost["capped"] or cost["cpu"] >= WORTH_TIMING[phase])


def summary_rows(records):
    for title, group in by_family(records):
        means, worsts = [], []
        for phase in WORTH_TIMING:
            counted = [speed_up(record, phase) for record in group if counts(record, phase)]
            mean = times(geometric_mean(value for value, _ in counted), any(capped for _, capped in counted))
            means.append(mean and f"{mean} ({len(counted)})")
            every = [(speed_up(record, phase), record["name"]) for record in group if phase in record["peer"]]
            worsts.append(f"{times(*min(every)[0])} ({min(every)[1]})" if every else "")
        yield [f"{title}, against {PEERS[group[0]['family']].title}: geometric mean (maps)", *means]
        yield [f"{title}: worst of all {len(group)} maps", *worsts]


def time_row(record):
    cells = [record["name"]]
    for phase, ours in phases_of(record["mapc"]).items():
        cost, factor = record["peer"].get(phase), times(*speed_up(record, phase))
        factor = factor if counts(record, phase) else f"({factor})"
        cells.append(f"{number(cost['cpu'])} / {number(ours)} = {factor}" if cost else "")
    return [*cells, f"{record['peer']['whole']['peak_mb']:.0f} / {record['mapc']['peak_mb']:.0f}"]


def quality_rows(records):
    for title, group in by_family([record for record in records if "peer_sizes" in record]):
        ratios = [[ratio(r["mapc_sizes"][size], r["peer_sizes"][size]) for size in SIZES] for r in group]
        for record, row in zip(group, ratios):
            light = record.get("light", {})
            yield [record["name"], *map(fixed, row), fixed(light.get("ratio")), percent(light.get("error"))]
        yield [f"**{title}**, geometric mean", *(fixed(geometric_mean(column)) for column in zip(*ratios)), "", ""]


def tables(records):
    rows = (time_row(record) for _, group in by_family(records) for record in group)
    quality = ["Map", *SIZES.values(), "Total light", "Difference in light"]
    return [
        *table("Speed-up in CPU time, on one thread", ["", *PHASE_TITLES], summary_rows(records)),
        *table("CPU seconds, the peer's over mapc's", ["Map", *PHASE_TITLES, "Peak MB"], rows),
        *table("Output, mapc's over the peer's", quality, quality_rows(records)),
    ]
