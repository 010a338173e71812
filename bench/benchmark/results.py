"""The figures of one run, as JSON and as Markdown."""

import json
import os
import platform
import re
import shlex
import sys
from pathlib import Path

from .markdown import table
from .parts import commands, scaling, side_by_side, simd, stages, threads, tightness

# Each has measure(bench, level, options), which gives a record, and tables(records). On each level they run in this
# order, so the peer's build follows straight on mapc's.
PARTS = {
    "peers": side_by_side,
    "stages": stages,
    "threads": threads,
    "simd": simd,
    "commands": commands,
    "pvs": tightness,
    "scaling": scaling,
}


def hardware():
    cpus = Path("/proc/cpuinfo").read_text()
    field = lambda name: next(iter(re.findall(rf"^{name}\s*: (.*)", cpus, re.MULTILINE)), "")
    name = field("model name") or platform.machine()
    # A virtual machine's CPU may have only its maker's name.
    model = f" (family {field('cpu family')}, model {field('model')})" if field("cpu family") else ""
    sets = [title for flag, title in (("avx512f", "AVX-512"), ("avx2", "AVX2")) if flag in field("flags").split()]
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return ", ".join([f"{len(os.sched_getaffinity(0))} cores of {name}{model}", *sets[:1], f"{memory:.0f} GB"])


def new_results():
    command = shlex.join(["bench/run", *sys.argv[1:]])
    return {"command": command, "hardware": hardware(), "parts": {}, "failures": []}


def save(results, path):
    """All at once, so that a run that is stopped leaves whole JSON."""
    partial = path.with_name(path.name + ".part")
    partial.write_text(json.dumps(results, indent=1) + "\n")
    partial.replace(path)


def as_markdown(results):
    blocks = [f"```\n{results['command']}\n```", f"Measured on {results['hardware']}."]
    for name, part in PARTS.items():
        blocks += part.tables(results["parts"][name]) if name in results["parts"] else []
    failures = ([failure["name"], failure["part"], failure["why"]] for failure in results["failures"])
    return "\n\n".join(blocks + table("Not measured", ["Map", "Part", "Why"], failures))
