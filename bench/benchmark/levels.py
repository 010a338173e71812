"""The levels to measure on: those of a corpus, or generated ones."""

import csv
import re
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Optional

FAMILIES = {"source": "Source", "goldsrc": "GoldSrc", "quake": "Quake"}
# What a compiler may read from beside a map, and never writes.
INPUTS = {".vmf", ".vmm", ".map", ".wad", ".rad", ".fgd"}


@dataclass(frozen=True)
class Level:
    name: str
    family: str
    source: Path
    flags: tuple
    game: Optional[Path] = None
    reference: Optional[Path] = None

    def text(self):
        return self.source.read_text(encoding="latin-1")

    def brush_count(self):
        """Those in the file itself."""
        opening = r"^\s*solid\s*\{" if self.family == "source" else r"^\s*\{\s*\("
        return len(re.findall(opening, self.text(), re.MULTILINE))

    def copied_to(self, folder):
        """A source that may be edited and written beside, among links to what lies beside the original."""
        for neighbour in self.source.parent.iterdir():
            if neighbour != self.source and (neighbour.is_dir() or neighbour.suffix.lower() in INPUTS):
                (folder / neighbour.name).symlink_to(neighbour)
        return Path(shutil.copyfile(self.source, folder / self.source.name))


def read_corpus(folder, table):
    def level_of(row):
        if row["family"] not in FAMILIES:
            raise ValueError(f"{table}: the family of {row['name']} must be one of {', '.join(FAMILIES)}")
        if not re.fullmatch(r"\w[\w.+-]*", row["name"]):
            raise ValueError(f"{table}: '{row['name']}' cannot name a folder")
        source, game, reference = (
            folder.resolve() / row[column] if row.get(column) else None for column in ("source", "game", "reference")
        )
        if not source:
            raise ValueError(f"{table}: {row['name']} has no source")
        return Level(row["name"], row["family"], source, tuple(row.get("flags", "").split()), game, reference)

    with open(table, newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", restval="")
        if missing := {"name", "family", "source"} - set(rows.fieldnames or ()):
            raise ValueError(f"{table} lacks the columns {', '.join(sorted(missing))}")
        return list(map(level_of, rows))
