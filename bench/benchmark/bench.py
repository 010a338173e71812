"""The programs under test, the folder that they write in, and how often each is run."""

import json
import shutil
import subprocess

from .timing import Failure, median_of, timed


class Bench:
    def __init__(self, build, work, runs):
        self.build_folder, self.work, self.runs = build.resolve(), work.resolve(), runs
        self.mapc = self.build_folder / "mapc"
        self.baselines = {}

    def empty_folder(self, *names):
        folder = self.work.joinpath(*names)
        if folder.exists():
            shutil.rmtree(folder)
        folder.mkdir(parents=True)
        return folder

    def repeated(self, run):
        return median_of([run() for _ in range(self.runs)])

    def bsp_of(self, level, variant):
        """Source's cubemaps are named after the BSP, so variants differ in their folder."""
        return self.work / level.name / variant / level.source.with_suffix(".bsp").name

    def build_once(self, level, variant, *flags, threads=1):
        """The cost of one `mapc build`, with that of each stage. `threads=None` uses every core."""
        bsp = self.bsp_of(level, variant)
        bsp.parent.mkdir(parents=True, exist_ok=True)
        report = bsp.with_name("report.json")
        command = [self.mapc, "build", level.source, *level.flags, *flags, "-o", bsp, "--report", report]
        command += ["--game", level.game] if level.game else []
        command += ["--threads", threads] if threads else []
        cost = timed([*command, "--priority", "normal"], bsp.with_name("build.txt"))
        facts = json.loads(report.read_text())
        stages = {name: {"cpu": s["cpu_seconds"], "wall": s["wall_seconds"]} for name, s in facts["stages"].items()}
        return {**cost, "stages": stages, "reused": facts["reused"]}

    def build(self, level, variant, *flags, threads=1):
        return self.repeated(lambda: self.build_once(level, variant, "--clean", *flags, threads=threads))

    def baseline(self, level):
        """The variant `normal`, which several parts compare with."""
        if level not in self.baselines:
            self.baselines[level] = self.build(level, "normal")
        return self.baselines[level]

    def light_errors(self, reference, *others):
        run = subprocess.run([self.build_folder / "bench/light_error", reference, *others], capture_output=True)
        if run.returncode:
            raise Failure("light_error: " + run.stderr.decode(errors="replace").strip())
        return list(map(json.loads, run.stdout.splitlines()))


def phases_of(build):
    """CPU seconds as the classic tools divide them. Geometry has all that is not vis or light, start-up included."""
    vis, light = (build["stages"][stage]["cpu"] for stage in ("pvs", "radiosity"))
    return {"whole": build["cpu"], "geometry": build["cpu"] - vis - light, "vis": vis, "light": light}
