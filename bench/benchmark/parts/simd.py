"""What a build costs on a CPU that has no more than AVX2."""

from ..bench import phases_of
from ..markdown import by_family, fixed, geometric_mean, ratio, table


def measure(bench, level, _):
    return {"best": bench.baseline(level), "avx2": bench.build(level, "avx2", "--simd", "avx2")}


def rows_of(records):
    for title, group in by_family(records):
        pairs = [zip(phases_of(record["avx2"]).values(), phases_of(record["best"]).values()) for record in group]
        ratios = [[ratio(*pair) for pair in row] for row in pairs]
        yield from ([record["name"], *map(fixed, row)] for record, row in zip(group, ratios))
        yield [f"**{title}**, geometric mean", *(fixed(geometric_mean(column)) for column in zip(*ratios))]


def tables(records):
    header = ["Map", "Whole build", "Geometry", "Vis", "Light"]
    return table("CPU time with `--simd avx2`, over that with this CPU's best", header, rows_of(records))
