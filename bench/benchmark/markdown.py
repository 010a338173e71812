"""Tables, and the way that each kind of figure is written in them. A figure that is None leaves its cell blank."""

import math
import statistics

from .levels import FAMILIES


def table(title, header, rows):
    """Nothing if there are no rows."""
    rows = list(rows)
    line = lambda cells: "| " + " | ".join(str(cell).replace("|", "\\|") for cell in cells) + " |"
    lines = [line(header), "|---" * len(header) + "|", *map(line, rows)]
    return [(f"### {title}\n\n" if title else "") + "\n".join(lines)] if rows else []


def number(value, digits=3):
    if not value:
        return "" if value is None else "0"
    return f"{value:,.{min(max(digits - 1 - math.floor(math.log10(abs(value))), 0), 3)}f}"


def times(value, is_lower_bound=False, digits=2):
    return "" if value is None else ("≥ " if is_lower_bound else "") + number(value, digits) + "x"


def fixed(value, places=2):
    return "" if value is None else f"{value:.{places}f}"


def percent(value, places=1):
    return "" if value is None else f"{value:.{places}%}"


def ratio(over, under):
    return over / under if over is not None and under else None


def geometric_mean(values):
    values = [value for value in values if value]
    return statistics.geometric_mean(values) if values else None


def by_family(records):
    """Each family's title and records, for those that have any."""
    groups = ((title, [r for r in records if r["family"] == family]) for family, title in FAMILIES.items())
    return [(title, group) for title, group in groups if group]
