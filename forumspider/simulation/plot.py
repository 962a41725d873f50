"""A chart of how soon each policy finds posts."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from forumspider.extras import require
from forumspider.failures import BadArgument
from forumspider.output import explained
from forumspider.scheduling.polls import Policy
from forumspider.scheduling.units import MINUTE

POINTS = 500
FORMATS = (".png", ".svg", ".pdf")


def check_plot(path: Path) -> None:
    """So that a long simulation is not run in vain."""
    if path.suffix.lower() not in FORMATS or not path.parent.is_dir():
        raise BadArgument(
            f"Cannot plot to {path}: name a {', '.join(FORMATS)} file in a folder that exists."
        )
    require("matplotlib", "Plotting")


def plot_delays(delays: Mapping[Policy, Sequence[float]], path: Path) -> None:
    """`delays` are each policy's, in seconds and rising."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for policy, seconds in delays.items():
        minutes = [
            seconds[point * (len(seconds) - 1) // POINTS] / MINUTE for point in range(POINTS)
        ]
        mean = sum(seconds) / len(seconds) / MINUTE
        shares = [100 * point / POINTS for point in range(POINTS)]
        axes.plot(minutes, shares, label=f"{policy}: {mean:.1f} minutes on average")
    axes.set(
        xlabel="Minutes after posting", ylabel="Posts found (%)", xlim=(0, None), ylim=(0, 100)
    )
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    with explained(str(path)):
        figure.savefig(path, dpi=150)
