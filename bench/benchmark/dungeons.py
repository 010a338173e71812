"""Levels from `mapc dungeon`."""

from .levels import Level
from .timing import timed

FAMILY_OF = {"hl2": "source", "goldsrc": "goldsrc", "quake": "quake", "quake-stock": "quake", "quake-bsp2": "quake"}
# The peer's light is run with one bounce.
BUILD_FLAGS = {"source": ("--ldr",), "goldsrc": (), "quake": ("--bounces", "1")}

# Each name's target, rooms and options. Between them they load every stage.
STANDARD = {
    "source_rooms": ("hl2", 30, "--floors 2 --detail"),
    "source_open": ("hl2", 20, "--courtyards --terrain --rotate 17"),
    "goldsrc_rooms": ("goldsrc", 20, "--floors 2 --detail"),
    "goldsrc_open": ("goldsrc", 12, "--courtyards --rotate 17"),
    "quake_rooms": ("quake", 30, "--floors 2 --detail"),
    "quake_open": ("quake", 20, "--courtyards --rotate 17"),
}


def generated(bench, name, target, rooms, options):
    family = FAMILY_OF[target]
    folder = bench.empty_folder(name, "source")
    source = folder / ("level.vmf" if family == "source" else "level.map")
    command = [bench.mapc, "dungeon", "--seed", 1, "--rooms", rooms, "--target", target, *options.split()]
    timed([*command, "-o", source], folder / "dungeon.txt")
    game = folder / "dungeon-content" if family == "source" else None
    return Level(name, family, source, ("--target", target, *BUILD_FLAGS[family]), game)


def standard_levels(bench):
    return [generated(bench, name, *recipe) for name, recipe in STANDARD.items()]
