"""The command line: builds each map of a corpus as it is and under each motion, and prints how they agree."""

import argparse
import csv
import json
import shlex
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

from . import self_test
from .built import Built
from .collision import Obstacles
from .motions import CASES, motion_of, six_digits
from .source_file import SourceFile
from .trial import CHECKS, Trial

# How far from the origin a brush may be.
LIMITS = {"source": 16384, "quake": 32704, "goldsrc": 32704}


def corpus_rows(table, names):
    with open(table, newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    unknown = set(names) - {row[column] for row in rows for column in ("name", "family")}
    if unknown:
        raise ValueError(f"{table} has no map or family named {', '.join(sorted(unknown))}")
    return [row for row in rows if not names or row["name"] in names or row["family"] in names]


def build(options, row, text, folder):
    """The BSP or None, and the errors. The map is put among links to its neighbours, such as WADs and instances."""
    original = (options.corpus / row["source"]).resolve()
    folder.mkdir(parents=True, exist_ok=True)
    for neighbour in original.parent.iterdir():
        # Nothing that mapc writes may be a link into the corpus.
        is_output = neighbour.name.startswith(original.stem + ".") and neighbour.suffix not in (".wad", ".rad")
        if not is_output and not (folder / neighbour.name).exists():
            (folder / neighbour.name).symlink_to(neighbour)
    source, report = folder / original.name, folder / f"{original.stem}.json"
    source.write_bytes(text)
    command = [options.mapc, "build", source, "--clean", "--stop-after", "portals", "--report", report]
    command += ["--game", options.corpus / row["game"]] if row["game"] else []
    run = subprocess.run(command + shlex.split(row["flags"]), capture_output=True, text=True, errors="replace")
    if run.returncode not in (0, 1, 3):
        return None, [{"code": "crash", "message": f"status {run.returncode}: {run.stderr[-200:]}"}]
    errors = [entry for entry in json.loads(report.read_text())["diagnostics"] if entry["severity"] == "error"]
    return Built(source.with_suffix(".bsp").read_bytes()) if run.returncode == 0 else None, errors


def trials_of(options, row, scratch, totals):
    original = options.corpus / row["source"]
    base, errors = build(options, row, original.read_bytes(), scratch / row["name"] / "base")
    if not base:
        raise ValueError(f"{original} does not build as it is: {errors[0]['message']}")
    source = SourceFile(original)
    box = source.bounds(corner for face in base.faces for corner in face.corners)
    obstacles = Obstacles(source, base)
    for name in options.case or CASES:
        case, random = CASES[name], Random(f"{row['name']} {name} {options.seed}")
        motion = motion_of(case, box, LIMITS[row["family"]], random)
        moved, errors = build(options, row, source.moved(motion, case.rounding), scratch / row["name"] / name)
        label = f"{row['name']} {name}"
        if not moved:
            outcome = "over a limit" if all(error["code"] == "limit" for error in errors) else "failed"
            totals[outcome] += 1
            print(f"{label}: {outcome}: " + "; ".join(f"{e['message']} {e.get('place', '')}" for e in errors[:3]))
            continue
        doubt = 0.5 if case.is_far and case.rounding is six_digits else 0.2
        yield label, Trial(row["family"], base, moved, obstacles, box, motion, doubt, options.samples, random)


def report(label, trial, options, totals, probes):
    results = trial.run(options.only or CHECKS)
    faults = {name: list(filter(None, found)) for name, found in results.items()}
    totals["differ" if any(faults.values()) else "agree"] += 1
    for name, found in results.items():
        probes[name, "all"] += len(found)
        probes[name, "wrong"] += len(faults[name])
    print(f"{label}: " + ", ".join(f"{n} {len(r) - len(faults[n])}/{len(r)}" for n, r in results.items()), flush=True)
    for name, found in faults.items():
        for fault in found[: None if options.verbose else 2]:
            print(f"    {name}: {fault}")


def main():
    parser = argparse.ArgumentParser(description="Checks that maps keep their geometry when moved and turned.")
    parser.add_argument("mapc")
    parser.add_argument("corpus", type=Path, help="the folder that the table's paths start from")
    parser.add_argument("table")
    parser.add_argument("names", nargs="*", help="only these maps or families")
    parser.add_argument("--case", action="append", choices=CASES, help="only this motion; may be repeated")
    parser.add_argument("--only", action="append", choices=CHECKS, help="only this check; may be repeated")
    parser.add_argument("--seed", type=int, default=0, help="picks other angles, shifts and probes")
    parser.add_argument("--samples", type=int, default=1000, help="faces to probe in each check")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the moved maps and their builds here")
    parser.add_argument("--self-test", action="store_true", help="damage each moved build; the checks must notice")
    parser.add_argument("-v", "--verbose", action="store_true", help="list every difference")
    options = parser.parse_intermixed_args()

    totals, probes = Counter(), Counter()
    try:
        for row in corpus_rows(options.table, options.names):
            with tempfile.TemporaryDirectory() as scratch:
                for label, trial in trials_of(options, row, options.keep or Path(scratch), totals):
                    if options.self_test:
                        self_test.run(label, trial, totals)
                    else:
                        report(label, trial, options, totals, probes)
    except (OSError, ValueError) as error:
        parser.exit(2, f"{parser.prog}: {error}\n")
    print(", ".join(f"{count} {outcome}" for outcome, count in sorted(totals.items())))
    if probes:
        print("probes that differ: " + ", ".join(f"{n} {probes[n, 'wrong']}/{probes[n, 'all']}" for n in CHECKS))
    return 1 if totals["failed"] or totals["differ"] or totals["missed"] else 0
