"""What a mapper waits for: each quality, each kind of rebuild, and the commands that take a BSP."""

import dataclasses
import re

from ..markdown import number, table
from ..timing import timed

QUALITIES = ("fast", "normal", "final")
PARTIAL = ("--only-ents", "--only-props", "--only-vis", "--only-light")
# The class of the entity that each edit adds.
EDITS = {"Entity edit": "info_target", "Light edit": "light"}


def tools_for(level):
    """By title: a command, and the words that follow its BSP. It runs in a folder of its own."""
    tools = {"check": ["check"], "info": ["info"], "render": ["render", "-o", "shot.png"]}
    game = ["--game", level.game] if level.game else []
    tools["view"] = ["view", *game, "--no-open", "-o", "page.html"]
    tools["export"] = ["export", *game, "-o", "scene.glb"]
    if level.family == "source" and level.game:
        tools["pack"] = ["pack", *game, "-o", "packed.bsp"]
    return tools


def open_place(text):
    """The origin of a light, or else of a player's start."""
    keys = re.split("[{}]", text)
    for kind in ("light", "light_.*", "info_player_.*"):
        for entity in keys:
            if re.search(rf'"classname"\s+"{kind}"', entity) and (origin := re.search(r'"origin"\s+"(.*)"', entity)):
                return origin[1]
    return None


def edit_costs(bench, level):
    text = level.text()
    if not (place := open_place(text)):
        return {}
    copy = dataclasses.replace(level, source=level.copied_to(bench.empty_folder(level.name, "edited")))
    bench.build_once(copy, "edited", threads=None)

    def rebuild_with(kind):
        opening = "entity\n{" if level.family == "source" else "{"
        with open(copy.source, "a") as file:
            file.write(f'\n{opening}\n"classname" "{kind}"\n"origin" "{place}"\n"_light" "255 255 255 50"\n}}\n')
        return bench.build_once(copy, "edited")

    return {title: bench.repeated(lambda: rebuild_with(kind)) for title, kind in EDITS.items()}


def measure(bench, level, _):
    at = lambda quality: bench.build(level, quality, "--quality", quality)
    costs = {quality: bench.baseline(level) if quality == "normal" else at(quality) for quality in QUALITIES}
    costs.update(edit_costs(bench, level))
    bsp, folder = bench.bsp_of(level, "normal"), bench.empty_folder(level.name, "tools")
    for flag in PARTIAL:
        # Without --clean, the stage would be found unchanged, and not be redone.
        costs[f"`{flag}`"] = bench.build(level, "normal", flag)
    for title, (command, *words) in tools_for(level).items():
        costs[title] = bench.repeated(lambda: timed([bench.mapc, command, bsp, *words], folder / f"{title}.txt"))
    return {"costs": costs}


def tables(records):
    titles = list(dict.fromkeys(title for record in records for title in record["costs"]))

    def rows(key, written):
        for record in records:
            yield [record["name"], *(written(record["costs"][t][key]) if t in record["costs"] else "" for t in titles)]

    return [
        *table("Commands, in CPU seconds", ["Map", *titles], rows("cpu", lambda cpu: number(cpu, 2))),
        *table("Commands, in peak MB", ["Map", *titles], rows("peak_mb", round)),
    ]
