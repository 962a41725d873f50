"""From samples to a file of weights, and an account of how they did."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from forumspider.output import replacing
from forumspider.simulation.first_pages import Sample, samples
from forumspider.simulation.tables import score_table
from forumspider.simulation.trace_file import read_trace
from forumspider.simulation.training import train


def file_samples(paths: Iterable[Path]) -> list[Sample]:
    return [sample for path in paths for sample in samples(str(path), read_trace(path))]


def retrain(found: Sequence[Sample], output: Path) -> str:
    model, scores = train(found)
    with replacing(output) as file:
        file.write(model.dump())
    chosen = ", ".join(f"{method} for {kind} pages" for kind, method in model.methods.items())
    return (
        "Delay and requests beyond those of the true rate, on boards left out of training:\n\n"
        f"{score_table(scores)}\n\nWrote weights that use {chosen} to {output}."
    )
