"""What more threads gain, and the share of the work that they cannot."""

from ..markdown import number, percent, table, times


def measure(bench, level, options):
    several = bench.build(level, "threads", threads=options.threads)
    return {"threads": options.threads, "one": bench.baseline(level), "several": several}


def serial_seconds(one, several, threads):
    """Amdahl's law, solved for the serial part, as Karp and Flatt do."""
    return (threads * several["wall"] - one["wall"]) / (threads - 1)


def row_of(record):
    one, several, threads = record["one"], record["several"], record["threads"]
    by_stage = {name: serial_seconds(cost, several["stages"][name], threads) for name, cost in one["stages"].items()}
    worst = max(by_stage, key=by_stage.get)
    return [
        record["name"],
        number(one["wall"]),
        number(several["wall"]),
        times(one["wall"] / several["wall"], digits=3),
        percent(serial_seconds(one, several, threads) / one["wall"]),
        f"{worst}, {percent(by_stage[worst] / one['wall'])}",
        f"{several['peak_mb']:.0f}",
    ]


def tables(records):
    several = f"{records[0]['threads']} threads"
    header = ["Map", "Wall s: 1 thread", several, "Speed-up", "Serial share", "Most of it in", f"Peak MB, {several}"]
    return table("Threads", header, map(row_of, records))
