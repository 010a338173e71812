"""Runs one program, and measures what it cost."""

import os
import resource
import signal
import statistics
import subprocess
import tempfile
import time


class Failure(Exception):
    """A program did not do its job, so there is no figure."""

    def __init__(self, message, output=""):
        super().__init__(message)
        self.output = output


def timed(command, log, cap=None):
    """CPU and wall seconds, peak MB, and whether it was stopped at `cap` CPU seconds. It runs in the log's folder."""
    words = list(map(str, command))
    limit = cap and (lambda: resource.setrlimit(resource.RLIMIT_CPU, (cap, cap)))
    # A process starts with its parent's peak memory as its own, so the parent is GNU time, which is tiny.
    with open(log, "w") as output, tempfile.NamedTemporaryFile("r") as peak:
        print(*words, file=output, flush=True)
        start = time.perf_counter()
        process = subprocess.Popen(
            ["time", "--quiet", "--format=%M", "--output", peak.name, *words],
            cwd=log.parent,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            preexec_fn=limit,
        )
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        cpu = usage.ru_utime + usage.ru_stime
        # The kernel holds a process to its limit by counting ticks, which is rougher than the time that it reports.
        capped = bool(cap) and process.returncode == 128 + signal.SIGKILL and cpu > 0.8 * cap
        if process.returncode and not capped:
            message = f"{os.path.basename(words[0])} exited with {process.returncode}; see {log}"
            raise Failure(message, log.read_text(errors="replace"))
        return {"cpu": cpu, "wall": wall, "peak_mb": int(peak.read()) / 1024, "capped": capped}


def median_of(runs):
    """Of runs with the same keys: the median of each measured figure, and the first run's value of anything else."""
    first = runs[0]
    if isinstance(first, dict):
        return {key: median_of([run[key] for run in runs]) for key in first}
    if isinstance(first, bool):
        return any(runs)
    return statistics.median(runs) if isinstance(first, float) else first
