"""The command line, and the order of the work."""

import argparse
import json
import shutil
import sys
import tempfile
from pathlib import Path

from .bench import Bench
from .dungeons import standard_levels
from .levels import read_corpus
from .parts.scaling import SERIES
from .peers import PeerFailure, Peers
from .results import PARTS, as_markdown, new_results, save
from .timing import Failure

WITH_PEERS = ("peers", "pvs")


def at_least(least):
    def count(text):
        if int(text) < least:
            raise argparse.ArgumentTypeError(f"must be at least {least}")
        return int(text)

    return count


def parsed_options():
    parser = argparse.ArgumentParser(prog="bench/run", description=sys.modules["__main__"].__doc__)
    add = parser.add_argument
    add("build", nargs="?", type=Path, help="the build folder")
    add("--corpus", nargs=2, type=Path, metavar=("FOLDER", "TABLE"), help="default: generated levels")
    add("--maps", nargs="+", metavar="WORD", help="those of this family, or with this in their name")
    add("--skip", nargs="+", default=[], metavar="WORD", help="but not those")
    add("--parts", nargs="+", choices=PARTS, metavar="PART", help=", ".join(PARTS))
    add("--peers", type=Path, metavar="FOLDER", help="that of the classic tools' programs")
    add("--cap", type=at_least(1), default=60, metavar="SECONDS", help="of CPU time for each of those (default: 60)")
    add("--runs", type=at_least(1), default=1, metavar="N", help="of each mapc command, for the median (default: 1)")
    add("--threads", type=at_least(2), default=2, metavar="N", help="to compare with one (default: 2)")
    add("--rooms", nargs="+", type=at_least(1), default=[10, 100], metavar="N", help="for scaling (default: 10 100)")
    add("--dungeon", default="", metavar="OPTIONS", help="for scaling, as in --dungeon='--detail --floors 4'")
    add("--work", type=Path, metavar="FOLDER", help="for the output (default: a new temporary one)")
    add("--show", type=Path, metavar="JSON", help="only prints the tables of an earlier run")
    options = parser.parse_args()
    if options.show:
        return options

    if not options.build or not (options.build / "mapc").is_file():
        parser.error("needs a build folder that has mapc in it")
    if not shutil.which("time"):
        parser.error("needs GNU time")
    if not options.parts:
        left_out = [*(() if options.peers else WITH_PEERS), *(["scaling"] if options.corpus else [])]
        options.parts = [part for part in PARTS if part not in left_out]
    if not options.peers and set(WITH_PEERS) & set(options.parts):
        parser.error(f"the parts {' and '.join(WITH_PEERS)} need --peers")
    if "peers" in options.parts and not (options.build / "bench/light_error").is_file():
        parser.error("the build folder lacks bench/light_error")
    options.peers = options.peers and Peers(options.peers, options.cap)
    return options


def jobs_for(bench, options):
    """Each part with what it measures. A map's parts run together, as a machine's speed drifts."""
    parts = [part for part in PARTS if part in options.parts and part != "scaling"]
    levels = [] if not parts else read_corpus(*options.corpus) if options.corpus else standard_levels(bench)
    jobs = [(part, level) for level in levels for part in parts]
    jobs += [("scaling", series) for series in SERIES if "scaling" in options.parts]
    named = lambda subject, words: any(word == subject.family or word in subject.name for word in words)
    return [job for job in jobs if named(job[1], options.maps or [""]) and not named(job[1], options.skip)]


def run(options):
    bench = Bench(options.build, options.work or Path(tempfile.mkdtemp(prefix="mapc-bench-")), options.runs)
    bench.work.mkdir(parents=True, exist_ok=True)
    if not (jobs := jobs_for(bench, options)):
        raise ValueError("no map matches")
    results, path, status = new_results(), bench.work / "results.json", 0
    print("writing", path, file=sys.stderr)
    for number, (part, subject) in enumerate(jobs, 1):
        print(f"[{number}/{len(jobs)}] {subject.name}: {part}", file=sys.stderr)
        identity = {"name": subject.name, "family": subject.family}
        try:
            record = PARTS[part].measure(bench, subject, options)
            results["parts"].setdefault(part, []).append({**identity, **record})
        except (Failure, OSError) as failure:
            print(failure, file=sys.stderr)
            results["failures"].append({**identity, "part": part, "why": str(failure)})
            status |= not isinstance(failure, PeerFailure)
        save(results, path)
    print(as_markdown(results))
    return status


def main():
    options = parsed_options()
    try:
        return print(as_markdown(json.loads(options.show.read_text()))) if options.show else run(options)
    except (Failure, OSError, ValueError) as error:
        return f"bench/run: {error}"
