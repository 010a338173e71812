"""Where a whole build on one thread spends its time."""

from ..markdown import number, table


def measure(bench, level, _):
    return {"brushes": level.brush_count(), **bench.baseline(level)}


def tables(records):
    stages = list(dict.fromkeys(stage for record in records for stage in record["stages"]))
    rows = (
        [
            record["name"],
            f"{record['brushes']:,}",
            *(number(record["stages"].get(stage, {}).get("cpu"), 2) for stage in stages),
            number(record["cpu"]),
            f"{record['peak_mb']:.0f}",
        ]
        for record in records
    )
    return table("CPU seconds by stage, on one thread", ["Map", "Brushes", *stages, "Whole build", "Peak MB"], rows)
