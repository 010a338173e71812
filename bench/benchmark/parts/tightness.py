"""mapc's PVS against that of the classic full vis, which is given mapc's own BSP and portals."""

import shutil

from ..bsp import bit_count, portal_count, read_bsp
from ..markdown import fixed, geometric_mean, number, percent, table
from ..timing import Failure

QUALITIES = ("normal", "final")


def portal_file_for(family, text, bsp):
    """The Quake and GoldSrc tools must be told which leaves make each cluster."""
    if family == "source":
        return text
    _, clusters, portals, windings = text.split("\n", 3)
    # A cluster takes the leaves from its own first to the next one's. Any of them that are in none are not compared.
    firsts = bsp.cluster_leaves()
    starts = [bsp.columns] * (int(clusters) + 1)
    for cluster in reversed(range(1, int(clusters))):
        starts[cluster] = firsts[cluster].column if cluster in firsts else starts[cluster + 1]
    starts[0] = 0
    leaves = [range(*ends) for ends in zip(starts, starts[1:])]
    if family == "goldsrc":
        return f"{clusters} {portals}\n" + "".join(f"{len(own)}\n" for own in leaves) + windings
    # With as many clusters as leaves, ericw-tools would not read the lists.
    leaves += [()] * (len(leaves) == bsp.columns)
    lists = "".join(" ".join(map(str, [*own, -1])) + "\n" for own in leaves)
    return f"PRT2\n{bsp.columns}\n{len(leaves)}\n{portals}\n{windings}{lists}"


def cluster_rows(bsp, clusters):
    """`clusters` are leaves of a BSP with the same tree."""
    by_column = {leaf.column: leaf for leaf in bsp.leaves}
    return bsp.rows_among([by_column[leaf.column] for leaf in clusters])


def measure(bench, level, options):
    paths = {quality: bench.bsp_of(level, "pvs_" + quality) for quality in QUALITIES}
    builds = {q: bench.build_once(level, "pvs_" + q, "--clean", "--stop-after", "pvs", "--quality", q) for q in paths}
    prt, *other_prts = (path.with_suffix(".prt") for path in paths.values())
    if any(other.read_bytes() != prt.read_bytes() for other in other_prts):
        raise Failure("the qualities have different portals")

    first = paths[QUALITIES[0]]
    bsp, classic = read_bsp(first), bench.empty_folder(level.name, "pvs_peer") / first.name
    shutil.copyfile(first, classic)
    classic.with_suffix(".prt").write_text(portal_file_for(level.family, prt.read_text(), bsp))
    clusters = list(bsp.cluster_leaves().values())
    record = {"clusters": len(clusters), "portals": portal_count(prt), "peer": options.peers.vis(level, classic)}
    if record["peer"]["capped"]:
        return record
    theirs = cluster_rows(read_bsp(classic), clusters)
    record["peer"]["pairs"] = sum(map(bit_count, theirs))
    for quality, path in paths.items():
        ours = cluster_rows(read_bsp(path), clusters)
        record[quality] = {
            "cpu": builds[quality]["stages"]["pvs"]["cpu"],
            "pairs": sum(map(bit_count, ours)),
            "hidden": sum(bit_count(their & ~our) for our, their in zip(ours, theirs)),
        }
    return record


def share(record, quality, key):
    return record[quality][key] / record["peer"]["pairs"] if quality in record else None


def row_of(record):
    return [
        record["name"],
        f"{record['clusters']:,}",
        f"{record['portals']:,}",
        *(fixed(share(record, quality, "pairs"), 4) for quality in QUALITIES),
        percent(share(record, "final", "hidden"), 2),
        ("≥ " if record["peer"]["capped"] else "") + number(record["peer"]["cpu"]),
        *(number(record.get(quality, {}).get("cpu")) for quality in QUALITIES),
    ]


def tables(records):
    header = ["Map", "Clusters", "Portals", "Pairs: normal", "final", "Only the peer's", "CPU s: peer", *QUALITIES]
    columns = [[share(record, quality, "pairs") for record in records if quality in record] for quality in QUALITIES]
    totals = [
        [title, "", "", *(fixed(join(column), 4) for column in columns), "", "", "", ""]
        for title, join in (("**Geometric mean**", geometric_mean), ("**Loosest**", max))
        if columns[0]
    ]
    return table("Visible pairs of clusters, over the classic full vis's", header, [*map(row_of, records), *totals])
