"""Write a benchmark's figures as Markdown."""

from tripleo_heat_plugins.comparison.sides import NATIVE, STOCK


def _cells(values, style):
    """Return each side's figure and, where there are two, their ratio."""
    cells = [format(value, style) for value in values]
    if len(values) == 2:
        cells.append(f"{values[0] / values[1]:.1f}x" if values[1] else "-")
    return cells


def _table(header, rows):
    rule = ["---"] + ["---:"] * (len(header) - 1)
    return "\n".join("| " + " | ".join(row) + " |" for row in (header, rule, *rows))


def _verdict(entry):
    if STOCK not in entry:
        return "Stock was not run."
    reused = " Stock's side is from an earlier run." if entry["stock_reused"] else ""
    if entry["differences"]:
        return "DIFFERENT from stock:\n\n    " + "\n    ".join(entry["differences"])
    return "Outputs and software configs are identical to stock's." + reused


def markdown(name, entry):
    sides = [entry[side] for side in (STOCK, NATIVE) if side in entry]
    columns = ["stock", "native", "ratio"] if len(sides) == 2 else ["native"]
    times = [
        [step]
        + _cells([side["costs"][step]["wall_seconds"] for side in sides], ".2f")
        + _cells([side["costs"][step]["cpu_seconds"] for side in sides], ".2f")
        for step in entry[NATIVE]["costs"]
    ]
    sizes = [
        [what] + _cells([side["sizes"][what] for side in sides], ",")
        for what in entry[NATIVE]["sizes"]
    ]
    time_columns = [
        f"{kind} ratio" if column == "ratio" else f"{kind} s, {column}"
        for kind in ("Wall", "CPU")
        for column in columns
    ]
    parts = (
        f"### {name}",
        f"{entry['title']}. {entry['setup']}. {_verdict(entry)}",
        _table(["Step", *time_columns], times),
        _table(["Size", *(column.capitalize() for column in columns)], sizes),
    )
    return "\n\n".join(parts) + "\n"
