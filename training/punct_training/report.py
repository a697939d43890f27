"""Tables in Markdown, and plots."""

from collections.abc import Mapping
from pathlib import Path

from matplotlib.figure import Figure

Table = Mapping[str, Mapping[str, float]]
_OURS, _OTHERS = "#2457c5", "#9aa0a9"


def print_table(title: str, table: Table) -> None:
    print(write_table(title, table), end="", flush=True)


def write_table(title: str, table: Table) -> str:
    columns = list(dict.fromkeys(column for row in table.values() for column in row))
    rows = [[title, *columns], ["---", *["---:"] * len(columns)]]
    for name, row in table.items():
        rows.append([name, *(_number(row[column]) if column in row else "" for column in columns)])
    return "".join(f"| {' | '.join(row)} |\n" for row in rows) + "\n"


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 3 else f"{value:.2f}"


def plot_bars(panels: Table, path: Path) -> None:
    """Each panel's first bar is Virgule's."""
    figure = Figure((2.6 * len(panels), 3), layout="constrained")
    for axes, (title, values) in zip(
        figure.subplots(1, len(panels), squeeze=False)[0], panels.items(), strict=True
    ):
        bars = axes.bar(values.keys(), values.values(), color=[_OURS, _OTHERS, _OTHERS])
        axes.bar_label(bars, map(_number, values.values()))
        axes.set(title=title, yticks=[])
        axes.spines[["left", "top", "right"]].set_visible(False)
    figure.savefig(path, dpi=90)


def plot_comparison(table: Table, path: Path) -> None:
    """A panel for each column, with a bar for each row."""
    columns = list(next(iter(table.values())))
    figure = Figure((2.2 * len(columns) + 2, 2.8), layout="constrained")
    for axes, column in zip(figure.subplots(1, len(columns), sharey=True), columns, strict=True):
        values = [row[column] for row in table.values()]
        axes.bar_label(axes.barh(list(table), values, color=_OURS), map(_number, values), padding=3)
        axes.set(title=column, xticks=[], xlim=(0, 1.35 * max(values) or 1))
        axes.yaxis.set_inverted(True)
        axes.spines[["bottom", "top", "right"]].set_visible(False)
    figure.savefig(path, dpi=90)


def plot_look_ahead(scores: Mapping[int, float], path: Path) -> None:
    figure = Figure((5.5, 3.2), layout="constrained")
    axes = figure.subplots()
    axes.plot(list(scores), list(scores.values()), "o-", color=_OURS)
    axes.set(xlabel="Words in view after the mark", ylabel="Marks F1", xticks=list(scores))
    axes.grid(alpha=0.3)
    figure.savefig(path, dpi=90)
